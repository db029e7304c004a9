import { readFileSync } from "node:fs"
import { describe, expect, it } from "vitest"
import { asked, mountDsh, upstream } from "../support/fake-dsh.ts"
import { byOperation, hang, rows, sample, throttled } from "../support/upstream.ts"

const last = () => upstream.requests().at(-1)
const keys = { EXA_API_KEY: "exa-key", PARALLEL_API_KEY: "parallel-key", DEEPSEEK_API_KEY: "sk-deepseek" }

describe("dsh-web-search-opencode", () => {
  it("is pinned by the bundle, always available, and searches with no key", async () => {
    expect(readFileSync("cordis.patch.yml", "utf8")).toContain("searchProvider: searchlayer")
    const dsh = await mountDsh()
    expect(dsh.providers.get("searchlayer").available()).toBe(true)
    const { content, sources } = await dsh.search()
    expect(sources[0].snippet).toContain("found about effect")
    expect(content).not.toContain("found about effect")
    expect(last().key).toBeUndefined()
  })

  it.each(["exa", "parallel"])("provider: %s asks that one alone", async (provider) => {
    await (await mountDsh({ provider }, { env: { DEEPSEEK_API_KEY: "sk-deepseek" } })).search()
    expect(asked()).toEqual([provider])
  })

  it("provider: auto splits queries between the two, the same way each time", async () => {
    const dsh = await mountDsh({ provider: "auto", cacheTtlMinutes: 0 }, { env: keys })
    for (let n = 0; n < 80; n++) await dsh.search(`query ${n % 40}`)
    expect(asked().slice(0, 40)).toEqual(asked().slice(40))
    expect(new Set(asked())).toEqual(new Set(["exa", "parallel"]))
    expect(Math.abs(upstream.count("exa") - 40)).toBeLessThan(20)
  })

  it("OPENCODE_WEBSEARCH_PROVIDER chooses, unless the row does", async () => {
    const env = { OPENCODE_WEBSEARCH_PROVIDER: "parallel" }
    for (const config of [{}, { provider: "exa" }, { use: ["tavily"] }])
      await (await mountDsh(config, { env })).search()
    expect(asked()).toEqual(["parallel", "exa", "tavily"])
  })

  it.each(["exa", "wrong"])("a project's .env that sets it to %s is ignored", async (value) => {
    await (await mountDsh({}, { env: keys, project: { OPENCODE_WEBSEARCH_PROVIDER: value } })).search()
    expect(asked()).toEqual(["deepseek"])
  })

  it("neither that variable nor an old option takes queries away from the user's own server", async () => {
    const env = { OPENCODE_WEBSEARCH_PROVIDER: "exa" }
    const searxng = { baseUrl: upstream.baseUrl("searxng") }
    const { backends } = await (
      await mountDsh({ timeoutMs: 9000, exaApiKey: "", apiKey: "", backends: { searxng } }, { env })
    ).page("overview")
    expect(backends.filter(({ routes }) => routes.length > 0).map(({ id }) => id)).toEqual(["searxng"])
  })

  it.each(["exa", "parallel"])("%sApiKey beats the variable, and our own setting beats both", async (provider) => {
    const old = { provider, [`${provider}ApiKey`]: "old" }
    for (const config of [{ provider }, old, { ...old, backends: { [provider]: { apiKey: "own" } } }])
      await (await mountDsh(config, { env: keys })).search()
    expect(upstream.requests().map(({ key }) => key)).toEqual([`${provider}-key`, "old", "own"])
  })

  it("numResults is 8 unless set, and count beats it", async () => {
    for (const config of [{}, { numResults: 3 }, { numResults: 3, count: 4 }])
      await (await mountDsh({ provider: "exa", ...config })).search()
    expect(upstream.requests().map(({ count }) => count)).toEqual([8, 3, 4])
  })

  it.each([
    [{ searchType: "fast" }, "web_search_advanced_exa", { type: "fast" }],
    [{ searchType: "deep" }, "web_search_advanced_exa", {}],
    [{ livecrawl: "preferred" }, "web_search_advanced_exa", { maxAgeHours: 0 }],
    [{ livecrawl: "fallback", searchType: "auto" }, "web_search_advanced_exa", {}],
  ])("%j is sent as what Exa has today", async (config, tool, args) => {
    await (await mountDsh({ provider: "exa", ...config })).search()
    expect(last()).toMatchObject({ tool, args })
  })

  it("contextMaxCharacters bounds each result's text, and keeps the answer", async () => {
    const text = `${"Some filler about nothing. ".repeat(60)}The quokka lives on Rottnest.`
    upstream.on("exa", rows([{ url: "https://a.example/", text }]))
    const { sources } = await (await mountDsh({ provider: "exa", contextMaxCharacters: 120 })).search("quokka")
    expect(sources[0].snippet.length).toBeLessThanOrEqual(120)
    expect(sources[0].snippet).toContain("Rottnest")
  })

  it("timeoutMs ends one request", async () => {
    upstream.on("exa", hang())
    await expect((await mountDsh({ provider: "exa", timeoutMs: 60 }, { env: keys })).search()).rejects.toThrow(
      "exa timed out",
    )
  })
})

describe("@zx06/tavily", () => {
  const env = { TAVILY_API_KEY: "tvly-dev-planted123" }
  const url = "https://docs.example.com/"

  it.each([
    [{}, {}, true],
    [{ allowKeyless: false }, {}, false],
    [{ backends: { tavily: { allowKeyless: false } } }, {}, false],
    [{ allowKeyless: false }, env, true],
    [{ allowKeyless: false, apiKey: "literal" }, {}, true],
  ])("with %j and %j the provider's availability is %s", async (config, env, isAvailable) => {
    expect((await mountDsh(config, { env })).providers.get("tavily").available()).toBe(isAvailable)
  })

  it("the provider never reaches another vendor", async () => {
    upstream.on("tavily", sample("tavily/432-plan-limit"))
    const dsh = await mountDsh({ merge: true }, { env: { ...keys, ...env } })
    await expect(dsh.search("q", "tavily")).rejects.toThrow("no credit")
    expect(new Set(asked())).toEqual(new Set(["tavily"]))
  })

  it("takes the key from the credential that apiKeyEnv names, then from apiKey; our own setting beats both", async () => {
    const config = { apiKeyEnv: "MY_KEY", apiKey: "literal" }
    await (await mountDsh(config, { stored: { MY_KEY: "stored" } })).search("q", "tavily")
    await (await mountDsh(config, { env })).search("q", "tavily")
    await (await mountDsh({ apiKey: "literal" }, { env })).search()
    const own = { ...config, backends: { tavily: { apiKey: "own" } } }
    await (await mountDsh(own, { stored: { MY_KEY: "stored" } })).search()
    expect(upstream.requests().map(({ key }) => key)).toEqual(["stored", "literal", env.TAVILY_API_KEY, "own"])
  })

  it.each([
    [{}, { max_results: 5, search_depth: "advanced" }],
    [
      { defaultMaxResults: 2, defaultSearchDepth: "fast" },
      { max_results: 2, search_depth: "fast" },
    ],
  ])("with %j the old names send %j, and searchlayer keeps its own defaults", async (config, body) => {
    const dsh = await mountDsh(config, { env })
    await dsh.search("a", "tavily")
    await dsh.tool("tavily_search", { query: "b" })
    await dsh.search("c")
    const [provider, tool, ours] = upstream.requests().map((request) => request.body)
    expect([provider, tool]).toMatchObject([body, body])
    expect([ours.max_results, ours.search_depth]).toEqual([8, undefined])
  })

  it.each([
    ["search", { query: "q" }, { include_answer: true }],
    ["extract", { urls: [url] }, { extract_depth: "advanced" }],
    ["crawl", { url }, { extract_depth: "advanced", limit: 10, max_depth: 2, allow_external: false }],
    ["map", { url }, { limit: 50, allow_external: false }],
  ])("tavily_%s fills in the old defaults, and its description gives them", async (name, args, filled) => {
    const dsh = await mountDsh({}, { env })
    await dsh.tool(`tavily_${name}`, { ...args, limit: null })
    expect(last().body).toMatchObject(filled)
    const { properties } = dsh.tools.get(`tavily_${name}`).parameters
    for (const [argument, value] of Object.entries(filled))
      expect(properties[argument].description).toMatch(new RegExp(`^[^()]*\\(default: ${value}\\)$`))
  })

  it("our own searchDepth beats defaultSearchDepth", async () => {
    const dsh = await mountDsh({ defaultSearchDepth: "advanced", backends: { tavily: { searchDepth: "basic" } } })
    await dsh.tool("tavily_search", { query: "q" })
    expect(last().body.search_depth).toBe("basic")
  })

  it("requestTimeoutMs ends a call", async () => {
    upstream.on("tavily", hang())
    const dsh = await mountDsh({ requestTimeoutMs: 60, allowKeyless: false }, { env })
    await expect(dsh.search("q", "tavily")).rejects.toThrow("timed out")
    await expect(dsh.tool("tavily_map", { url })).rejects.toThrow("timed out")
  })

  it("tavily_search takes the old arguments, however sloppily sent, with no key", async () => {
    const choices = { topic: "news", search_depth: "basic", time_range: "year", include_raw_content: true }
    const sloppy = { max_results: "2", include_answer: "true", include_domains: "a.com", exclude_domains: ["b.a.com"] }
    upstream.on("tavily", rows([{ url: "https://a.com/1", title: "One", text: "Some text." }]))
    const text = await (
      await mountDsh({ provider: "exa" })
    ).tool("tavily_search", { query: "q", ...choices, ...sloppy })
    expect(last().body).toMatchObject({
      ...choices,
      ...sloppy,
      max_results: 2,
      include_answer: true,
      include_domains: ["a.com"],
    })
    expect(text).toContain("> Tavily's answer to q\n[1] https://a.com/1 (score 0.90) One\n> Some text.")
  })

  it("tavily_extract takes the old arguments, with no key", async () => {
    const args = { urls: [url], extract_depth: "advanced", include_images: true }
    expect(await (await mountDsh()).tool("tavily_extract", args)).toContain(`tavily read at ${url}`)
    expect(last().body).toMatchObject(args)
  })

  it.each(["crawl", "map"])("tavily_%s takes the old arguments", async (operation) => {
    const args = { url, instructions: "text", max_depth: 2, max_breadth: 3, limit: 4, allow_external: false }
    expect(await (await mountDsh({}, { env })).tool(`tavily_${operation}`, args)).toContain(`${url}page-4`)
    expect(last()).toMatchObject({ operation, body: args })
  })

  it("tavily_research hands back its id when researchTimeoutMs passes, and request_id looks once", async () => {
    const dsh = await mountDsh({ researchTimeoutMs: 450 }, { env })
    const [, request_id] = /request_id "(.+)"/.exec(await dsh.tool("tavily_research", { input: "Why?" }))
    upstream.on("tavily", byOperation({ "research-status": sample("tavily/research-completed") }))
    expect(await dsh.tool("tavily_research", { request_id })).toContain("is complete")
    expect(upstream.requests().map(({ operation }) => operation)).toEqual(["research", "research-status"])
  })

  it.each(["crawl", "map", "research"])("without a key tavily_%s says so itself", async (name) => {
    await expect((await mountDsh()).tool(`tavily_${name}`, { url, input: "q" })).rejects.toThrow("TAVILY_API_KEY")
    expect(asked()).toEqual([])
  })

  it("a keyless limit says how long to wait and how to add a key", async () => {
    upstream.on("tavily", throttled())
    await expect((await mountDsh()).tool("tavily_search", { query: "q" })).rejects.toThrow(
      /rate-limited for \d+ .*TAVILY_API_KEY/,
    )
  })

  it.each(["search", "extract"])("with keyless off and no key tavily_%s fails clearly", async (name) => {
    const dsh = await mountDsh({ allowKeyless: false })
    await expect(dsh.tool(`tavily_${name}`, { query: "q", urls: [url] })).rejects.toThrow("has no API key")
    expect(asked()).toEqual([])
  })

  it("while its names are taken we skip them, and say so once to the model and on the page", async () => {
    const taken = ["tavily", "tavily_search"]
    const dsh = await mountDsh({}, { taken })
    expect(dsh.tools.get("tavily_search")).toBe("theirs")
    expect((await dsh.search("a")).content).toContain("Another plugin has the names tavily, tavily_search")
    expect((await dsh.search("b")).content).not.toContain("Another plugin")
    expect((await dsh.page("overview")).taken).toEqual(taken)
  })

  it("audits each call with its credits, and masks a key in the target", async () => {
    const dsh = await mountDsh({}, { env })
    await dsh.tool("tavily_search", { query: "is tvly-other456789 valid" })
    expect(dsh.audit()).toMatchObject([{ tool: "tavily_search", target: "is *** valid", credits: 2 }])
  })
})
