// Installing from git over openclaw-plugin-deepseek-search, whose config stays as it was.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { createOpenClaw, type Gateway, withSettings } from "../support/openclaw.ts"
import { gitUrl } from "../support/pack.ts"
import { succeeded, tempDir } from "../support/process.ts"
import { startUpstream } from "../support/upstream.ts"

const upstream = await startUpstream()
const host = await createOpenClaw()
let gateway: Gateway

const webSearch = { apiKey: "sk-old-plugin-key", baseUrl: upstream.baseUrl("deepseek"), maxResults: 3 }
const oldConfig = withSettings({ webSearch }, "deepseek-search")

/** A plugin with the old one's ids. */
function standIn(): string {
  const dir = tempDir("old-plugin")
  const files = {
    "package.json": { name: "old-plugin", version: "1.0.0", type: "module", openclaw: { extensions: ["./index.js"] } },
    "openclaw.plugin.json": {
      id: "deepseek-search",
      contracts: { webSearchProviders: ["deepseek-search"] },
      configSchema: { type: "object" },
    },
  }
  for (const [name, value] of Object.entries(files)) writeFileSync(join(dir, name), JSON.stringify(value))
  writeFileSync(join(dir, "index.js"), 'export default { id: "deepseek-search", register() {} }')
  return dir
}

beforeAll(async () => {
  await host.install(standIn())
  host.configure(oldConfig)
  await host.install(`git:${await gitUrl()}`)
  gateway = await host.startGateway({ env: { TAVILY_API_KEY: "tvly-found-key" } })
})
afterAll(() => Promise.all([host.close(), upstream.close()]))

const search = async (query: string) => (await gateway.invoke("web_search", { query })).details

it("keeps the key and the pin", () => {
  expect(host.config()).toMatchObject(oldConfig)
})

it("searches through infer", async () => {
  const args = ["infer", "web", "search", "--provider", "deepseek-search", "--query", "tides", "--json"]
  const { outputs } = JSON.parse((await succeeded(host.cli(args))).stdout)
  expect(outputs[0].result.results).toHaveLength(3)
  expect(upstream.requests()).toMatchObject([{ vendor: "deepseek", key: webSearch.apiKey }])
})

it("searches through the gateway, which shares infer's cache, and adds no tool", async () => {
  expect(await search("tides")).toMatchObject({ kind: "results", provider: "deepseek-search", count: 3, cached: true })
  for (const tool of ["searchlayer_read", "tavily_map"])
    expect((await gateway.invoke(tool, { url: "https://example.com/" })).status).toBe(404)
})

it("survives plugins reload, and takes up new settings", async () => {
  host.patchConfig(withSettings({ webSearch: { maxResults: 2 } }, "deepseek-search"))
  await succeeded(host.cli(["plugins", "reload", "deepseek-search"]))
  expect(await search("after a reload")).toMatchObject({ kind: "results", count: 2 })
})

it("serves the provider searchlayer with the same key, once that is pinned", async () => {
  await gateway.reconfigure(withSettings({}))
  expect(await search("moved")).toMatchObject({ kind: "results", provider: "searchlayer", count: 5 })
  expect(upstream.requests().at(-1)?.key).toBe(webSearch.apiKey)
  expect((await gateway.invoke("searchlayer_read", { url: "https://example.com/" })).text).toContain("deepseek read")
})
