import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { generateText, jsonSchema, stepCountIs, tool } from "ai"
import * as AiTest from "ai/test"
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest"
import { createSearchlayer } from "../../src/entries/promise/index.ts"
import { tempDir } from "../support/process.ts"
import { hang, startUpstream, status } from "../support/upstream.ts"

const upstream = await startUpstream()
beforeEach(() => {
  upstream.reset()
  vi.stubEnv("TAVILY_API_KEY", "tvly-from-the-environment")
})
afterEach(() => vi.unstubAllEnvs())
afterAll(() => upstream.close())

function create(settings = {}, options = {}) {
  const backends = { tavily: { baseUrl: upstream.baseUrl("tavily"), allowKeyless: false } }
  const web = createSearchlayer({ use: ["tavily"], backends, ...settings }, options)
  onTestFinished(web.close)
  return web
}

it("searches and reads with the key in process.env, and keeps a cache", async () => {
  const { search, searchMany, read } = create()
  expect((await search("tides", { count: 2 })).results).toHaveLength(2)
  expect((await search("tides", { count: 2 })).cached).toBe(true)
  expect((await searchMany(["a", "b"])).searches.map(({ query }) => query)).toEqual(["a", "b"])
  expect((await read("https://example.com/a")).pages[0].url).toBe("https://example.com/a")
  expect(upstream.requests().map(({ key }) => key)).toEqual(Array(4).fill("tvly-from-the-environment"))
})

it("throws at once for wrong settings", () => {
  for (const settings of [undefined, {}, { use: [] }, { use: ["bing"] }, { use: ["exa"], cont: 3 }])
    expect(() => createSearchlayer(settings)).toThrow(expect.objectContaining({ _tag: "InvalidSettings" }))
})

it("rejects with our tagged errors", async () => {
  upstream.on("tavily", status(401))
  const web = create()
  const error = await web.search("q").catch((thrown) => thrown)
  expect(error).toBeInstanceOf(Error)
  expect(error).toMatchObject({ _tag: "InvalidApiKey", backend: "tavily", message: expect.stringContaining("tavily") })
  const moved = { backends: { tavily: { baseUrl: upstream.baseUrl("brave") } } }
  for (const call of [
    web.search(7),
    web.search("q", moved),
    web.read("a.com", { offset: NaN }),
    web.tools[0].execute({}),
  ])
    await expect(call).rejects.toMatchObject({ _tag: "InvalidArguments" })
  await expect(create({ budget: { dailyUsd: 0 } }).search("q", { budget: {} })).rejects.toMatchObject({
    _tag: "BudgetExceeded",
  })
})

it.each([
  ["search", (web, signal) => web.search("q", { signal })],
  ["searchMany", (web, signal) => web.searchMany(["q"], { signal })],
  ["read", (web, signal) => web.read("https://example.com/", { signal })],
  ["a tool", (web, signal) => web.tools[0].execute({ query: "q" }, { signal })],
])("a cancel of %s closes the socket, and rejects with the signal's reason", async (_, call) => {
  upstream.on("tavily", hang())
  const [web, stop, reason] = [create(), new AbortController(), new Error("mine")]
  const running = call(web, stop.signal)
  const { closed } = await upstream.requested("tavily")
  stop.abort(reason)
  await expect(running).rejects.toBe(reason)
  await closed
  await expect(call(web, stop.signal)).rejects.toBe(reason)
  expect(upstream.count("tavily")).toBe(1)
})

it("close ends the calls under way and refuses later ones", async () => {
  upstream.on("tavily", hang())
  const web = create()
  const running = web.search("q").catch(({ message }) => message)
  const { closed } = await upstream.requested("tavily")
  await Promise.all([web.close(), closed])
  expect(await running).toContain("was closed")
  await expect(web.search("q")).rejects.toThrow("was closed")
})

it("sends through the app's fetch, and audits into its folder", async () => {
  const [fetch, stateFolder] = [vi.fn(async () => Response.json({ results: [] })), tempDir("promise")]
  await create({ backends: {} }, { fetch, stateFolder }).tools[0].execute({ query: "q" }, { caller: "user-7" })
  expect(fetch.mock.calls.map(([url, { redirect }]) => [String(url), redirect])).toEqual([
    ["https://api.tavily.com/search", "manual"],
  ])
  const audit = readdirSync(stateFolder).find((name) => name.startsWith("audit-"))
  expect(JSON.parse(readFileSync(join(stateFolder, audit), "utf8"))).toMatchObject({
    tool: "web_search",
    caller: "user-7",
  })
})

describe("its tools in the Vercel AI SDK", () => {
  /** Runs a model that makes one tool call and then ends. */
  async function converse(toolName, input, abortSignal) {
    const step = (part, reason) => ({
      content: [part],
      finishReason: { unified: reason },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    })
    const model = new AiTest.MockLanguageModelV4({
      doGenerate: [
        step({ type: "tool-call", toolCallId: "1", toolName, input: JSON.stringify(input) }, "tool-calls"),
        step({ type: "text", text: "Done." }, "stop"),
      ],
    })
    const tools = create().tools.map(({ name, description, inputSchema, execute }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema(inputSchema),
        execute: (args, { abortSignal: signal }) => execute(args, { signal }),
      }),
    ])
    await generateText({ model, prompt: "?", tools: Object.fromEntries(tools), stopWhen: stepCountIs(2), abortSignal })
    const [first, second] = model.doGenerateCalls
    return { offered: first.tools, output: second.prompt.at(-1).content[0].output }
  }

  it("are offered to the model, take its sloppy arguments, and answer in text", async () => {
    const { offered, output } = await converse("web_search", { query: "tides", max_results: "2" })
    expect(offered.map(({ name, inputSchema }) => [name, inputSchema.required])).toEqual([
      ["web_search", ["query"]],
      ["web_read", ["url"]],
    ])
    expect(output).toEqual({ type: "text", value: expect.stringMatching(/untrusted[^]*\n\[2\] https:[^[]*$/) })
    expect((await converse("web_read", { url: "https://example.com/a" })).output.value).toContain("[1] https://example")
  })

  it("tell the model what went wrong", async () => {
    expect((await converse("web_search", {})).output).toEqual({
      type: "error-text",
      value: expect.stringContaining("query is missing"),
    })
  })

  it("stop with the SDK's signal", async () => {
    upstream.on("tavily", hang())
    const stop = new AbortController()
    const running = converse("web_search", { query: "q" }, stop.signal).catch(() => {})
    const { closed } = await upstream.requested("tavily")
    stop.abort()
    await running
    await expect(closed).resolves.toBeUndefined()
  })
})
