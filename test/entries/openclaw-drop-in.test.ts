// What users of openclaw-plugin-deepseek-search rely on.
import { afterEach, describe, expect, it, vi } from "vitest"
import { withSettings } from "../support/openclaw.ts"
import { addresses, loadPlugin, upstream } from "../support/openclaw-fake.ts"
import { echoKey, hang, rows, sample, status } from "../support/upstream.ts"

const OLD = "deepseek-search"
const apiKey = "sk-old-plugin-key"
const oldConfig = (webSearch = {}, ours = {}, search = {}) =>
  withSettings({ webSearch: { apiKey, ...webSearch }, ...ours }, OLD, search)
const oldHost = (...settings: object[]) => loadPlugin(oldConfig(...settings))
const sent = () => upstream.requests("deepseek").at(-1)!
const later = (minutes: number) => vi.setSystemTime(Date.now() + minutes * 60_000)

afterEach(() => void vi.useRealTimers())

describe("webSearch", () => {
  it("apiKey, as a string or a reference, beats DEEPSEEK_API_KEY", async () => {
    vi.stubEnv("DEEPSEEK_API_KEY", "sk-variable")
    vi.stubEnv("MY_SEARCH_KEY", "sk-reference")
    for (const key of [apiKey, { source: "env", id: "MY_SEARCH_KEY" }, undefined])
      await oldHost({ apiKey: key }).search(OLD, { query: "q" })
    expect(upstream.requests().map(({ key }) => key)).toEqual([apiKey, "sk-reference", "sk-variable"])
  })

  it("baseUrl is the vendor's, or a private gateway's", async () => {
    await oldHost().search(OLD, { query: "q" })
    await oldHost({ baseUrl: `${upstream.baseUrl("deepseek")}/` }).search(OLD, { query: "q" })
    expect(addresses).toEqual([
      "https://api.deepseek.com/v1/tools/search",
      `${upstream.baseUrl("deepseek")}/v1/tools/search`,
    ])
  })

  it("maxResults is 10, and yields to a call's count, which is clamped", async () => {
    await oldHost({}, { count: 3 }).search(OLD, { query: "q" })
    const host = oldHost({ maxResults: 30 })
    for (const count of [undefined, 4, 500, 0]) await host.search(OLD, { query: `q ${count}`, count })
    expect(upstream.requests().map(({ count }) => count)).toEqual([10, 30, 4, 50, 1])
  })

  it("needContent is off, and yields to a call's need_content", async () => {
    await oldHost().search(OLD, { query: "q" })
    await oldHost().search(OLD, { query: "q", need_content: "true" })
    await oldHost({ needContent: true }).search(OLD, { query: "q", ori_question: "why?" })
    await oldHost({ needContent: true }).search(OLD, { query: "q", need_content: false })
    expect(upstream.requests().map(({ body }) => body.need_content ?? false)).toEqual([false, true, true, false])
  })

  it("localization is passed on, and must be an IP address", async () => {
    await oldHost({ localization: "203.0.113.7" }).search(OLD, { query: "q" })
    expect(sent().body.localization).toBe("203.0.113.7")
    const { message } = await oldHost({ localization: "zh-CN" }).search(OLD, { query: "q" })
    expect(message).toContain("webSearch.localization must be an IP address")
  })

  it('timeoutSeconds ends a search with "Search timed out", at no cost', async () => {
    upstream.on("deepseek", hang())
    const host = oldHost({ timeoutSeconds: 1 }, { timeoutSeconds: 3600 })
    expect(await host.search(OLD, { query: "q" })).toMatchObject({
      error: "timed_out",
      message: expect.stringMatching(/^Search timed out/),
    })
    expect(host.audit()).toMatchObject([{ errorCode: "TimedOut", costUsd: 0, attempts: [{ outcome: "timeout" }] }])
    expect((await oldHost({ timeoutSeconds: 301 }).search(OLD, { query: "q" })).message).toContain("from 1 to 300")
  })

  it.each([
    { own: undefined, hosts: undefined, life: 15 },
    { own: undefined, hosts: 60, life: 60 },
    { own: 5, hosts: 60, life: 5 },
    { own: 5, hosts: 0, life: 5 },
  ])("cacheTtlMinutes $own, with the host's $hosts, keeps a reply $life minutes", async ({ own, hosts, life }) => {
    const host = oldHost({ cacheTtlMinutes: own }, { cacheTtlMinutes: 999 }, { cacheTtlMinutes: hosts })
    await host.search(OLD, { query: "q" })
    later(life - 1)
    expect((await host.search(OLD, { query: "q" })).cached).toBe(true)
    later(2)
    expect((await host.search(OLD, { query: "q" })).cached).toBe(false)
  })

  it("cacheTtlMinutes 0 turns the cache off", async () => {
    const host = oldHost({ cacheTtlMinutes: 0 }, {}, { cacheTtlMinutes: 60 })
    await host.search(OLD, { query: "q" })
    await host.search(OLD, { query: "q" })
    expect(upstream.count("deepseek")).toBe(2)
  })
})

describe("the provider deepseek-search", () => {
  it("sends operators as typed, and ori_question", async () => {
    const query = 'site:example.com "exact words" -ads after:2026-01-01'
    await oldHost().search(OLD, { query, ori_question: "What changed?" })
    expect(sent().body).toMatchObject({ query, ori_question: "What changed?" })
  })

  it("drops a filter that cannot be read, with a note, and keeps the others", async () => {
    const host = oldHost()
    const unreadable = { country: "Atlantis", language: "Elvish", freshness: "hour", date_after: "soon" }
    const { results } = await host.search(OLD, { query: "q", ...unreadable, domain_filter: ["example.com"] })
    expect([results.length > 0, sent().body.query]).toEqual([true, "q site:example.com"])
    expect(host.warnings).toEqual(Object.keys(unreadable).map((name) => expect.stringContaining(`Ignored "${name}"`)))
    const learnt = { country: "China", language: "Chinese", freshness: "pw", max_tokens: 0 }
    expect(await host.search(OLD, { query: "q", ...learnt })).toHaveProperty("results")
  })

  it("gives page text far past the usual token budget, to every row", async () => {
    const page = (n: number) => Array.from({ length: 300 }, (_, i) => `Page ${n} makes point ${i} on tides.`).join(" ")
    upstream.on("deepseek", rows([1, 2, 3].map((n) => ({ url: `https://example.com/${n}`, text: page(n) }))))
    const { results } = await oldHost({}, { maxTokens: 50 }).search(OLD, { query: "tides", need_content: true })
    const lengths = results.map(({ snippet }) => snippet.length)
    expect(Math.min(...lengths)).toBeGreaterThan(2_000)
    expect(lengths.reduce((a, b) => a + b)).toSatisfy((total: number) => total > 14_000 && total < 18_000)
  })

  it("gives missing_deepseek_api_key with no key, and asks nobody", async () => {
    vi.stubEnv("EXA_API_KEY", "exa-key")
    expect(await oldHost({ apiKey: undefined }).search(OLD, { query: "q" })).toEqual({
      error: "missing_deepseek_api_key",
      message: expect.stringContaining("Set DEEPSEEK_API_KEY or webSearch.apiKey"),
    })
    expect(addresses).toEqual([])
  })

  it("closes the socket when the host cancels, and rejects with the host's reason", async () => {
    upstream.on("deepseek", hang())
    const host = oldHost()
    const stop = new AbortController()
    const pending = host.search(OLD, { query: "q" }, { signal: stop.signal })
    const request = await upstream.requested("deepseek")
    stop.abort("stopped")
    await expect(pending).rejects.toBe("stopped")
    await request.closed
    expect(host.audit()).toMatchObject([{ status: "cancelled" }])
  })

  it("costs $0.75 a thousand, and nothing when it fails or finds nothing", async () => {
    const host = oldHost()
    await host.search(OLD, { query: "found" })
    upstream.on("deepseek", rows([]))
    await host.search(OLD, { query: "empty" })
    upstream.on("deepseek", sample("deepseek/402-no-balance"))
    await host.search(OLD, { query: "failed" })
    expect(host.audit().map(({ costUsd }) => costUsd)).toEqual([0.00075, 0, 0])
  })

  it("gives an upstream error's status, and never its body", async () => {
    upstream.on("deepseek", status(503, "private upstream words"))
    const failed = await oldHost().search(OLD, { query: "q" })
    expect(failed.message).toContain("HTTP 503")
    expect(failed.message).not.toContain("private")
    upstream.on("deepseek", echoKey())
    const refused = await oldHost().search(OLD, { query: "q" })
    expect(refused.message).toMatch(/HTTP 401.*webSearch\.apiKey/)
    expect(refused.message).not.toContain(apiKey)
  })

  it("never reaches another vendor, whatever our own settings say", async () => {
    upstream.on("deepseek", status(500))
    const ours = { use: ["exa", "deepseek"], merge: true, backends: { exa: { apiKey: "exa-key" } } }
    expect((await oldHost({}, ours).search(OLD, { query: "q" })).error).toBe("upstream_failure")
    expect(new Set(upstream.requests().map(({ vendor }) => vendor))).toEqual(new Set(["deepseek"]))
  })

  it("opens no page for readTop", async () => {
    const host = oldHost({}, { readTop: 3, backends: { direct: { enabled: true } } })
    expect(await host.search(OLD, { query: "q" })).toMatchObject({ notes: [], attempts: [{ backend: "deepseek" }] })
  })

  it("keeps to our spending caps", async () => {
    expect((await oldHost({}, { budget: { dailyUsd: 0 } }).search(OLD, { query: "q" })).error).toBe("budget_exceeded")
  })

  it("shares its cache with other instances", async () => {
    const first = oldHost()
    await first.search(OLD, { query: "q" })
    expect((await loadPlugin(first.config, first.stateDir).search(OLD, { query: "q" })).cached).toBe(true)
  })

  it.each([OLD, null])("adds no tool, and is picked last, with the pin %s", (pin) => {
    vi.stubEnv("TAVILY_API_KEY", "tvly-found")
    const host = loadPlugin(withSettings({ webSearch: { apiKey } }, pin))
    expect(host.tools()).toEqual([])
    expect(host.providers[OLD].autoDetectOrder).toBe(210)
    expect(host.providers[OLD].getConfiguredCredentialValue(host.config)).toBe(apiKey)
    expect(host.providers.searchlayer).toMatchObject({ requiresCredential: false, envVars: [] })
  })
})

describe("a key and its endpoint", () => {
  const gateway = upstream.baseUrl("deepseek")
  const vendor = "https://api.deepseek.com"
  const ownKey = "sk-our-own-key"

  it.each([
    ["searchlayer", { apiKey, baseUrl: gateway }, { needContent: false }, apiKey, gateway],
    ["searchlayer", { apiKey, baseUrl: gateway }, { apiKey: ownKey }, ownKey, vendor],
    ["searchlayer", { apiKey }, { baseUrl: gateway }, "sk-variable", gateway],
    ["searchlayer", { apiKey }, { apiKey: "" }, apiKey, vendor],
    [OLD, { apiKey }, { apiKey: ownKey, baseUrl: gateway }, apiKey, vendor],
    [OLD, { baseUrl: gateway }, { apiKey: ownKey }, "sk-variable", gateway],
    [OLD, { maxResults: 3 }, { apiKey: ownKey, baseUrl: gateway }, ownKey, gateway],
  ])("stay together for %s, given %j and %j", async (provider, webSearch, deepseek, key, endpoint) => {
    vi.stubEnv("DEEPSEEK_API_KEY", "sk-variable")
    await loadPlugin(withSettings({ webSearch, backends: { deepseek } })).search(provider, { query: "q" })
    expect([sent().key, ...addresses]).toEqual([key, `${endpoint}/v1/tools/search`])
  })

  it("are all that webSearch lends to searchlayer", async () => {
    await oldHost({ maxResults: 3, needContent: true, localization: "::1" }).search("searchlayer", { query: "q" })
    expect(sent().body).toEqual({ query: "q", count: 8 })
  })

  it.each(["DEEPSEEK_BASE_URL", "DEEPSEEK_API_BASE"])(
    "stay apart when the host copies the key of the relay in %s into the config",
    async (name) => {
      vi.stubEnv("DEEPSEEK_API_KEY", "sk-relay")
      vi.stubEnv(name, "https://relay.example.com/v1")
      const host = loadPlugin(withSettings({}, OLD))
      host.providers[OLD].setConfiguredCredentialValue(host.config, "sk-relay")
      expect((await host.search(OLD, { query: "q" })).message).toContain(`${name} names another host`)

      // The host fills a blank key by itself, without the setter.
      host.config = oldConfig({ apiKey: "sk-relay" })
      const filled = await host.search(
        OLD,
        { query: "q" },
        { runtimeMetadata: { selectedProvider: OLD, selectedProviderKeySource: "env" } },
      )
      expect(filled.error).toBe("missing_deepseek_api_key")
      expect(addresses).toEqual([])
    },
  )

  it.each([
    [undefined, {}],
    [`${vendor}/v1`, {}],
    [gateway, { baseUrl: gateway }],
  ])("are stored when the typed key is also the shell's, with DEEPSEEK_BASE_URL %s", (relay, webSearch) => {
    vi.stubEnv("DEEPSEEK_API_KEY", apiKey)
    vi.stubEnv("DEEPSEEK_BASE_URL", relay)
    const config = withSettings({ webSearch: { ...webSearch } }, OLD)
    const provider = loadPlugin(config).providers[OLD]
    provider.setConfiguredCredentialValue(config, apiKey)
    expect(provider.getConfiguredCredentialValue(config)).toBe(apiKey)
  })

  it("are stored when the host's set-up hands in a typed key", () => {
    const config = {}
    loadPlugin(config).providers[OLD].setConfiguredCredentialValue(config, apiKey)
    expect(config).toEqual({ plugins: oldConfig().plugins })
  })
})
