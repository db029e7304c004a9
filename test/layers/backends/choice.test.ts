// Who is asked, with which key and at which address.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { inspect } from "node:util"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { builtInBackends } from "../../../src/layers/backends/all.ts"
import { layerStatus } from "../../../src/layers/status/status.ts"
import { Reader } from "../../../src/services/Reader.ts"
import { Search } from "../../../src/services/Search.ts"
import { Settings } from "../../../src/services/Settings.ts"
import { Status } from "../../../src/services/Status.ts"
import { tempDir } from "../../support/process.ts"
import { readSample } from "../../support/upstream.ts"
import { dialects } from "../../support/upstream/dialects.ts"
import { json, sampleFor } from "../../support/upstream/wire.ts"
import { type Sent, world } from "./network.ts"

const KEY = "planted-0123456789"
const HOUR = 3_600_000

/** Moves the clock on until the effect has ended. */
const ticking = Effect.fnUntraced(function* (effect) {
  const fiber = yield* Effect.forkChild(effect)
  for (;;) {
    yield* Effect.promise(() => new Promise(setImmediate))
    if (fiber.pollUnsafe()) return yield* Fiber.join(fiber)
    yield* TestClock.adjust(20)
  }
})
const search = (query = "tides", options = {}) => ticking(Search.use((service) => service.search(query, options)))

describe("with no key", () => {
  // Parallel and Tavily publish no figure, so they get the ten calls that users report of Parallel.
  const ALLOWANCES = {
    exa: [
      [50, 24 * HOUR, "exa/429-daily"],
      [2, 1_000, "exa/429-burst"],
    ],
    parallel: [[10, 24 * HOUR, "parallel/200-rate-limited"]],
    tavily: [[10, 24 * HOUR, "tavily/429-keyless-cap"]],
    keenable: [
      [1_000, HOUR, "keenable/429-keyless-hourly"],
      [10, 1_000],
    ],
  }
  const keepingAllowances = () => {
    const served: Sent[] = []
    const reply = (request: Sent) => {
      const within = (ms: number) =>
        served.filter(({ vendor, at }) => vendor === request.vendor && request.at - at < ms).length
      const spent = ALLOWANCES[request.vendor].find(([most, ms]) => within(ms) >= most)
      if (spent) return spent[2] ? sampleFor(request, spent[2]) : dialects[request.vendor].throttle(request)
      served.push(request)
      return undefined
    }
    return { served, reply }
  }
  const queries = Array.from({ length: 500 }, (_, index) => `tides ${index}`)

  it.effect.each([1, 20])("Keenable, once switched on, answers 500 searches, %i at a time", (concurrency) => {
    const { served, reply } = keepingAllowances()
    return Effect.gen(function* () {
      const service = yield* Search
      const answers = yield* ticking(Effect.forEach(queries, (query) => service.search(query), { concurrency }))
      expect(answers.filter(({ results }) => results.length > 0)).toHaveLength(500)
      expect(served.filter(({ vendor }) => vendor === "keenable").length).toBeGreaterThanOrEqual(430)
    }).pipe(world({ settings: { backends: { keenable: { enabled: true } } }, reply }).run)
  })

  it.effect("Keenable is offered, not asked, when the other allowances are spent", () => {
    const { requests, run } = world({ reply: keepingAllowances().reply })
    return Effect.gen(function* () {
      const { message } = yield* Effect.flip(Effect.forEach(queries, (query) => search(query)))
      expect(message).toMatch(/set backends\.keenable\.enabled to true\. Keenable keeps each query/)
      expect(new Set(requests.map(({ vendor }) => vendor))).toEqual(new Set(["exa", "parallel", "tavily"]))
    }).pipe(run)
  })
})

const firstRequest = (setup, query = "tides") => {
  const { requests, run } = world(setup)
  return Effect.map(run(Effect.result(search(query))), () => requests[0] && `${requests[0].host} ${requests[0].key}`)
}
const named = (id: string, own = {}) => ({ allowKeyless: false, backends: { [id]: { enabled: true, ...own } } })

it.effect.each([
  ["open.bigmodel.cn cn", named("zhipu"), { ZHIPU_API_KEY: "cn", ZAI_API_KEY: "intl" }],
  ["api.z.ai intl", named("zhipu", { site: "zai" }), { ZHIPU_API_KEY: "cn", ZAI_API_KEY: "intl" }],
  [undefined, named("zhipu"), { ZAI_API_KEY: "intl" }],
  [undefined, named("zhipu", { site: "zai" }), { ZHIPU_API_KEY: "cn" }],
  [undefined, { allowKeyless: false }, { ZHIPU_API_KEY: "a", BAIDU_API_KEY: "b", WEB_SEARCH_API_KEY: "c" }],
  ["open.bigmodel.cn cn", named("zhipu"), { ZHIPUAI_API_KEY: "cn" }],
  [undefined, named("zhipu", { site: "zai" }), { ZHIPUAI_API_KEY: "cn" }],
  ["qianfan.baidubce.com q", named("baidu"), { QIANFAN_API_KEY: "q" }],
  ["qianfan.baidubce.com b", named("baidu"), { QIANFAN_API_KEY: "q", BAIDU_API_KEY: "b" }],
  [undefined, { allowKeyless: false }, { QIANFAN_API_KEY: "q" }],
  ["api.deepseek.com k", {}, { DEEPSEEK_API_KEY: "k", DEEPSEEK_BASE_URL: '"https://api.deepseek.com/v1"' }],
  ["api.keenable.ai k", {}, { KEENABLE_API_KEY: "k" }],
  ["api.anysearch.com undefined", { use: ["anysearch"] }, {}],
  ["mcp.exa.ai k", named("exa"), { EXA_API_KEY: "k", EXA_BASE_URL: "https://api.exa.ai" }],
  ["search.parallel.ai k", named("parallel"), { PARALLEL_API_KEY: "k", PARALLEL_BASE_URL: "https://api.parallel.ai" }],
  [
    "firecrawl.test undefined",
    { allowKeyless: false, backends: { firecrawl: { baseUrl: "http://firecrawl.test" } } },
    {},
  ],
])("the first request is %s for %j and %j", ([expected, settings, env]) =>
  Effect.map(firstRequest({ settings, env }), (first) => expect(first).toBe(expected)),
)

it.effect.each(
  builtInBackends.flatMap(({ id, key }) => (key?.endpointVariables ?? []).map((name) => [name, id, key?.variable])),
)(
  "a found key is left alone when %s names a relay",
  Effect.fnUntraced(function* ([name, id, variable]) {
    const settings = named(id)
    expect(yield* firstRequest({ settings, env: { [variable]: KEY } })).toContain(KEY)
    expect(
      yield* firstRequest({ settings, env: { [variable]: KEY, [name]: "https://relay.example/v1" } }),
    ).toBeUndefined()
  }),
)

const relayed = { DEEPSEEK_API_KEY: KEY, DEEPSEEK_API_BASE: "https://relay.example" }
const page = () => ({ status: 200, headers: { "content-type": "text/html" }, body: "<p>Sign in</p>" })

it.effect.each([
  [/set backends\.deepseek\.baseUrl\. To ask the vendor/, { settings: { use: ["deepseek"] }, env: relayed }],
  [/set backends\.deepseek\.baseUrl\. To ask the vendor/, { settings: { allowKeyless: false }, env: relayed }],
  [/MINE is not set\. Correct backends\.brave\.apiKey/, { settings: named("brave", { apiKey: "$MINE" }) }],
  [/set backends\.zhipu\.site to "zai"/, { settings: named("zhipu"), env: { ZAI_API_KEY: KEY } }],
  [/a web page .* Check its baseUrl/, { settings: named("searxng", { baseUrl: "http://searxng.test" }), reply: page }],
  [
    /^(?!.*Set KEENABLE_API_KEY).*Top up/,
    { settings: { use: ["keenable"] }, env: { KEENABLE_API_KEY: KEY }, reply: () => json({}, 402) },
  ],
])("advises only what would help: %s", ([advice, setup]) =>
  Effect.map(world(setup).run(Effect.flip(search())), ({ message }) => expect(message).toMatch(advice)),
)

it.effect("counts the credit that Firecrawl takes for a site's own 404", () => {
  const gone = json({ success: true, data: { markdown: "Gone", metadata: { statusCode: 404 } } })
  const settings = { ...named("firecrawl", { apiKey: KEY }), use: ["firecrawl"], budget: { dailyUsd: 0.005 } }
  const read = Effect.flip(ticking(Reader.use((reader) => reader.read("https://example.com/gone"))))
  return Effect.map(world({ settings, reply: () => gone }).run(Effect.all([read, read])), (errors) =>
    expect(errors.map(({ _tag }) => _tag)).toEqual(["PageUnavailable", "BudgetExceeded"]),
  )
})

it.effect.each([{ site: "zai" }, { codingPlan: true }])("one call cannot set Zhipu's %j", (zhipu) => {
  const { requests, run } = world({ settings: named("zhipu", { apiKey: KEY }) })
  return Effect.map(run(Effect.result(search("tides", { backends: { zhipu } }))), () =>
    expect(requests.filter(({ host, path }) => host === "api.z.ai" || path.includes("mcp"))).toEqual([]),
  )
})

it.effect("goes on through the user's backends until one has a result within the suffix", () => {
  const use = ["tavily", "firecrawl", "brave"]
  const settings = { use, backends: Object.fromEntries(use.map((id) => [id, { apiKey: KEY }])) }
  const found = (request: Sent) =>
    dialects.brave.render(request, [{ url: "https://www.noaa.gov/tides", text: "Tides" }])
  const { requests, run } = world({
    settings,
    reply: (request) => (request.vendor === "brave" ? found(request) : undefined),
  })
  return Effect.map(run(search("tides site:.gov")), ({ results }) => {
    expect(results).toMatchObject([{ url: "https://www.noaa.gov/tides" }])
    expect(requests.map(({ query, count }) => [query, count])).toEqual([
      ["tides .gov", 20],
      ["tides .gov", 50],
      ["tides site:gov", 8],
    ])
  })
})

it.effect("a made-up host costs Firecrawl one request, and no cooldown", () => {
  const { requests, run } = world({
    settings: { use: ["firecrawl"] },
    reply: () => readSample("firecrawl/scrape-200-dns-error"),
  })
  const read = (host: string) =>
    Effect.flip(ticking(Reader.use((reader) => reader.read(`https://${host}.example.org/`))))
  return Effect.map(run(Effect.forEach(["a", "b", "c", "d"], read)), (errors) => {
    expect(new Set(errors.map(({ _tag }) => _tag))).toEqual(new Set(["PageUnavailable"]))
    expect(requests).toHaveLength(4)
  })
})

describe("a server of the user's own", () => {
  const at = (baseUrl: string, id = "searxng") => ({
    backends: { [id]: { baseUrl, ...(id !== "searxng" && { apiKey: KEY, allowKeyless: false }) } },
  })
  const errorOf = (setup) => Effect.map(world(setup).run(Effect.flip(search())), ({ message }) => message)

  it.effect("is asked first again after queries that found nothing with an engine down", () => {
    const down = json({ results: [], unresponsive_engines: [["brave", "CAPTCHA"]] })
    const { run } = world({
      settings: { ...at("http://searxng.test"), use: ["searxng", "exa"] },
      reply: ({ vendor, query }) => (vendor === "searxng" && query !== "tides" ? down : undefined),
    })
    return Effect.map(run(Effect.forEach(["a", "b", "c", "d", "tides"], (query) => search(query))), (answers) =>
      expect(answers.map(({ attempts }) => attempts.map(({ backend }) => backend).join())).toEqual([
        ...Array(4).fill("searxng,exa"),
        "searxng",
      ]),
    )
  })

  it.effect.each([
    ["searxng", "/search", "Take /search off the end"],
    ["tavily", "/search/", "Take /search off the end"],
    ["deepseek", "/v1", "Take /v1 off the end"],
    ["brave", "/res/v1/web/search", "Take /res/v1/web/search off the end"],
    ["exa", "/sse", "If its baseUrl is set, check it"],
  ])("%s at %s gets advice on its baseUrl", ([id, path, advice]) =>
    Effect.map(errorOf({ settings: at(`http://${id}.test${path}`, id) }), (message) =>
      expect(message).toContain(advice),
    ),
  )

  it.effect("names the cure for SearXNG's limiter", () =>
    Effect.map(
      errorOf({ settings: at("http://searxng.test"), reply: () => readSample("searxng/429-limiter") }),
      (message) => expect(message).toContain("pass_ip"),
    ),
  )

  it.effect.each(["hunter2/x", "hun#ter2", "12/hunter2", "a@hunter2?x"])(
    "refuses the unescaped password %s without showing it",
    (password) =>
      Effect.map(errorOf({ settings: at(`http://ada:${password}@searxng.test`) }), (message) => {
        expect(message).toContain("%2F")
        expect(message).not.toContain("hun")
      }),
  )

  it.effect("sends a login in one header, and shows or stores it nowhere", () => {
    const password = "hunter2/潮汐 100%"
    const basic = Buffer.from(`ada:${password}`).toString("base64")
    const stateFolder = tempDir("login")
    const { requests, app } = world({
      settings: at("http://ada:hunter2%2F潮汐 100%@searxng.test/"),
      reply: ({ query }) => (query === "refused" ? readSample("searxng/401-basic-auth") : undefined),
      stateFolder,
    })
    return Effect.gen(function* () {
      const shown = yield* Effect.all([
        search(),
        Effect.asVoid(search(`why is ${password} refused`, { cacheTtlMinutes: 0 })),
        Effect.flip(search("refused")),
        Status.use((status) => status.report),
        Settings.use((settings) => settings.current),
      ]).pipe(Effect.provide(Layer.provideMerge(layerStatus(stateFolder), app)))
      expect(requests[0]).toMatchObject({ host: "searxng.test", headers: { authorization: `Basic ${basic}` } })
      const files = readdirSync(stateFolder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join()
      expect(stored).toContain("why is *** refused")
      for (const secret of ["hunter2", basic])
        expect(stored + JSON.stringify(shown) + inspect(shown, { depth: 9 })).not.toContain(secret)
    })
  })
})
