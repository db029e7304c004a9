// The packed tarball in real OpenClaw: one install and one gateway, reconfigured for each case.
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest"
import { launchBrowser, openPage } from "../support/browser.ts"
import { createOpenClaw, type Gateway, withSettings } from "../support/openclaw.ts"
import { tarball } from "../support/pack.ts"
import { succeeded } from "../support/process.ts"
import { echoKey, hang, rows, sample, startUpstream, status, type Vendor } from "../support/upstream.ts"

const upstream = await startUpstream()
const host = await createOpenClaw()
let gateway: Gateway

const at = (vendor: Vendor, apiKey?: unknown) => ({ [vendor]: { baseUrl: upstream.baseUrl(vendor), apiKey } })

// Each case has keys of its own, so that a cooldown earned in one does not reach the next.
const keyed = (name: string, settings = {}) =>
  withSettings({ backends: { ...at("deepseek", `sk-${name}`), ...at("tavily", `tvly-${name}`) }, ...settings })

const env = {
  FROM_VARIABLE: "sk-from-variable",
  DEEPSEEK_API_KEY: "sk-relay",
  DEEPSEEK_BASE_URL: "https://relay.example",
}
const search = async (query: string, args = {}) => (await gateway.invoke("web_search", { query, ...args })).details
const keysSent = () => upstream.requests().map(({ key }) => key)

const wrong = withSettings({
  cuont: 3,
  merge: [],
  budget: 5,
  use: ["bing"],
  audit: "everything",
  tavilyApiKey: 7,
  backends: { exa: true, deepseek: { apiKey: 7 } },
})

beforeAll(async () => {
  await host.install(await tarball())
  // The gateway has to start on wrong settings too.
  host.configure(wrong)
  gateway = await host.startGateway({ env })
})
beforeEach(() => upstream.reset())
afterAll(() => Promise.all([host.close(), upstream.close()]))

describe("the install", () => {
  it("is loaded, with both providers and no fetch provider", async () => {
    const { stdout } = await succeeded(host.cli(["plugins", "inspect", "deepseek-search", "--runtime", "--json"]))
    expect(JSON.parse(stdout)).toMatchObject({
      plugin: {
        name: "searchlayer web search",
        status: "loaded",
        webSearchProviderIds: ["searchlayer", "deepseek-search"],
        webFetchProviderIds: [],
      },
      diagnostics: [],
    })
  })

  it("has no critical finding in the host's deep security audit", async () => {
    const { findings } = JSON.parse((await host.cli(["security", "audit", "--deep", "--json"])).stdout)
    expect(findings.length).toBeGreaterThan(0)
    expect(findings.filter(({ severity }) => severity === "critical")).toEqual([])
  })
})

describe("the gateway", () => {
  it("fails over from a spent backend, and logs why", async () => {
    await gateway.reconfigure(keyed("failover"))
    upstream.on("deepseek", sample("deepseek/402-no-balance"))
    upstream.on("tavily", rows([{ url: "https://example.com/untitled", title: null, text: "High tide is at noon." }]))
    expect(await search("tides")).toMatchObject({
      kind: "results",
      provider: "searchlayer",
      results: [{ url: "https://example.com/untitled", snippet: expect.stringContaining("High tide is at noon.") }],
    })
    await gateway.until(() => gateway.output().includes("deepseek has no credit left"), 10_000)
  })

  it("closes the upstream socket when the caller leaves", async () => {
    await gateway.reconfigure(keyed("cancel", { timeoutSeconds: 3600, hedge: false, use: ["deepseek"] }))
    upstream.on("deepseek", hang())
    const stop = new AbortController()
    const pending = gateway.invoke("web_search", { query: "never answered" }, stop.signal)
    const request = await upstream.requested("deepseek")
    stop.abort()
    await expect(pending).rejects.toThrow()
    await request.closed
  }, 60_000)

  it("repeats nowhere a key that a vendor echoes", async () => {
    await gateway.reconfigure(keyed("echoed-secret", { allowKeyless: false }))
    for (const vendor of ["deepseek", "tavily"] as const) upstream.on(vendor, echoKey())
    const { text } = await gateway.invoke("web_search", { query: "echo" })
    expect(text).toContain("Replace the key in backends.deepseek.apiKey")
    const folder = join(host.stateDir, "searchlayer")
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
    expect([text, gateway.output(), ...kept].join()).not.toContain("echoed-secret")
  })

  // A request to DeepSeek's own address would end as `unreachable`, since there is no network here.
  it.each([{}, { webSearch: { apiKey: "" } }])("never sends a relay's key to DeepSeek, given %j", async (settings) => {
    await gateway.reconfigure(withSettings(settings, "deepseek-search"))
    expect(await search("relay")).toMatchObject({
      message: expect.stringMatching(/missing_deepseek_api_key.*DEEPSEEK_BASE_URL names another host/),
    })
  })

  it("nor does infer, where the host fills a blank key by itself", async () => {
    await gateway.reconfigure(withSettings({ use: ["deepseek"], webSearch: { apiKey: "" } }, "deepseek-search"))
    for (const provider of ["deepseek-search", "searchlayer"]) {
      const args = ["infer", "web", "search", "--provider", provider, "--query", "relay", "--json"]
      const { stdout, stderr } = await host.cli(args, { env })
      expect(stdout + stderr).toContain("DEEPSEEK_BASE_URL names another host")
    }
  })

  it("keeps the one relevant sentence of a 600 KB result among eight, within the budget", async () => {
    await gateway.reconfigure(keyed("large", { use: ["tavily"], maxTokens: 400 }))
    const filler = (count: number, from: number) =>
      Array.from({ length: count }, (_, index) => `KeyValueStore ${from + index} holds boxes of plain paper.`).join(" ")
    const needle = "The Quillon lighthouse was first lit in 1874."
    const text = (rank: number) =>
      rank === 4 ? `${filler(8_000, 0)} ${needle} ${filler(8_000, 8_000)}` : filler(20, rank)
    expect(text(4).length).toBeGreaterThan(600_000)
    upstream.on(
      "tavily",
      rows([1, 2, 3, 4, 5, 6, 7, 8].map((n) => ({ url: `https://example.com/${n}`, text: text(n) }))),
    )
    const { results } = await search("When was the Quillon lighthouse first lit?")
    expect(results).toHaveLength(8)
    expect(results[3].snippet).toContain(needle)
    expect(results.map(({ snippet = "" }) => snippet.replace(/<<<.*|Source: .*/g, "")).join("").length).toBeLessThan(
      2_400,
    )
  })
})

describe("wrong settings", () => {
  it("stop neither the gateway nor a command, and the call says what to fix", async () => {
    await gateway.reconfigure(keyed("right"))
    await gateway.reconfigure(wrong)
    expect(await search("q")).toMatchObject({
      kind: "error",
      message: expect.stringContaining('Did you mean "count"?'),
    })
    const { status, stderr } = await host.cli(["searchlayer", "doctor"])
    expect([status, stderr]).toEqual([2, expect.stringContaining("Fix the searchlayer settings")])
  })
})

describe("SecretRefs", () => {
  beforeAll(async () => {
    const file = join(host.home, "key.txt")
    writeFileSync(file, "tvly-from-file\n", { mode: 0o600 })
    const command = join(host.home, "vault.sh")
    writeFileSync(command, "#!/bin/sh\ncat >/dev/null\necho from-exec\n", { mode: 0o700 })
    const providers = {
      file: { source: "file", path: file, mode: "singleValue" },
      vault: { source: "exec", command, jsonOnly: false },
    }
    await gateway.reconfigure({
      secrets: { providers },
      ...withSettings({
        use: ["deepseek", "tavily", "exa"],
        allowKeyless: false,
        hedge: false,
        webSearch: at("deepseek", { source: "env", provider: "default", id: "FROM_VARIABLE" }).deepseek,
        backends: {
          ...at("tavily", [{ source: "file", provider: "file", id: "value" }]),
          ...at("exa", { source: "exec", provider: "vault", id: "value" }),
        },
      }),
    })
  })
  beforeEach(() => {
    for (const vendor of ["deepseek", "tavily"] as const) upstream.on(vendor, status(400))
  })
  const keys = ["sk-from-variable", "tvly-from-file", "from-exec"]

  it("resolve in the gateway", async () => {
    expect(await search("references in the gateway")).toMatchObject({ kind: "results" })
    expect(keysSent()).toEqual(keys)
  })

  it("resolve in infer", async () => {
    const args = ["infer", "web", "search", "--provider", "searchlayer", "--query", "references in infer", "--json"]
    const { stdout } = await succeeded(host.cli(args, { env }))
    expect(JSON.parse(stdout).outputs[0].result.results[0].backends).toEqual(["exa"])
    expect(keysSent()).toEqual(keys)
  })

  it("resolve in doctor --live, which takes no key from the working directory's .env", async () => {
    upstream.reset()
    writeFileSync(join(host.home, ".env"), "PARALLEL_API_KEY=planted\nBOCHA_API_KEY=planted\nSERPER_API_KEY=planted\n")
    const { stdout } = await succeeded(host.cli(["searchlayer", "doctor", "--live", "--json"], { env }))
    expect(keysSent().toSorted()).toEqual(keys.toSorted())
    const withKeys = JSON.parse(stdout).backends.filter(({ keySources }) => keySources.length > 0)
    expect(withKeys.map(({ id }) => id)).toEqual(["deepseek", "tavily", "exa"])
  })
})

describe("a model", () => {
  it("gets every row and a whole report from behind tool_call", async () => {
    const settings = keyed("turn", { maxTokens: 50_000 })
    await gateway.reconfigure({ ...settings, tools: { ...settings.tools, toolSearch: null } })
    const lines = (count: number, name: string) =>
      Array.from({ length: count }, (_, index) => `${name} makes "point" ${index} on tides.`).join("\n")
    const pages = Array.from({ length: 10 }, (_, n) => ({
      url: `https://example.com/${n}`,
      title: `Page ${n}`,
      text: lines(200, `Page ${n}`),
    }))
    upstream.on("deepseek", rows(pages))
    upstream.on("tavily", status(200, { request_id: "task-1", status: "completed", content: lines(600, "The report") }))

    const call = (id: string, args: object) => ({ name: "tool_call", args: { id, args } })
    const { results } = await gateway.turn([
      call("web_search", { query: "tides", count: 10, need_content: true }),
      call("tavily_research", { request_id: "task-1" }),
      call("tavily_research", { request_id: "task-1", part: 2 }),
      call("searchlayer_read", { url: "http://localhost/" }),
    ])
    const [found, first, second, refused] = results.map(({ text }) => text)
    // What follows the last row is the host's copy of them all, which it may cut.
    expect(found).toMatch(/Page 9 makes.*externalContent/s)
    expect(found!.split("externalContent")[0]!.length).toBeGreaterThan(14_000)
    expect(first).toContain("Part 1 of 2")
    expect(`${first}${second}`.match(/The report makes/g)).toHaveLength(600)
    expect(refused).toContain("Send a public URL")
  })
})

describe("the Control UI", () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>
  beforeAll(async () => {
    await gateway.reconfigure(keyed("hidden-secret"))
    browser = await launchBrowser()
  })
  afterAll(() => browser.close())

  const settings = () => host.config().plugins.entries["deepseek-search"].config
  const saved = (check) => gateway.until(() => check(settings()), 60_000)

  async function openForm() {
    const opened = await openPage(browser, gateway.pageUrl("/settings/plugins/deepseek-search?view=settings"))
    await opened.page.getByRole("heading", { name: "Spending and state" }).waitFor()
    onTestFinished(() => opened.page.close())
    return { ...opened, row: (name: string) => opened.page.locator(`[data-setting="${name}"]`) }
  }

  it("lists the plugin by its name", async () => {
    const { page } = await openPage(browser, gateway.pageUrl("/settings/plugins"))
    onTestFinished(() => page.close())
    await page.getByText("searchlayer web search").first().waitFor()
  })

  it("draws the settings as a grouped form that masks keys, and a change reaches the next search", async () => {
    const { page, errors, row } = await openForm()
    await row("backends").getByText("DeepSeek", { exact: true }).click()
    await page.getByLabel("API key").first().waitFor({ state: "attached" })
    const typed = await page.locator("input").evaluateAll((inputs) => inputs.map(({ value }) => value))
    expect(typed).toContain(upstream.baseUrl("deepseek"))
    expect([...typed, await page.content()].join().match(/.{0,80}(?:hidden-secret|Unsupported ).{0,80}/g)).toBeNull()

    const count = row("count").getByRole("spinbutton")
    await count.fill("2")
    await count.blur()
    let tries = 0
    await gateway.until(async () => (await search(`form ${tries++}`))?.count === 2, 60_000)
    expect(settings().backends.deepseek.apiKey).toBe("sk-hidden-secret")
    expect(errors).toEqual([])
  })

  it("saves, replaces and removes one key, and keeps the others", async () => {
    const { page, row } = await openForm()
    const field = row("braveApiKey").locator("input")
    expect((await field.boundingBox()).width).toBeGreaterThan(180)
    for (const key of ["brave-first", "brave-second"]) {
      await field.fill(key)
      await field.blur()
      await saved(({ braveApiKey }) => braveApiKey === key)
      await page.reload()
      await row("braveApiKey").hover()
      expect(await field.inputValue()).toBe("")
      await row("braveApiKey").locator(".plugin-editor__menu button").first().click()
      await row("braveApiKey").locator('wa-dropdown-item[value="reset"]').click()
      await saved(({ braveApiKey }) => braveApiKey === undefined)
    }

    const tavily = row("backends").locator("details", { has: page.getByText("Tavily", { exact: true }) })
    await tavily.locator("summary").click()
    await tavily.getByRole("button", { name: "Remove entry" }).click()
    await saved(({ backends }) => backends.tavily.apiKey === undefined)
    expect(settings().backends).toEqual({
      ...at("deepseek", "sk-hidden-secret"),
      tavily: { baseUrl: upstream.baseUrl("tavily") },
    })
  })

  it("offers the backends to use as choices, and searches go on at each step", async () => {
    const { row } = await openForm()
    let tries = 0
    const answersFrom = (vendor: string) =>
      gateway.until(async () => (await search(`use ${tries++}`))?.results?.[0].url.includes(vendor), 60_000)

    await row("use").getByRole("button", { name: "Add" }).click()
    await saved(({ use }) => use?.[0] === "")
    await answersFrom("deepseek")
    await row("use").getByRole("combobox").selectOption({ label: "tavily" })
    await answersFrom("tavily")
    await row("use").getByRole("button", { name: "Remove item" }).click()
    await saved(({ use }) => use?.length === 0)
    await answersFrom("deepseek")
  })
})

describe("openclaw searchlayer", () => {
  it("audit and usage read what the gateway recorded", async () => {
    await search("seen from a command")
    const audit = await succeeded(host.cli(["searchlayer", "audit", "--limit", "1", "--json"]))
    expect(JSON.parse(audit.stdout).lines).toMatchObject([{ target: "seen from a command" }])
    expect((await succeeded(host.cli(["searchlayer", "usage"]))).stdout).toMatch(/deepseek.*█/)
  })
})
