// Composing the layers: the app's own HttpClient and audit, and the defaults for the rest.
//   SEARXNG_URL=http://localhost:8080 node compose.ts
import * as Config from "effect/Config"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as Layer from "effect/Layer"
import { Audit, layer, layerHttpClient, Search } from "searchlayer/effect"

const AppHttpClient = FetchHttpClient.layer.pipe(
  Layer.provide(Layer.succeed(FetchHttpClient.RequestInit, { headers: { "x-app": "example" } })),
)

const AuditToConsole = Layer.succeed(Audit, {
  write: ({ tool, status, costUsd }) => Console.log(`audit: ${tool} ${status} $${costUsd}`),
})

const SearchLive = Layer.unwrap(
  Effect.map(Config.String("SEARXNG_URL"), (baseUrl) =>
    layer(
      { use: ["searxng"], count: 3, backends: { searxng: { baseUrl } } },
      { transport: layerHttpClient, audit: AuditToConsole },
    ),
  ),
).pipe(Layer.provide(AppHttpClient))

const program = Effect.gen(function* () {
  const search = yield* Search
  const { results } = yield* search.search("structured concurrency")
  for (const { url } of results) yield* Console.log(url)
}).pipe(Effect.catchTag("RateLimited", ({ backend }) => Console.log(`${backend} is busy; try again later.`)))

await Effect.runPromise(Effect.provide(program, SearchLive))
