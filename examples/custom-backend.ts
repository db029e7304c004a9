// A backend of your own: a company handbook that answers `GET /search?q=…` with `{ pages: [{ link, heading, body }] }`.
//   HANDBOOK_URL=https://handbook.example.com HANDBOOK_TOKEN=… node custom-backend.ts
import * as Config from "effect/Config"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { type Backend, layer, overHttp, refusal, Search, unreadable } from "searchlayer/effect"

const isReply = Schema.is(
  Schema.Struct({
    pages: Schema.Array(Schema.Struct({ link: Schema.String, heading: Schema.String, body: Schema.String })),
  }),
)

// Retries, hedging, the cache, the deadline and the audit are the dispatcher's work.
const handbook: Backend = {
  id: "handbook",
  selfHosted: true,
  key: { variable: "HANDBOOK_TOKEN", header: "x-token" },
  operations: {
    search: {
      medianMs: () => 300,
      run: overHttp({
        request: ({ words, count }) => ({ path: "/search", params: { q: words, limit: count } }),
        read: ({ json }) =>
          isReply(json)
            ? {
                value: {
                  hits: json.pages.map(({ link, heading, body }) => ({ url: link, title: heading, text: body })),
                },
              }
            : unreadable,
        refused: ({ status }) => (status === 403 ? refusal("auth", { status }) : undefined),
      }),
    },
  },
}

const SearchLive = Layer.unwrap(
  Effect.map(Config.String("HANDBOOK_URL"), (baseUrl) =>
    layer({ use: ["handbook"], backends: { handbook: { baseUrl } } }, { backends: [handbook] }),
  ),
)

const program = Effect.gen(function* () {
  const search = yield* Search
  const { results } = yield* search.search("parental leave")
  for (const { title, url } of results) yield* Console.log(`${title}: ${url}`)
})

await Effect.runPromise(Effect.provide(program, SearchLive))
