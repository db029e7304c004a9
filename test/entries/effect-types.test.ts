// The package test also type-checks this file, against the built declarations.
import { expect, expectTypeOf, it } from "@effect/vitest"
import type * as Tool from "effect/ai/Tool"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as HttpClient from "effect/http/HttpClient"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Library from "../../src/entries/effect/index.ts"
import { answer, failWith, hang, layerTest, results, scripted, slow } from "../../src/entries/testing/index.ts"

type BackendTag =
  | "MissingApiKey"
  | "InvalidApiKey"
  | "RateLimited"
  | "QuotaExceeded"
  | "BudgetExceeded"
  | "InvalidRequest"
  | "UpstreamFailure"
  | "Unreachable"
  | "TimedOut"
  | "PageUnavailable"

const search = Library.Search.use((service) => service.search("q"))
const limited = failWith(Library.refusal("rate-limited", { waitMs: 3_600_000 }))

it.effect("an error that every backend shares is caught by its own tag", () =>
  Effect.gen(function* () {
    const caught = Effect.catchTag(search, "RateLimited", (error) => {
      expectTypeOf(error).toEqualTypeOf<Library.RateLimited>()
      return Effect.succeed(error.retryAfterMs)
    })
    expectTypeOf<Effect.Error<typeof caught>["_tag"]>().toEqualTypeOf<
      Exclude<BackendTag, "RateLimited"> | "AllBackendsFailed" | "InvalidSettings" | "InvalidArguments"
    >()
    const backends = [scripted("one", { search: limited }), scripted("two", { search: limited })]
    expect(yield* Effect.provide(caught, layerTest({ backends }))).toBe(3_600_000)
  }),
)

it.effect("the causes inside AllBackendsFailed keep their types", () =>
  Effect.gen(function* () {
    const caught = Effect.catchTag(search, "AllBackendsFailed", ({ causes }) => {
      expectTypeOf<(typeof causes)[number]["_tag"]>().toEqualTypeOf<BackendTag>()
      expectTypeOf(causes.filter((cause) => cause._tag === "RateLimited")).toEqualTypeOf<Array<Library.RateLimited>>()
      return Effect.succeed(causes)
    })
    const spent = failWith(Library.refusal("quota"))
    const backends = [scripted("one", { search: spent }), scripted("two", { search: limited })]
    expect(yield* Effect.provide(caught, layerTest({ backends }))).toEqual([
      expect.any(Library.QuotaExceeded),
      expect.any(Library.RateLimited),
    ])
  }),
)

it("the layer's type shows what its replaced parts need, and how they fail", () => {
  class Database extends Context.Service<Database, Library.Audit["Service"]>()("Database") {}
  const settings = { use: ["exa"], backends: { exa: { apiKey: Redacted.make("key") } } }
  expectTypeOf(Library.layer(settings)).toEqualTypeOf<Layer.Layer<Library.Searchlayer, Library.InvalidSettings>>()
  const replaced = Library.layer(settings, {
    transport: Library.layerHttpClient,
    audit: Layer.effect(Library.Audit, Database),
    cache: Layer.effect(Library.Cache, Effect.fail("no cache" as const)),
  })
  expectTypeOf<Layer.Error<typeof replaced>>().toEqualTypeOf<Library.InvalidSettings | "no cache">()
  expectTypeOf<Layer.Services<typeof replaced>>().toEqualTypeOf<HttpClient.HttpClient | Database>()
  expectTypeOf<Layer.Success<typeof Library.layerWebToolkit>>().toEqualTypeOf<
    Tool.Handler<"web_search"> | Tool.Handler<"web_read">
  >()
  // @ts-expect-error: use is required
  Library.layer({})
  // @ts-expect-error: a cache is not an audit
  Library.layer(settings, { audit: Library.layerCacheMemory })
})

it("a script's steps must fit their operation", () => {
  const page = answer({ url: "https://example.com/", text: "A page." })
  const { calls } = scripted("one", {
    search: [hang, slow("1 second", results()), (query, call) => results(query.words)(query, call)],
    read: page,
    research: answer({ status: "running", sources: [] }),
  })
  expectTypeOf(calls.filter((call) => call.operation === "search").map(({ input }) => input)).toEqualTypeOf<
    Array<Library.Query>
  >()
  // @ts-expect-error: a page is not a list of hits
  scripted("one", { search: page })
})

it("layerCore lists what it needs, and the web toolkit needs two services", () => {
  expectTypeOf<Layer.Services<ReturnType<typeof Library.layerCore>>>().toEqualTypeOf<
    HttpClient.HttpClient | Library.Secrets | Library.Cache | Library.Audit | Library.Store
  >()
  expectTypeOf<Layer.Services<typeof Library.layerWebToolkit>>().toEqualTypeOf<Library.Search | Library.Reader>()
})

it("the settings know each built-in backend and its options, and leave room for the app's own", () => {
  const anyIds: Array<string> = ["wiki"]
  expectTypeOf<"exa" | "tavily">().toExtend<Library.BackendId>()
  Library.layer({ use: anyIds, backends: { wiki: { baseUrl: "http://localhost", space: 7 } } })
  Library.layer({ use: ["exa", "wiki"], backends: { exa: { type: "fast", apiKey: process.env["KEY"] } } })
  expectTypeOf<Record<Library.BackendId, { apiKey: string }>>().toExtend<Library.SettingsInput["backends"]>()
  expectTypeOf<Record<Library.BackendId, { timeoutSeconds: 3 }>>().toExtend<Library.SearchOptions["backends"]>()
  Library.layer({ use: ["brave"], backends: { brave: { apiKey: "key" } } })
  // @ts-expect-error: Brave has no options
  Library.layer({ use: ["brave"], backends: { brave: { type: "fast" } } })
  // @ts-expect-error: not one of Exa's kinds of search
  Library.layer({ use: ["exa"], backends: { exa: { type: "slow" } } })
  // @ts-expect-error: Tavily's option, not Exa's
  Library.layer({ use: ["exa"], backends: { exa: { searchDepth: "basic" } } })
  // @ts-expect-error: the settings that every backend has are typed for the app's own too
  Library.layer({ use: ["wiki"], backends: { wiki: { enabled: "yes" } } })
})

it("a call's options take a vendor's options, and no key, endpoint or cap", () => {
  const options = (given: Library.SearchOptions) => given
  options({ use: ["tavily"], caller: "me", backends: { tavily: { searchDepth: "fast" }, wiki: { space: 7 } } })
  const [capped, moved] = [{ count: 3, budget: {} }, { backends: { exa: { timeoutSeconds: 3, baseUrl: "http://a" } } }]
  // @ts-expect-error: a cap, even in a variable
  options(capped)
  // @ts-expect-error: an endpoint, even in a variable
  options(moved)
  // @ts-expect-error: a key
  options({ backends: { tavily: { apiKey: "key" } } })
  // @ts-expect-error: a key of the app's own backend
  options({ backends: { wiki: { apiKey: "key" } } })
  // @ts-expect-error: a price
  options({ backends: { tavily: { usdPerThousand: 0 } } })
  // @ts-expect-error: no such depth
  options({ backends: { tavily: { searchDepth: "deep" } } })
})
