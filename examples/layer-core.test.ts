// Swapping the program's parts, or mocking its services outright.
//   npx vitest run layer-core.test.ts
import { assert, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientResponse from "effect/http/HttpClientResponse"
import * as Layer from "effect/Layer"
import { layerCacheMemory, layerCore, layerStoreMemory, RateLimited, Search } from "searchlayer/effect"
import { memoryAudit, memorySecrets } from "searchlayer/testing"

/** The code under test. */
const bestLink = (topic: string) =>
  Search.use((search) => search.search(topic, { caller: "example" })).pipe(
    Effect.map((answer) => answer.results[0]?.url),
    Effect.catchTag("RateLimited", () => Effect.succeed("Try again later.")),
  )

it.effect("runs the real program on a client of its own", () =>
  Effect.gen(function* () {
    const reply = { results: [{ url: "https://effect.website/", title: "Effect", content: "A TypeScript library." }] }
    const client = HttpClient.make((request) =>
      Effect.succeed(HttpClientResponse.fromWeb(request, Response.json(reply))),
    )
    const audit = memoryAudit()
    const SearchTest = Layer.provide(layerCore({ use: ["tavily"] }), [
      Layer.succeed(HttpClient.HttpClient, client),
      memorySecrets({ TAVILY_API_KEY: "tvly-test" }),
      layerCacheMemory,
      layerStoreMemory,
      audit,
    ])

    assert.strictEqual(yield* Effect.provide(bestLink("effect"), SearchTest), "https://effect.website/")
    assert.strictEqual(audit.lines[0]?.caller, "example")
  }),
)

it.effect("needs no program when Search is mocked", () =>
  Effect.gen(function* () {
    const SearchMock = Layer.mock(Search, { search: () => Effect.fail(new RateLimited({ backend: "exa" })) })

    assert.strictEqual(yield* Effect.provide(bestLink("effect"), SearchMock), "Try again later.")
  }),
)
