// The open library: every part is the test's own, and the vendors keep their own addresses.
import { inspect } from "node:util"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientResponse from "effect/http/HttpClientResponse"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Library from "../../src/entries/effect/index.ts"
import * as Kit from "../../src/entries/testing/index.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"

const { Caller, layerCore, Reader, refusal, Search, Tavily } = Library
const KEY = "tvly-0123456789abcdef"
const PAGE = { url: "https://example.com/a", text: "Tides rise twice a day, as the moon pulls on the sea." }
const REPLY = { results: [{ url: PAGE.url, title: "Tides", content: PAGE.text, raw_content: PAGE.text }] }

function open(settings = {}, backends = []) {
  const [sent, logged, audit] = [[], [], Kit.memoryAudit()]
  const client = HttpClient.make((request, url) => {
    sent.push({ host: url.host, key: request.headers["authorization"] })
    return Effect.succeed(HttpClientResponse.fromWeb(request, Response.json(REPLY)))
  })
  const program = layerCore({ use: ["tavily"], ...settings }, { backends }).pipe(
    Layer.provide([
      Layer.succeed(HttpClient.HttpClient, client),
      Kit.memorySecrets({ TAVILY_API_KEY: KEY, MINE: "mine" }),
      Kit.memoryCache(),
      Library.layerStoreMemory,
      audit,
    ]),
    Layer.provideMerge(Logger.layer([Logger.make(({ message }) => logged.push(inspect(message)))])),
  )
  return { sent, logged, lines: audit.lines, run: Effect.provide(program) }
}

const calls = {
  search: (options) => Search.use((it) => it.search("tides", options)),
  searchMany: (options) => Search.use((it) => it.searchMany(["tides"], options)),
  read: (options) => Reader.use((it) => it.read(PAGE.url, options)),
  "Tavily.search": (options) => Tavily.use((it) => it.search({ query: "tides" }, options)),
  "Tavily.extract": (options) => Tavily.use((it) => it.extract({ urls: [PAGE.url] }, options)),
  "Tavily.crawl": (options) => Tavily.use((it) => it.crawl({ url: PAGE.url }, options)),
  "Tavily.map": (options) => Tavily.use((it) => it.map({ url: PAGE.url }, options)),
  "Tavily.research": (options) => Tavily.use((it) => it.research({ input: "tides" }, options)),
}
const tagOf = (effect) => Effect.match(effect, { onSuccess: () => "ok", onFailure: ({ _tag }) => _tag })

describe("layerCore", () => {
  it.live("runs on the client, the keys, the cache and the audit that it is given", () =>
    Effect.gen(function* () {
      const { run, sent, lines } = open()
      yield* run(Effect.andThen(calls.search(), calls.search()))
      expect(sent).toEqual([{ host: "api.tavily.com", key: `Bearer ${KEY}` }])
      expect(lines.map(({ cached }) => cached)).toEqual([false, true])
    }),
  )

  it.live("reads a key that names a variable from those keys", () =>
    Effect.gen(function* () {
      const { run, sent } = open({ backends: { tavily: { apiKey: ["${UNSET}", "$MINE"] } } })
      yield* run(calls.search())
      expect(sent.map(({ key }) => key)).toEqual(["Bearer mine"])
    }),
  )

  it.live("refuses a Redis store, which it would not use", () =>
    Effect.gen(function* () {
      const { message } = yield* Effect.flip(open({ store: "redis://:secret@localhost" }).run(Effect.void))
      expect(message).toMatch(/: layerCore runs on the Store that it is given\. For a Redis store, use layer\.$/)
      expect(yield* tagOf(open({ store: "memory" }).run(Effect.void))).toBe("ok")
    }),
  )

  it.live("audits the caller of a call, or else of its context", () =>
    Effect.gen(function* () {
      const { run, lines } = open()
      const both = Effect.andThen(calls.search({ caller: "call" }), calls.read())
      yield* run(Effect.andThen(Effect.provideService(both, Caller, "context"), calls.search()))
      expect(lines.map(({ caller }) => caller)).toEqual(["call", "context", undefined])
    }),
  )
})

describe.each(Object.entries({ ...calls, "Tavily.usage": (options) => Tavily.use((it) => it.usage(options)) }))(
  "the options of %s",
  (name, call) => {
    it.live("cannot move a key, or change its price or pace", () =>
      Effect.gen(function* () {
        const { run, sent } = open()
        const closed = { baseUrl: "https://a.example", apiKey: "k", usdPerThousand: 0, ratePerSecond: 9, enabled: true }
        for (const [field, value] of Object.entries(closed)) {
          const { _tag, message } = yield* Effect.flip(run(call({ backends: { tavily: { [field]: value } } })))
          expect([_tag, message]).toEqual(["InvalidArguments", expect.stringContaining(`backends.tavily.${field}`)])
        }
        expect(sent).toEqual([])
      }),
    )

    it.live("cannot move a key by another spelling, or by inheritance", () =>
      Effect.gen(function* () {
        const { run, sent } = open()
        const moved = { baseUrl: "https://a.example" }
        const inherited = JSON.parse(`{ "__proto__": ${JSON.stringify(moved)} }`)
        for (const tavily of [{ baseURL: moved.baseUrl }, Object.create(moved), inherited])
          yield* Effect.ignore(run(call({ backends: { tavily, Tavily: moved } })))
        expect([...new Set(sent.map(({ host }) => host))]).toEqual(["api.tavily.com"])
      }),
    )

    if (name !== "Tavily.usage")
      it.live("cannot lift a cap, or switch off the audit", () =>
        Effect.gen(function* () {
          const { run, sent, lines } = open({ budget: { dailyUsd: 0 }, allowKeyless: false })
          for (const budget of [{}, { dailyUsd: 100 }])
            expect(yield* tagOf(run(call({ budget, audit: "off", store: "memory" })))).toBe("BudgetExceeded")
          expect([sent.length, lines.length]).toEqual([0, 2])
        }),
      )

    it.live("are decoded, and may be null", () =>
      Effect.gen(function* () {
        const { run, sent } = open()
        const wrong = [{ timeoutSeconds: NaN }, { count: Infinity }, { fresh: "yes" }, { backends: { tavily: 7 } }]
        for (const options of [...wrong, { backends: { tavily: { searchDepth: "deep" } } }])
          expect([options, yield* tagOf(run(call(options)))]).toEqual([options, "InvalidArguments"])
        expect(sent).toEqual([])
        expect(yield* tagOf(run(call(null)))).toBe(yield* tagOf(run(call())))
      }),
    )
  },
)

it.live("a call cannot change the options that decide where a request may go", () =>
  Effect.gen(function* () {
    const wiki = Kit.scripted("wiki", { search: Kit.results() }, { settingsOnly: ["site"] })
    for (const { id, settingsOnly = [] } of [wiki, ...builtInBackends])
      for (const name of settingsOnly) {
        const call = calls.search({ backends: { [id]: { [name]: true } } })
        expect((yield* Effect.flip(open({}, [wiki]).run(call))).message).toContain(`cannot set backends.${id}.${name}`)
      }
  }),
)

it.live("a call cannot widen the settings' sites", () =>
  Effect.gen(function* () {
    const { run } = open({ excludeDomains: ["example.com"] })
    expect((yield* run(calls.search({ excludeDomains: [], includeDomains: [] }))).results).toEqual([])
    expect(yield* tagOf(run(calls.read({ excludeDomains: [] })))).toBe("InvalidArguments")
  }),
)

describe.each([NaN, Infinity, -1, "3", {}])("the number %o", (bad) => {
  const url = PAGE.url
  it.live("is refused in every input, before anything is spent", () =>
    Effect.gen(function* () {
      const { run, sent, lines } = open({ budget: { dailyUsd: 0.02 } })
      const each = (names, call) => names.map((name) => call({ [name]: bad }))
      const attempts = [
        ...each(["count", "limit", "maxTokens", "maxTokensPerResult", "cacheTtlMinutes"], calls.search),
        ...each(["offset", "maxTokens"], calls.read),
        ...each(["max_results", "max_tokens"], (more) => Tavily.use((it) => it.search({ query: "q", ...more }))),
        ...each(["offset"], (more) => Tavily.use((it) => it.extract({ urls: [url], ...more }))),
        ...each(["limit", "max_depth", "max_breadth"], (more) => Tavily.use((it) => it.crawl({ url, ...more }))),
        ...each(["limit"], (more) => Tavily.use((it) => it.map({ url, ...more }))),
      ]
      expect(yield* run(Effect.all(attempts.map(tagOf)))).toEqual(attempts.map(() => "InvalidArguments"))
      expect([sent, lines.filter(({ costUsd }) => costUsd !== 0)]).toEqual([[], []])
    }),
  )
})

it.live.each([undefined, null, 7, [7], {}])("a query, URL or input of %j is InvalidArguments", (bad) =>
  Effect.gen(function* () {
    const attempts = [
      ...["search", "searchMany"].map((name) => Search.use((it) => it[name](bad))),
      Reader.use((it) => it.read(bad)),
      ...["search", "extract", "crawl", "map", "research"].map((name) => Tavily.use((it) => it[name](bad))),
    ]
    expect(yield* open().run(Effect.all(attempts.map(tagOf)))).toEqual(attempts.map(() => "InvalidArguments"))
  }),
)

describe("an app's backend", () => {
  const boom = () => {
    throw new Error("the real cause")
  }
  const gives = (value) => () => Effect.succeed({ value })
  const wiki = (own, facts = {}) => ({
    id: "wiki",
    key: { variable: "MINE" },
    operations: { search: { medianMs: () => 5, run: gives({ hits: [PAGE] }), ...own } },
    ...facts,
  })
  const failover = (backend) => open({ use: ["wiki", "tavily"], budget: { dailyUsd: 1 } }, [backend])

  it.live.each([
    ["throws in run", wiki({ run: boom }), "the real cause"],
    ["dies in run", wiki({ run: () => Effect.sync(boom) }), "the real cause"],
    ["fails with an error of its own", wiki({ run: () => Effect.fail(new Error("the real cause")) }), "the real cause"],
    ["fails with a string", wiki({ run: () => Effect.fail("the real cause") }), "the real cause"],
    ["is an async function", wiki({ run: async () => ({ value: { hits: [] } }) }), "wiki failed"],
    ["interrupts itself", wiki({ run: () => Effect.interrupt }), "wiki failed"],
    ["throws in price", wiki({ price: boom }), "the real cause"],
    ["throws in medianMs", wiki({ medianMs: boom }), "the real cause"],
    ["throws in filters", wiki({ filters: boom }), "the real cause"],
    ["throws in variant", wiki({}, { variant: boom }), "the real cause"],
    ["gives a price of NaN", wiki({ price: () => ({ usd: NaN }) }), "price gave NaN"],
    ["gives notion:// URLs", wiki({ run: gives({ hits: [{ url: "notion://a", text: "" }] }) }), "no URL that is http"],
    ["gives no hits field", wiki({ run: gives({}) }), "wiki failed"],
    ["gives a number as text", wiki({ run: gives({ hits: [{ ...PAGE, text: 7 }] }) }), "wiki failed"],
  ])("that %s gives way to the next, and the logger gets the cause", ([, backend, cause]) =>
    Effect.gen(function* () {
      const { run, logged } = failover(backend)
      const { results } = yield* run(calls.search({ after: "2020-01-01" }))
      expect(results[0].backends).toEqual(["tavily"])
      expect(logged.join()).toContain(cause)
    }),
  )

  it.live.each([NaN, Infinity, -5])("that reports a cost of %d is charged its price", (usd) =>
    Effect.gen(function* () {
      const run = () => Effect.succeed({ value: { hits: [PAGE] }, cost: { usd } })
      const twice = Effect.all([calls.search(), calls.search({ fresh: true })])
      const answers = yield* failover(wiki({ price: () => ({ usd: 0.6 }), run })).run(twice)
      expect(answers.map(({ results }) => results[0].backends[0])).toEqual(["wiki", "tavily"])
      expect(answers[0].costUsd).toBe(0.6)
    }),
  )
})

it.live("each failure beside an answer has its tag", () =>
  Effect.gen(function* () {
    const search = ({ words }) => (words === "good" ? Kit.results()() : Effect.fail(refusal("bad-request")))
    const read = ({ url }) => (url === PAGE.url ? Kit.answer(PAGE)() : Effect.fail(refusal("page-failed")))
    const { run } = open({ use: ["wiki"] }, [Kit.scripted("wiki", { search, read })])
    const [many, pages, extracted] = yield* run(
      Effect.all([
        Search.use((it) => it.searchMany(["good", "bad", " "])),
        Reader.use((it) => it.read([PAGE.url, "https://example.com/gone"])),
        Tavily.use((it) => it.extract({ urls: [PAGE.url, "http://localhost/"] })),
      ]),
    )
    expect([many, pages, extracted].map(({ failed }) => failed.map(({ _tag }) => _tag))).toEqual([
      ["InvalidRequest", "InvalidArguments"],
      ["PageUnavailable"],
      ["InvalidArguments"],
    ])
  }),
)

it.live.each(["search", "searchMany", "read"])("identical calls of %s that fail together are no cache hits", (name) =>
  Effect.gen(function* () {
    const step = Kit.slow(50, Kit.failWith(refusal("quota")))
    const wiki = Kit.scripted("wiki", { search: step, read: step })
    const { run, lines } = open({ use: ["wiki"] }, [wiki])
    yield* run(Effect.replicateEffect(tagOf(calls[name]()), 3, { concurrency: 3 }))
    expect(wiki.calls).toHaveLength(1)
    expect(lines.map(({ cached, errorCode }) => [cached, errorCode])).toEqual(Array(3).fill([false, "QuotaExceeded"]))
  }),
)
