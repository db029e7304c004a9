import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Browser, Page } from "playwright-core"
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest"
import { launchBrowser } from "../support/browser.ts"
import { createDsh, type Dsh, type DshWeb, openSettings } from "../support/dsh.ts"
import { tarball } from "../support/pack.ts"
import { byKey, echoKey, rows, sample, startUpstream, type Upstream } from "../support/upstream.ts"

let dsh: Dsh
let web: DshWeb
let upstream: Upstream
let browser: Browser
let page: Page
let errors: readonly Error[]
let backends: object
let received: Promise<string>[]

const post = (body, headers = {}) =>
  fetch(new URL("/api/searchlayer.call", web.url), {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  })

beforeAll(async () => {
  ;[upstream, dsh, browser] = await Promise.all([startUpstream(), createDsh(), launchBrowser()])
  await dsh.add("web", await tarball())
  const vendors = ["deepseek", "brave", "exa", "tavily"] as const
  backends = Object.fromEntries(vendors.map((vendor) => [vendor, { baseUrl: upstream.baseUrl(vendor) }]))
  dsh.configure({ searchlayer: { backends } })
  web = await dsh.startWeb({ env: { DEEPSEEK_API_KEY: "sk-planted-deepseek", BRAVE_API_KEY: "planted-brave" } })
})
beforeEach(async () => {
  upstream.reset()
  await post({ call: "reset" })
  ;({ page, errors } = await openSettings(browser, web))
  received = []
  page.on("response", (reply) => reply.url().includes("searchlayer") && received.push(reply.text().catch(() => "")))
})
afterEach(async () => {
  await page.close()
  expect((await Promise.all(received)).join()).not.toContain("planted")
  expect(errors).toEqual([])
})
afterAll(() => Promise.all([browser.close(), dsh.close(), upstream.close()]))

const tab = (name) => page.getByRole("tab", { name }).click()
const row = (name) => page.getByRole("group", { name, exact: true })
const shows = (text, within = page) => within.getByText(text).waitFor()
const credentials = () => readFileSync(join(dsh.home, ".credentials.yaml"), "utf8")
const agentSearch = async (query) =>
  (await web.turn([{ name: "web_search", args: { queries: [query] } }])).results[0].text

it("refuses a bad key, saves a good one, shows its quota, and removes it", async () => {
  upstream.on("tavily", byKey({ "tvly-planted-bad": echoKey() }))
  await row("Tavily").getByRole("button", { name: "Add key" }).click()
  const field = page.getByLabel("Tavily API key")
  expect(await field.getAttribute("type")).toBe("password")
  await field.fill("tvly-planted-bad")
  await field.press("Enter")
  await shows("Tavily refused this key")
  expect(await field.inputValue()).toBe("tvly-planted-bad")

  await field.fill("tvly-planted-good")
  await field.press("Enter")
  await shows("TAVILY_API_KEY in DSH's credentials")
  await shows("Tavily accepted the key")
  expect(credentials()).toContain("tvly-planted-good")
  await tab("Usage")
  await shows("412 of 1,000 credits used")

  await tab("Backends")
  for (const next of ["Press Remove again", "The key is removed"]) {
    await page.getByRole("button", { name: "Remove" }).click()
    await shows(next)
  }
  expect(credentials()).not.toContain("tvly-")
})

it("refuses a key that the environment would shadow, and says why", async () => {
  await row("DeepSeek").getByRole("button", { name: "Edit key" }).click()
  await shows("DEEPSEEK_API_KEY is set in the environment that started DSH")
  expect(await page.getByLabel("DeepSeek API key").isDisabled()).toBe(true)
  const reply = await post({ call: "saveKey", args: { backend: "deepseek", key: "sk-other" } })
  expect(await reply.json()).toEqual({ value: { verdict: "locked" } })
})

it("keeps what was typed when a value is refused; the agent's next search obeys it, and is in the audit", async () => {
  await tab("Options")
  await page.getByLabel("Results per search").fill("2")
  await page.getByLabel("Daily cap").fill("lots")
  await page.keyboard.press("Enter")
  await shows("Nothing was saved")
  expect([
    await page.getByLabel("Results per search").inputValue(),
    await page.getByLabel("Daily cap").inputValue(),
  ]).toEqual(["2", "lots"])
  await page.getByLabel("Daily cap").fill("5")
  await page.keyboard.press("Enter")
  await shows("Saved. The next search uses it.")

  expect((await agentSearch("<b>quokka</b>")).match(/^- \[/gm)).toHaveLength(2)
  await agentSearch("wombat")
  await tab("Audit")
  await page.getByLabel("Filter by query").fill("quokka")
  await shows("1–1 of 1")
  expect(await page.getByRole("row").last().innerText()).toMatch(
    /<b>quokka<\/b>\s+web_search · DeepSeek\s+Done\s+2 found/,
  )
  await tab("Usage")
  await page.getByRole("img", { name: "By UTC day and backend" }).locator("rect").first().waitFor()
})

it("does not write a saved edit again over a later change", async () => {
  await tab("Options")
  await page.getByLabel("Results per search").fill("2")
  await page.keyboard.press("Enter")
  await shows("Saved. The next search uses it.")
  await post({ call: "saveOptions", args: { options: { count: 6 } } })
  await tab("Options")
  await expect.poll(() => page.getByLabel("Results per search").inputValue(), { timeout: 20_000 }).toBe("6")
  await page.getByLabel("Daily cap").fill("5")
  await page.keyboard.press("Enter")
  await shows("Saved. The next search uses it.")
  expect((await (await post({ call: "overview" })).json()).value.options.saved).toEqual({ count: 6, dailyUsd: 5 })
})

it("reorders and switches off by keyboard, and keeps the focus", async () => {
  await page.getByRole("button", { name: "Move DeepSeek down" }).press("Enter")
  await shows("The next search goes to Brave.")
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Move DeepSeek down")
  expect(await agentSearch("order")).toContain("brave result 1")
  await page.getByRole("switch", { name: "Use Brave" }).press("Space")
  await shows("The next search goes to DeepSeek.")
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Use Brave")
  await page.getByRole("tab", { name: "Backends" }).press("ArrowLeft")
  await page.getByLabel("Filter by query").waitFor()
})

it("refuses another site's request", async () => {
  expect((await post({ call: "overview" }, { origin: "https://evil.example" })).status).toBe(403)
})

it("shows a failover's attempts and web text as text, then the resting backend, also in Chinese and dark", async () => {
  const markup = '<img src="x" onerror="throw 1">'
  upstream.on("deepseek", sample("deepseek/402-no-balance"))
  upstream.on("brave", sample("brave/422-bad-key"))
  upstream.on("exa", rows([{ url: "https://a.example/", title: markup, text: "Text." }]))
  await post({ call: "setEnabled", args: { backend: "tavily", enabled: false } })
  await tab("Try a search")
  await page.getByRole("textbox", { name: "Query" }).fill("markup")
  await page.keyboard.press("Enter")
  await page.getByRole("link", { name: markup }).waitFor()
  expect(await page.getByRole("list", { name: "Attempts" }).innerText()).toMatch(
    /DeepSeek\s+no credit[^]*Brave\s+key refused[^]*Exa\s+answered/,
  )
  await tab("Backends")
  await shows(/No credit is left.*Resting until/, row("DeepSeek"))

  const { page: chinese } = await openSettings(browser, web, { locale: "zh-CN", colorScheme: "dark" })
  await shows(/额度已用完.*暂停至/, chinese)
  const colour = (each) => each.locator(".sl-page").evaluate((node) => getComputedStyle(node).color)
  expect(await colour(chinese)).not.toBe(await colour(page))
  await chinese.close()
})

it("follows an edit of the row without a restart, and keeps its own names", async () => {
  // The host's watcher can miss an edit, so it is made until it is seen.
  await expect
    .poll(
      async () => {
        dsh.configure({ searchlayer: { backends, count: 3 } })
        return (await post({ call: "overview" })).json().catch(() => ({}))
      },
      { interval: 2000, timeout: 60_000 },
    )
    .toMatchObject({ value: { taken: [], options: { inherited: { count: 3 } } } })
  const { results } = await web.turn([{ name: "tavily_search", args: { query: "reloaded" } }])
  expect(results[0].text).toContain("tavily result 1 for reloaded")
})
