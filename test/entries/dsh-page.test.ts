import { once } from "node:events"
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs"
import { createServer, request } from "node:http"
import * as fc from "fast-check"
import { describe, expect, it, onTestFinished } from "vitest"
import { typedOptions } from "../../src/ui/dsh/server/options.ts"
import { asked, mountDsh, upstream } from "../support/fake-dsh.ts"
import { echoKey, sample } from "../support/upstream.ts"

const env = { DEEPSEEK_API_KEY: "sk-planted-deepseek", BRAVE_API_KEY: "planted-brave" }
const backendIn = async (dsh, id) => (await dsh.page("overview")).backends.find((each) => each.id === id)

describe("the route of a host that checks nothing", () => {
  const json = { "content-type": "application/json" }
  const reset = JSON.stringify({ call: "reset" })

  async function statusOf({ method = "POST", headers = {}, body = reset }) {
    const { route } = await mountDsh({}, { services: { connection: {} } })
    const server = createServer(route.handler).listen(0, "127.0.0.1")
    onTestFinished(() => void server.close().closeAllConnections())
    await once(server, "listening")
    const sent = request({ host: "127.0.0.1", port: server.address().port, method, headers: { ...json, ...headers } })
    return (await once(sent.end(body), "response"))[0].statusCode
  }

  it.each([
    [200, { headers: { host: "localhost:3080", origin: "http://localhost:3080", "sec-fetch-site": "same-origin" } }],
    [200, { headers: { host: "[::1]:3080" } }],
    [403, { headers: { host: "evil.example", origin: "http://evil.example" } }],
    [403, { headers: { host: "127.0.0.1.evil.example" } }],
    [403, { headers: { origin: "https://evil.example" } }],
    [403, { headers: { host: "localhost:3080", origin: "http://localhost:3081" } }],
    [403, { headers: { origin: "null" } }],
    [403, { headers: { "sec-fetch-site": "cross-site" } }],
    [405, { method: "PUT" }],
    [415, { headers: { "content-type": "text/plain" } }],
    [413, { headers: { "transfer-encoding": "chunked" } }],
    [413, { headers: { "content-length": 70_000 } }],
  ])("answers %i to %j", async (status, sent) => expect(await statusOf(sent)).toBe(status))
})

describe("keys", () => {
  const key = "tvly-dev-planted123"

  it("a key is checked against /usage, stored, never sent back, and can be removed", async () => {
    const dsh = await mountDsh({ exaApiKey: "planted-exa" }, { env })
    expect(await dsh.page("saveKey", { backend: "tavily", key: ` ${key}\n` })).toEqual({ verdict: "good" })
    expect(upstream.requests()).toMatchObject([{ operation: "usage", key }])
    expect(dsh.stored).toEqual({ TAVILY_API_KEY: key })
    expect(await dsh.page("quota", { fresh: false })).toMatchObject({ planUsage: 412, planLimit: 1000 })
    expect(JSON.stringify([await dsh.page("overview"), dsh.audit()])).not.toContain("planted")
    await dsh.page("removeKey", { backend: "tavily" })
    expect(dsh.stored).toEqual({})
  })

  it("a refused key is neither stored nor repeated, even if the page insists", async () => {
    upstream.on("tavily", echoKey())
    const dsh = await mountDsh()
    const answer = await dsh.page("saveKey", { backend: "tavily", key, unchecked: true })
    expect(answer.verdict).toBe("refused")
    expect(JSON.stringify([answer, dsh.stored])).not.toContain("planted")
  })

  it.each(["tvly-one two", "tvly-密钥", '""'])("%j is refused by us, and no vendor is blamed", async (pasted) => {
    const dsh = await mountDsh()
    const answer = await dsh.page("saveKey", { backend: "tavily", key: pasted, unchecked: true })
    expect([answer, asked(), dsh.stored]).toEqual([{ verdict: "malformed" }, [], {}])
  })

  it("a saved Perplexity key is used at once, and its removal leaves no complaint", async () => {
    const dsh = await mountDsh()
    await dsh.page("saveKey", { backend: "perplexity", key: "pplx-key" })
    upstream.reset()
    await dsh.search()
    expect(asked()).toEqual(["perplexity"])
    await dsh.page("removeKey", { backend: "perplexity" })
    expect((await dsh.page("overview")).problems).toEqual([])
  })

  it("a 429 from /usage does not condemn the key, and the user may save it anyway", async () => {
    upstream.on("tavily", sample("tavily/429-rate"))
    const dsh = await mountDsh({ apiKeyEnv: "MY_KEY", apiKey: "literal" })
    expect((await dsh.page("saveKey", { backend: "tavily", key })).verdict).toBe("unknown")
    expect(dsh.stored).toEqual({})
    await dsh.page("saveKey", { backend: "tavily", key, unchecked: true })
    expect(dsh.stored).toEqual({ MY_KEY: key })
  })

  it.each([
    ["environment", {}, env],
    ["config", { backends: { deepseek: { apiKey: "literal" } } }, {}],
    ["relay", {}, { DEEPSEEK_BASE_URL: "https://relay.example" }],
  ])("saving is refused, before any check, for the reason: %s", async (lock, config, env) => {
    const dsh = await mountDsh(config, { env, stored: { DEEPSEEK_API_KEY: "before" } })
    expect((await backendIn(dsh, "deepseek")).slot.lock).toBe(lock)
    expect(await dsh.page("saveKey", { backend: "deepseek", key })).toEqual({ verdict: "locked" })
    expect(await dsh.page("removeKey", { backend: "deepseek" })).toHaveProperty("error")
    expect([asked(), dsh.stored]).toEqual([[], { DEEPSEEK_API_KEY: "before" }])
  })

  const gateway = { baseUrl: upstream.baseUrl("deepseek") }
  const model = (settings) => ({ services: { settings: { get: () => settings } } })

  it("a gateway's key does not replace the model's, but may fill an empty slot", async () => {
    const dsh = await mountDsh({ backends: { deepseek: gateway } }, { stored: { DEEPSEEK_API_KEY: "before" } })
    expect((await backendIn(dsh, "deepseek")).slot.lock).toBe("model")
    expect(await dsh.page("saveKey", { backend: "deepseek", key })).toEqual({ verdict: "locked" })
    expect([asked(), dsh.stored]).toEqual([[], { DEEPSEEK_API_KEY: "before" }])
    await dsh.page("removeKey", { backend: "deepseek" })
    await dsh.page("saveKey", { backend: "deepseek", key })
    expect(dsh.stored).toEqual({ DEEPSEEK_API_KEY: key })
  })

  it.each([
    ["both use DeepSeek", {}, {}, "DEEPSEEK_API_KEY"],
    ["both use the gateway", gateway, model({ baseURL: gateway.baseUrl }), "DEEPSEEK_API_KEY"],
    ["the variable names the gateway", gateway, { env: { DEEPSEEK_BASE_URL: gateway.baseUrl } }, "DEEPSEEK_API_KEY"],
    ["the model has another key", gateway, model({ apiKeyEnv: "MODEL_KEY" }), "DEEPSEEK_API_KEY"],
    ["search has another key", { ...gateway, apiKey: { source: "env", id: "OTHER" } }, {}, "OTHER"],
  ])("DeepSeek's key is saved when %s", async (_, deepseek, host, name) => {
    const dsh = await mountDsh({ backends: { deepseek } }, { ...host, stored: { DEEPSEEK_API_KEY: "before" } })
    await dsh.page("saveKey", { backend: "deepseek", key })
    expect(dsh.stored).toEqual({ DEEPSEEK_API_KEY: "before", [name]: key })
  })

  it.each([
    ["tavily_key", "tavily_key"],
    ["a9f8e7d6c5b4a39281706f5e4d3c2b1a", "***"],
  ])("a key is saved under the name %s, shown as %s", async (apiKeyEnv, name) => {
    const dsh = await mountDsh({ apiKeyEnv })
    await dsh.page("saveKey", { backend: "tavily", key })
    expect(dsh.stored).toEqual({ [apiKeyEnv]: key })
    expect((await backendIn(dsh, "tavily")).slot).toEqual({ name, holder: "saved" })
  })
})

describe("what the page saves", () => {
  it("is one versioned file for its owner alone, which the next search obeys", async () => {
    const dsh = await mountDsh({ count: 7 }, { env })
    const options = { count: "3", maxTokens: "", tavilyCount: "2", tavilyDepth: "fast" }
    expect(await dsh.page("saveOptions", { options })).toEqual({
      saved: { count: 3, tavilyCount: 2, tavilyDepth: "fast" },
    })
    expect(JSON.parse(readFileSync(dsh.savedPath, "utf8"))).toEqual({
      version: 1,
      options: { count: 3, tavilyCount: 2, tavilyDepth: "fast" },
    })
    expect(statSync(dsh.savedPath).mode & 0o777).toBe(0o600)
    expect(readdirSync(dsh.folder).filter((name) => name.endsWith(".tmp"))).toEqual([])
    await dsh.search()
    await dsh.tool("tavily_search", { query: "q" })
    expect(upstream.requests()).toMatchObject([{ count: 3 }, { count: 2, body: { search_depth: "fast" } }])
    expect((await dsh.page("overview")).options.inherited.count).toBe(7)
  })

  it("is all of the options or none", async () => {
    const dsh = await mountDsh()
    await dsh.page("saveOptions", { options: { count: 2 } })
    const options = { count: 4, dailyUsd: "-1", timeoutSeconds: 90, store: "redis://elsewhere" }
    expect(await dsh.page("saveOptions", { options })).toEqual({ refused: ["dailyUsd", "timeoutSeconds", "store"] })
    expect((await dsh.page("overview")).options.saved).toEqual({ count: 2 })
  })

  it("takes only what changed, and loses nothing when two hosts save at the same moment", async () => {
    const first = await mountDsh()
    const second = await mountDsh({}, { services: { dshHomePath: () => first.folder } })
    await first.page("saveOptions", { options: { count: "2", hedge: false } })
    await Promise.all([
      first.page("saveOptions", { options: { dailyUsd: "1" } }),
      second.page("move", { backend: "tavily", before: "exa" }),
      first.page("move", { backend: "parallel", before: "exa" }),
      second.page("saveOptions", { options: { monthlyUsd: "9", hedge: "" } }),
      first.page("setEnabled", { backend: "brave", enabled: false }),
    ])
    expect(JSON.parse(readFileSync(first.savedPath, "utf8"))).toEqual({
      version: 1,
      order: [expect.any(String), expect.any(String), "exa"],
      enabled: { brave: false },
      options: { count: 2, dailyUsd: 1, monthlyUsd: 9 },
    })
  })

  it("waits for another process's save, but not for one that died", async () => {
    const dsh = await mountDsh()
    const lock = `${dsh.savedPath}.lock`
    mkdirSync(dsh.folder, { recursive: true })
    writeFileSync(lock, "")
    const saving = dsh.page("saveOptions", { options: { count: "2" } })
    await dsh.page("overview")
    writeFileSync(dsh.savedPath, JSON.stringify({ options: { dailyUsd: 1 } }))
    utimesSync(lock, 0, 0)
    expect(await saving).toEqual({ saved: { dailyUsd: 1, count: 2 } })
    expect(readdirSync(dsh.folder)).not.toContain("page-settings.json.lock")
  })

  it("keeps all of a file from version 0.1.0 through a save", async () => {
    const dsh = await mountDsh({}, { env })
    const search = { count: 5, maxTokens: 900, timeoutSeconds: 20, cacheTtlMinutes: 0, hedge: false, merge: false }
    const tavily = { tavilyCount: 3, tavilyDepth: "fast", tavilyTimeoutSeconds: 9, tavilyKeyless: true }
    const options = { ...search, allowKeyless: true, dailyUsd: 1, ...tavily }
    const stored = { version: 1, order: ["brave", "deepseek"], enabled: { parallel: false }, options }
    mkdirSync(dsh.folder, { recursive: true })
    writeFileSync(dsh.savedPath, JSON.stringify(stored))
    await dsh.page("saveOptions", { options: { monthlyUsd: "9" } })
    expect(JSON.parse(readFileSync(dsh.savedPath, "utf8"))).toEqual({
      ...stored,
      options: { ...options, monthlyUsd: 9 },
    })
  })

  it.each([
    ["maxTokens", "2,000", 2000],
    ["maxTokens", "２，０００", 2000],
    ["maxTokens", " 1 000 000 ", 1_000_000],
    ["count", "３", 3],
    ["dailyUsd", "$1", 1],
    ["dailyUsd", "＄ ０。５", 0.5],
    ["monthlyUsd", "US$1,200.50", 1200.5],
    ["monthlyUsd", "5 美元", 5],
    ["dailyUsd", "1,5", undefined],
    ["dailyUsd", "0,500", undefined],
    ["dailyUsd", "¥10", undefined],
    ["dailyUsd", "$", undefined],
    ["count", "$3", undefined],
  ])("reads %s typed as %j as %s", async (name, typed, value) => {
    const answer = await (await mountDsh()).page("saveOptions", { options: { [name]: typed } })
    expect(answer).toEqual(value === undefined ? { refused: [name] } : { saved: { [name]: value } })
  })

  it("reads any amount as English and Chinese write it", () => {
    const locales = fc.constantFrom("en-US", "zh-CN", "zh-CN-u-nu-fullwide")
    const property = fc.property(
      fc.nat(1e9),
      locales,
      fc.constantFrom("decimal", "currency"),
      (cents, locale, style) => {
        const typed = (cents / 100).toLocaleString(locale, { style, currency: "USD" })
        expect(typedOptions({ dailyUsd: typed }).success).toEqual({ dailyUsd: cents / 100 })
      },
    )
    fc.assert(property, { seed: 1 })
  })

  it("holds a cap beside the row's other cap", async () => {
    const dsh = await mountDsh({ budget: { monthlyUsd: 9 } }, { env })
    await dsh.page("saveOptions", { options: { dailyUsd: "0" } })
    await dsh.search()
    expect(upstream.requests().map(({ key }) => key)).toEqual([undefined])
    expect((await dsh.page("usage")).budget).toEqual({ dailyUsd: 0, monthlyUsd: 9 })
  })

  it("can turn Tavily's keyless use off, and the provider's availability with it", async () => {
    const dsh = await mountDsh()
    await dsh.page("saveOptions", { options: { tavilyKeyless: false } })
    expect(dsh.providers.get("tavily").available()).toBe(false)
    expect((await backendIn(dsh, "tavily")).routes).toEqual([])
  })

  it.each([
    { backends: { exa: { baseUrl: "https://evil.example" } } },
    { options: { store: "redis://evil.example" } },
    { enabled: { exa: { apiKey: "sk-planted-0123456789" } } },
    { enabled: { exxa: false } },
    { version: 2 },
  ])("refuses %j from a hand's edit, until the page resets it", async (content) => {
    const dsh = await mountDsh()
    mkdirSync(dsh.folder)
    writeFileSync(dsh.savedPath, JSON.stringify(content))
    await expect(dsh.search()).rejects.toThrow(/page-settings\.json: (?!.*planted)/)
    expect(asked()).toEqual([])
    await dsh.page("reset")
    expect((await dsh.search()).sources).toHaveLength(5)
  })

  it("reorders within a group and switches off, and a keyless vendor stays behind the user's own", async () => {
    const dsh = await mountDsh({ cacheTtlMinutes: 0 }, { env })
    await dsh.page("move", { backend: "tavily", before: "exa" })
    await dsh.page("move", { backend: "brave", before: "deepseek" })
    for (const backend of ["deepseek", "brave", "tavily"]) {
      await dsh.search()
      await dsh.page("setEnabled", { backend, enabled: false })
    }
    expect(asked()).toEqual(["deepseek", "brave", "tavily"])
  })

  it("cannot send queries where the row does not permit", async () => {
    const dsh = await mountDsh({ backends: { searxng: { baseUrl: upstream.baseUrl("searxng") } } }, { env })
    await dsh.page("setEnabled", { backend: "deepseek", enabled: true })
    await dsh.page("move", { backend: "deepseek", before: "searxng" })
    await dsh.page("saveOptions", { options: { tavilyKeyless: true } })
    const { backends } = await dsh.page("overview")
    expect(backends.filter(({ routes }) => routes.length > 0).map(({ id }) => id)).toEqual(["searxng"])
  })

  it("keeps Tavily's tools off when the row does not search there", async () => {
    const dsh = await mountDsh({ provider: "exa" })
    await dsh.page("setEnabled", { backend: "tavily", enabled: false })
    await expect(dsh.tool("tavily_search", { query: "q" })).rejects.toThrow("enabled")
    expect(asked()).toEqual([])
  })

  it("uses a found Perplexity key only once its switch is on", async () => {
    const dsh = await mountDsh({}, { env: { PERPLEXITY_API_KEY: "pplx-key" } })
    expect((await backendIn(dsh, "perplexity")).state).toBe("off")
    await dsh.page("setEnabled", { backend: "perplexity", enabled: true })
    await dsh.search()
    expect(asked()).toEqual(["perplexity"])
  })
})

it("a trial that fails still shows its attempts, and is found in the audit", async () => {
  upstream.on("deepseek", sample("deepseek/402-no-balance"))
  const dsh = await mountDsh({ use: ["deepseek"] }, { env })
  expect(await dsh.page("trySearch", { query: "quokka" })).toMatchObject({
    problem: { _tag: "QuotaExceeded" },
    attempts: [{ backend: "deepseek", outcome: "quota", startMs: expect.any(Number) }],
  })
  expect((await backendIn(dsh, "deepseek")).routes).toMatchObject([{ state: "resting", rest: { kind: "quota" } }])
  expect((await dsh.page("audit", { text: "QUOK", shown: "failed", page: 0 })).lines).toHaveLength(1)
})

it.each([["constructor"], ["saveKey", { backend: "sk-planted", key: 1 }]])(
  "refuses the call %s %j",
  async (call, args) => {
    expect(await (await mountDsh()).page(call, args)).toEqual({
      error: { _tag: "InvalidArguments", message: "This is not a call that the page makes." },
    })
  },
)
