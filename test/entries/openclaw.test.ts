import { readFileSync } from "node:fs"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { manifest, manifestFiles } from "../../scripts/generate/manifest.ts"
import { UNTRUSTED } from "../../src/layers/tools/render.ts"
import { API_URL, apiPage, otherOptions } from "../support/manual.ts"
import { withSettings } from "../support/openclaw.ts"
import { loadPlugin, upstream } from "../support/openclaw-fake.ts"
import { byOperation, hang, rows, sample, status } from "../support/upstream.ts"

const backends = { deepseek: { apiKey: "sk-deepseek-key" }, tavily: { apiKey: "tvly-tavily-key" } }
const hostWith = (settings = {}, ...rest) => loadPlugin(withSettings({ backends, ...settings }, ...rest))

describe("the provider searchlayer", () => {
  it("searches with no settings and no key", async () => {
    const host = loadPlugin({})
    const { results } = await host.search("searchlayer", { query: "tides" })
    expect(results[0]).toMatchObject({ title: expect.stringContaining("tides"), snippet: expect.any(String) })
    expect(host.audit()).toMatchObject([{ tool: "searchlayer", target: "tides", caller: "main", status: "ok" }])
  })

  it("fails over, with a note in the host's log", async () => {
    upstream.on("deepseek", sample("deepseek/402-no-balance"))
    const host = hostWith()
    expect((await host.search("searchlayer", { query: "q" })).results[0].backends).toEqual(["tavily"])
    expect(host.warnings).toEqual([expect.stringMatching(/^searchlayer: .*deepseek has no credit left/)])
  })

  it("advises the form's row for a key that is missing, or that would lift a keyless limit", async () => {
    const advice = async (use) => (await hostWith({ backends: {}, use }).search("searchlayer", { query: "q" })).message
    upstream.on("exa", status(429, "", { "retry-after": "3600" }))
    expect(await advice(["brave"])).toContain("Set BRAVE_API_KEY or braveApiKey")
    expect(await advice(["exa"])).toContain("Set EXA_API_KEY or exaApiKey")
  })

  it.each([
    { includeDomains: [""] },
    { excludeDomains: ["ads.example", ""] },
    { backends: { direct: { privateHosts: [""] } } },
    { backends: { direct: {}, deepseek: { baseUrl: "" } }, searxngBaseUrl: "", braveApiKey: "" },
    { budget: {}, audit: null, store: "" },
  ])("searches on while the form has left a blank: %j", async (blank) => {
    expect(await hostWith(blank).search("searchlayer", { query: "q" })).toHaveProperty("results.0.url")
  })

  it("honours the host's filter arguments", async () => {
    const host = hostWith({ use: ["tavily"] })
    const filters = { domain_filter: ["example.com", "-ads.example.com"], country: "de", search_lang: "fr" }
    await host.search("searchlayer", { query: "q", ...filters, date_after: "2026-01-01", date_before: "2026-12-01" })
    await host.search("searchlayer", { query: "q", freshness: "week", country: "ALL", ui_lang: "en-US" })
    const [first, second] = upstream.requests().map(({ body }) => body)
    expect(first).toMatchObject({ include_domains: ["example.com"], exclude_domains: ["ads.example.com"] })
    expect(first).toMatchObject({ country: "germany", language: "fr", start_date: expect.any(String) })
    expect(first).toHaveProperty("end_date")
    expect(second).toMatchObject({ time_range: "week" })
    expect(second).not.toHaveProperty("country")
  })

  it.each([{ max_tokens: 60 }, { max_tokens_per_page: 60 }])("honours %j", async (budget) => {
    const text = Array.from({ length: 200 }, (_, index) => `Tides rose on day ${index}.`).join(" ")
    upstream.on("deepseek", rows([{ url: "https://example.com/", text }]))
    const { results } = await hostWith().search("searchlayer", { query: "tides", ...budget })
    expect(results[0].snippet.length).toSatisfy((length: number) => length > 0 && length < 300)
  })

  it("keeps a heading, a term and its definition on their own lines", async () => {
    const text = `## Reset\n\n--soft\n\nLeaves the staging area.\n\n## More\n\n${otherOptions(300)}`
    upstream.on("deepseek", rows([{ url: "https://a.example/", text }]))
    const { results } = await hostWith({ maxTokens: 60 }).search("searchlayer", { query: "reset --soft" })
    expect(results[0].snippet).toContain("## Reset\n--soft\nLeaves the staging area.")
  })

  it("takes Brave's words for freshness, and a budget of 0 as none", async () => {
    const host = hostWith({ use: ["tavily"] })
    for (const freshness of ["pd", "pw", "pm", "py"]) await host.search("searchlayer", { query: "q", freshness })
    expect(upstream.requests().map(({ body }) => body.time_range)).toEqual(["day", "week", "month", "year"])
    const { results } = await host.search("searchlayer", { query: "q", max_tokens: 0, max_tokens_per_page: 0 })
    expect(results[4].snippet).toBe("This is what tavily found about q, at rank 5.")
  })

  it("takes the host's own count under ours, and asks for no more rows than the host shows", async () => {
    for (const count of [undefined, 4, 40])
      await hostWith({ count }, "searchlayer", { maxResults: 3 }).search("searchlayer", { query: "q" })
    expect(upstream.requests().map(({ count }) => count)).toEqual([3, 4, 10])
  })

  it("adds no vendor for a model's need_content", async () => {
    vi.stubEnv("DEEPSEEK_API_KEY", "sk-found")
    const host = hostWith({ backends: { searxng: { baseUrl: upstream.baseUrl("searxng") } } })
    await host.search("searchlayer", { query: "q", need_content: true })
    expect(upstream.requests().map(({ vendor }) => vendor)).toEqual(["searxng"])
  })

  it("gives only rows that keep the reply in the host's shape", async () => {
    const long = { url: `https://example.com/${"a".repeat(2_100)}`, title: "Long", text: "One." }
    upstream.on("deepseek", rows([long, { url: "https://example.com/b", title: null, text: "Two." }]))
    const { results } = await hostWith().search("searchlayer", { query: "q" })
    expect(results).toEqual([{ title: "", url: "https://example.com/b", snippet: "Two.", backends: ["deepseek"] }])
  })

  it("says what to fix in settings, and follows an edit", async () => {
    const host = hostWith({ websearh: {} })
    expect(await host.search("searchlayer", { query: "q" })).toEqual({
      error: "invalid_settings",
      message: expect.stringContaining('Did you mean "webSearch"?'),
    })
    host.config = withSettings({ backends })
    expect(await host.search("searchlayer", { query: "q" })).toMatchObject({ count: 5 })
  })

  it("audits wrong arguments, and says what to send", async () => {
    const host = hostWith()
    expect((await host.search("searchlayer", { query: "q", freshness: "hour" })).message).toContain("day, week, month")
    expect(host.audit()).toMatchObject([{ target: "q", status: "error", errorCode: "InvalidArguments" }])
  })

  it("asks nobody for a caller whom the host no longer allows", async () => {
    const assertCurrent = () => {
      throw new Error("Revoked")
    }
    await expect(hostWith().search("searchlayer", { query: "q" }, { assertCurrent })).rejects.toThrow("Revoked")
    expect(upstream.requests()).toEqual([])
  })
})

describe("who sees a query", () => {
  const asked = () => upstream.requests().map(({ vendor, key }) => `${vendor}:${key ?? "keyless"}`)
  const searchWith = (settings) => loadPlugin(withSettings(settings)).search("searchlayer", { query: "q" })
  const searxng = { baseUrl: upstream.baseUrl("searxng") }

  it.each([
    { backends: { searxng, exa: {} } },
    { backends: { searxng, exa: { apiKey: "", baseUrl: "", "custom-1": "" } }, tavilyApiKey: " " },
    { backends: { searxng }, use: [], includeDomains: [""], excludeDomains: [] },
    { searxngBaseUrl: searxng.baseUrl, use: ["", " "] },
  ])("what the form leaves behind names nobody, and stops no search: %j", async (settings) => {
    expect(await searchWith(settings)).toHaveProperty("results")
    upstream.on("searxng", status(400))
    expect(await searchWith(settings)).toHaveProperty("error")
    expect(new Set(asked())).toEqual(new Set(["searxng:keyless"]))
  })

  it("a blank row beside a chosen one is left out", async () => {
    await searchWith({ use: ["", "parallel", ""] })
    expect(asked()).toEqual(["parallel:keyless"])
  })

  it("a key in a row of the form wins over the one in backends, and errors name the row", async () => {
    upstream.on("brave", sample("brave/422-bad-key"))
    const { message } = await searchWith({
      allowKeyless: false,
      braveApiKey: "row",
      backends: { brave: { apiKey: "block" } },
    })
    expect([asked(), message]).toEqual([["brave:row"], expect.stringContaining("braveApiKey")])
  })

  it("DeepSeek's found key comes before a key in the settings, and another found key after it", async () => {
    vi.stubEnv("EXA_API_KEY", "exa-key")
    await searchWith({ braveApiKey: "brave-key" })
    vi.stubEnv("DEEPSEEK_API_KEY", "sk-found")
    await searchWith({ braveApiKey: "brave-key" })
    expect(asked()).toEqual(["brave:brave-key", "deepseek:sk-found"])
  })

  it("Tavily's tools reach no other vendor", async () => {
    upstream.on("tavily", sample("tavily/432-plan-limit"))
    await expect(hostWith({ merge: true }).tool("tavily_crawl", { url: "https://example.com/" })).rejects.toThrow(
      "credit",
    )
    expect(asked()).toEqual(["tavily:tvly-tavily-key"])
  })
})

describe("the tools", () => {
  const names = (host) => host.tools().map(({ name }) => name)
  const all = ["searchlayer_read", "tavily_crawl", "tavily_map", "tavily_research"]
  const finished = (report: string) =>
    status(200, { request_id: "task-1", status: "completed", content: report, sources: [{ url: "https://a.example" }] })

  it("include Tavily's only with its key", () => {
    expect(names(loadPlugin(withSettings({})))).toEqual(["searchlayer_read"])
    expect(names(hostWith({ backends: { Tavily: { apiKey: [{ source: "env", id: "KEY" }] } } }))).toEqual(all)
    expect(names(loadPlugin(withSettings({ tavilyApiKey: "tvly-row" })))).toEqual(all)
    vi.stubEnv("TAVILY_API_KEY", "tvly-found")
    expect(names(loadPlugin(withSettings({})))).toEqual(all)
    expect(names(hostWith({ backends: { tavily: { enabled: false } } }))).toEqual(["searchlayer_read"])
    expect(manifest.contracts.tools).toEqual(all)
  })

  it.each(all.slice(0, 3))("%s answers in marked text, as one audit line", async (name) => {
    const host = hostWith()
    expect(await host.tool(name, { url: "https://example.com/a" })).toMatch(/^Titles and > lines.*example\.com\/a/s)
    expect(host.audit()).toMatchObject([{ tool: name, caller: "chat", status: "ok" }])
  })

  it("give a long page's outline, and each usual read, in one part", async () => {
    upstream.on("deepseek", rows([{ url: API_URL, text: apiPage }]))
    const host = hostWith()
    const read = (args) => host.tool("searchlayer_read", { url: API_URL, ...args })
    expect(await read({})).toMatch(/^Titles.*\nSections .*#sync\.step70.*\nMore: call again with offset/s)
    expect(await read({ offset: 30_000 })).toMatch(/^Titles.*\nMore: call again with offset/s)
    expect(await read({ url: `${API_URL}#sync.step70` })).toContain("a step of 494 blocks")
    expect(await read({ offset: 30_000, max_tokens: 10_000 })).toMatch(/^Part 1 of 3/)
  })

  it("throw what to do about a failure", async () => {
    await expect(hostWith().tool("searchlayer_read", {})).rejects.toThrow("url is missing")
  })

  it.each([
    ["paragraphs", Array.from({ length: 900 }, (_, index) => `Finding ${index} is "firm".`).join("\n\n")],
    ["one line of Chinese", Array.from({ length: 3_000 }, (_, index) => `第${index}项发现。`).join("")],
  ])("give a long report of %s whole, in parts that the host will not cut", async (_, report) => {
    upstream.on("tavily", finished(report))
    const host = hostWith()
    const parts = [await host.tool("tavily_research", { request_id: "task-1" })]
    expect(parts[0]).toMatch(/^Part 1 of \d.*call again with request_id "task-1" and part 2\./)
    const count = Number(/of (\d)/.exec(parts[0]!)?.[1])
    for (let part = 2; part <= count; part++)
      parts.push(await host.tool("tavily_research", { request_id: "task-1", part }))

    for (const part of parts)
      expect([part.includes(UNTRUSTED), JSON.stringify(part).length < 16_000]).toEqual([true, true])
    const quoted = parts.flatMap((part) => part.split("\n")).filter((line) => line.startsWith("> "))
    expect(quoted.map((line) => line.slice(2)).join("")).toBe(report.replaceAll("\n", ""))
    expect(parts.at(-1)).toContain("[1] https://a.example")
    await expect(host.tool("tavily_research", { request_id: "task-1", part: 99 })).rejects.toThrow(`1 to ${count}`)
  })

  it.each([{ use: ["deepseek"] }, { webSearch: { baseUrl: upstream.baseUrl("deepseek") } }])(
    "refuse Tavily's, until it is named, given %j",
    async (settings) => {
      vi.stubEnv("TAVILY_API_KEY", "tvly-found")
      const args = { url: "https://example.com/a", input: "Why?" }
      const host = loadPlugin(withSettings(settings))
      for (const name of all.slice(1)) await expect(host.tool(name, args)).rejects.toThrow("leaves Tavily out")
      expect(upstream.requests()).toEqual([])
      host.config = withSettings({ ...settings, backends: { tavily: { enabled: true } } })
      expect(await host.tool("tavily_map", args)).toContain("example.com/a")
    },
  )

  it("hand back a research task's id before the host would drop a reload", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] })
    onTestFinished(() => void vi.useRealTimers())
    upstream.on("tavily", byOperation({ "research-status": hang() }))
    const host = hostWith()
    const answer = host.tool("tavily_research", { input: "Why?" })
    await upstream.requested("tavily")
    await vi.waitFor(() => expect(host.audit()).toHaveLength(1), { interval: 1 })
    await vi.advanceTimersByTimeAsync(50_000)
    const [{ requestId }] = host.audit()
    expect(await answer).toContain(`call later with request_id "${requestId}"`)
    expect(host.audit()).toMatchObject([{ status: "started" }, { status: "ok", requestId }])
  })

  it("never start a task for a later part", async () => {
    upstream.on("tavily", byOperation({ "research-status": finished("Short.") }))
    await expect(hostWith().tool("tavily_research", { input: "Why?", part: 2 })).rejects.toThrow("request_id")
    expect(upstream.requests()).toEqual([])
  })

  it("keep in a file a long report that has no id", async () => {
    const report = "A finding.\n".repeat(3_000)
    const events = [{ choices: [{ delta: { content: report } }] }, { choices: [{ delta: { sources: [] } }] }]
    const stream = `${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}event: done\ndata: {}\n\n`
    const mustStream = status(400, { detail: { error_code: "research_stream_required" } })
    const streamed = status(200, stream, { "content-type": "text/event-stream" })
    upstream.on("tavily", (request, response) => (request.body.stream ? streamed : mustStream)(request, response))
    const text = await hostWith().tool("tavily_research", { input: "Why?" })
    const file = /the whole report is in (.+)/.exec(text)?.[1] ?? text.slice(0, 200)
    expect(readFileSync(file, "utf8").match(/A finding/g)).toHaveLength(3_000)
  })
})

describe("the commands", () => {
  async function run(host, name: string, flags = {}) {
    const actions = {}
    const command = (own: string) => {
      const self = { command, description: () => self, option: () => self, action: (act) => (actions[own] = act) }
      return self
    }
    host.declared.cli({ program: command(""), config: host.config })
    const writes = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true))
    await actions[name](flags)
    const result = { status: process.exitCode, text: writes.flatMap(({ mock }) => mock.calls).join("") }
    for (const write of writes) write.mockRestore()
    process.exitCode = undefined
    return result
  }

  it.each([
    [null, "No provider is pinned, so OpenClaw picks one by itself. searchlayer gets no searches"],
    ["brave", 'The pinned provider is "brave". searchlayer gets no searches'],
    ["searchlayer", "No problems found"],
  ])("doctor judges the pin %s", async (pin, words) => {
    expect(await run(hostWith({}, pin), "doctor")).toEqual({ status: 0, text: expect.stringContaining(words) })
  })

  it.each(["deepseek-search", null])(
    "doctor shows DeepSeek alone while it is in force, with the pin %s",
    async (pin) => {
      const host = hostWith({ webSearch: { apiKey: "sk-old" }, braveApiKey: "brave-key" }, pin)
      const { routes, problems } = JSON.parse((await run(host, "doctor", { json: true })).text)
      expect(routes).toMatchObject([{ backend: "deepseek", keySource: "webSearch.apiKey" }])
      expect(problems).toEqual([expect.stringMatching(/"deepseek-search".*DeepSeek alone.*provider searchlayer$/)])
    },
  )

  it("doctor names another plugin's provider that the host picks first", async () => {
    vi.stubEnv("GEMINI_API_KEY", "gemini-key")
    const host = hostWith({ webSearch: { apiKey: "sk-old" } }, null)
    host.providers.gemini = { id: "gemini", autoDetectOrder: 20, envVars: ["GEMINI_API_KEY"] }
    expect((await run(host, "doctor")).text).toContain('OpenClaw picks "gemini"')
  })

  it("doctor names the form's row for a free key", async () => {
    expect((await run(hostWith({ backends: {} }), "doctor")).text).toContain("set as <id>ApiKey")
  })

  it("usage and audit read the host's state", async () => {
    const host = hostWith()
    await host.search("searchlayer", { query: "tides" })
    expect((await run(host, "usage")).text).toContain("$0.00075")
    expect((await run(host, "audit")).text).toContain("tides")
    expect((await run(host, "audit", { limit: "none" })).status).toBe(2)
    expect((await run(host, "audit", { pruneBefore: "2000-01-01" })).text).toContain("Deleted 0 lines")
  })
})

describe("the tab", () => {
  async function get(host, search = "", method = "GET") {
    const reply = { status: 0, body: "" }
    const response = { writeHead: (code) => ((reply.status = code), response), end: (body) => (reply.body = body) }
    await host.declared.route.handler({ method, url: host.declared.tab.path + search, headers: {} }, response)
    return reply
  }

  it("is behind the gateway's authentication, and read-only", async () => {
    const host = hostWith()
    expect(host.declared.route).toMatchObject({ auth: "gateway", path: host.declared.tab.path })
    expect((await get(host, "", "POST")).status).toBe(405)
  })

  it("shows a query as text, and where a key is but not the key", async () => {
    const host = hostWith()
    await host.search("searchlayer", { query: '"><img src=x>' })
    const { body } = await get(host)
    expect(body).toContain("&#34;&#62;&#60;img src=x&#62;")
    expect(body).toContain("backends.deepseek.apiKey")
    expect(body).not.toMatch(/<img|sk-deepseek-key/)
  })

  it("offers Keenable in the reader's language once the allowances are spent", async () => {
    for (const vendor of ["exa", "parallel", "tavily"]) upstream.on(vendor, status(429, "", { "retry-after": "3600" }))
    const host = hostWith({ backends: {} })
    await host.search("searchlayer", { query: "q" })
    const { body } = await get(host, "?lang=zh")
    expect(body).toMatch(/还可以免密钥使用 Keenable。Keenable 会无限期保留.*backends\.keenable\.enabled 设为 true/)
    expect(body).not.toContain("Keenable keeps")
  })

  it("filters and pages the audit", async () => {
    const host = hostWith()
    await host.search("searchlayer", { query: "the oldest", freshness: "never" })
    for (let call = 0; call < 20; call++) await host.search("searchlayer", { query: "a newer query" })
    const shown = async (search) => [...new Set((await get(host, search)).body.match(/the oldest|a newer query/g))]
    for (const search of ["", "?page=x"]) expect(await shown(search)).toEqual(["a newer query"])
    for (const search of ["?page=2", "?shown=failed"]) expect(await shown(search)).toEqual(["the oldest"])
  })

  it("says what to fix when the settings are wrong", async () => {
    expect(await get(hostWith({ cuont: 1 }))).toEqual({ status: 200, body: expect.stringContaining("Did you mean") })
  })
})

describe("the manifest", () => {
  it.each(Object.keys(manifestFiles))("%s is as generated", (path) => {
    expect(readFileSync(path, "utf8")).toBe(manifestFiles[path])
  })

  it("has nothing by which the host could refuse a config, or fill one in", () => {
    const { type, properties, ...more } = manifest.configSchema
    expect([type, more]).toEqual(["object", {}])
    const anything = { type: ["null", "string", "number", "boolean", "array", "object"] }
    for (const field of Object.values(properties)) expect(field).toEqual({ anyOf: [expect.anything(), anything] })
    expect(JSON.stringify(properties)).not.toMatch(/"(?:default|\$ref)"/)
  })

  it("keeps every variable that moves or holds a key out of a working directory's .env", () => {
    expect(manifest.setup.providers[0].envVars).toEqual(
      expect.arrayContaining(["PARALLEL_API_KEY", "DEEPSEEK_BASE_URL", "DEEPSEEK_API_BASE", "FIRECRAWL_API_URL"]),
    )
  })

  it("draws no key, endpoint or price for direct", () => {
    const [{ properties, ...more }] = manifest.configSchema.properties.backends.anyOf[0].properties.direct.anyOf
    expect(Object.keys(properties)).toEqual([
      "enabled",
      "timeoutSeconds",
      "ratePerSecond",
      "privateHosts",
      "trustProxy",
    ])
    expect(more).toEqual({ type: "object" })
  })

  it("puts each setting in one group, and masks every key and the store", () => {
    const grouped = manifest.configGroups.flatMap(({ properties }) => properties)
    expect(grouped.toSorted()).toEqual(Object.keys(manifest.configSchema.properties).toSorted())
    const secret = Object.entries(manifest.uiHints).filter(([path]) => /apiKey$|^store$/i.test(path))
    expect(secret.length).toBeGreaterThan(12)
    for (const [, hint] of secret) expect(hint).toMatchObject({ sensitive: true })
  })
})

it("reads the variable that a key names, and takes another tool's name for count", async () => {
  vi.stubEnv("MINE", "sk-the-real-key")
  onTestFinished(() => void vi.unstubAllEnvs())
  const host = hostWith({ use: ["deepseek"], backends: { deepseek: { apiKey: "$MINE" } } })
  expect((await host.search("searchlayer", { query: "q", max_results: 2 })).results).toHaveLength(2)
  expect(upstream.requests().map(({ key }) => key)).toEqual(["sk-the-real-key"])
})
