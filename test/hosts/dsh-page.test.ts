import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer, request } from "node:http"
import { join } from "node:path"
import type { Browser, Page } from "playwright-core"
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest"
import { launchBrowser } from "../support/browser.ts"
import { createDsh, type Dsh, type DshWeb, openSettings } from "../support/dsh.ts"
import { attemptsOn, mixedDaySettings, overflowing, playMixedDay, usageOn } from "../support/mixed-day.ts"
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
  await field.fill("tvly-two words")
  await field.press("Enter")
  await shows("it was neither sent nor saved")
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
  await page.getByRole("button", { name: "Remove" }).dblclick()
  await shows("Delete TAVILY_API_KEY for everything")
  expect(credentials()).toContain("tvly-planted-good")
  await page.getByRole("button", { name: "Yes" }).click()
  await shows("The key is removed")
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
  await page.getByLabel("Daily cap").fill("$5")
  await page.keyboard.press("Enter")
  await shows("Saved. The next search uses it.")

  expect((await agentSearch("<b>quokka</b>")).match(/^- \[/gm)).toHaveLength(2)
  await agentSearch("wombat")
  await tab("Audit")
  await page.getByLabel("Filter by query").fill("quokka")
  await shows("1–1 of 1")
  expect(await page.getByRole("list", { name: "Recent calls" }).innerText()).toMatch(
    /<b>quokka<\/b>\s+Answered[^]*web_search · 2 found[^]*DeepSeek: answered/,
  )
})

it("shows the figures and attempts that the vendors logged on a mixed day, as they change, at any width", async () => {
  const own = await createDsh()
  onTestFinished(() => own.close())
  await own.add("web", await tarball())
  own.configure({ searchlayer: mixedDaySettings(upstream) })
  const fresh = await own.startWeb()
  await page.close()
  ;({ page, errors } = await openSettings(browser, fresh))
  await tab("Usage")
  await shows("Nothing this month yet.")

  const day = await playMixedDay(upstream, (query) => fresh.turn([{ name: "web_search", args: { queries: [query] } }]))
  const root = page.locator(".sl-page")
  await expect.poll(() => usageOn(root), { timeout: 30_000 }).toEqual({ totals: day.totals, byBackend: day.byBackend })
  await tab("Audit")
  await page.getByRole("button", { name: "Any failure" }).click()
  await shows("1–3 of 3")
  expect(await attemptsOn(root)).toEqual(day.troubled)

  for (const width of [600, 390]) {
    await page.setViewportSize({ width, height: 800 })
    for (const [name, sign] of Object.entries({
      Backends: "Your own",
      Options: "Spending caps",
      Usage: "Spent today",
      Audit: "1–11 of 11",
    })) {
      await tab(name)
      await root.getByText(sign).first().waitFor()
      expect(await overflowing(root), `${name} at ${width}`).toEqual([])
    }
    expect((await root.locator(".sl-target").first().boundingBox()).width).toBeGreaterThan(130)
  }
})

it("loses nothing when two windows save at the same moment", async () => {
  const { page: other } = await openSettings(browser, web)
  onTestFinished(() => other.close())
  for (const each of [page, other]) await each.getByRole("tab", { name: "Options" }).click()
  await page.getByLabel("Daily cap").fill("1")
  await other.getByLabel("Token budget").fill("3,000")
  await Promise.all([page, other].map((each) => each.getByRole("button", { name: "Save", exact: true }).click()))
  await Promise.all([page, other].map((each) => shows("Saved. The next search uses it.", each)))
  await other.getByLabel("Results per search").fill("３")
  await other.keyboard.press("Enter")
  await shows("Saved. The next search uses it.", other)
  const { value } = await (await post({ call: "overview" })).json()
  expect(value.options.saved).toEqual({ dailyUsd: 1, maxTokens: 3000, count: 3 })
})

it("warns at Escape of unsaved options, and still has them when it is opened again", async () => {
  await tab("Options")
  await page.getByLabel("Daily cap").fill("7")
  await tab("Backends")
  await page.keyboard.press("Escape")
  await shows("press Escape again to leave")
  await page.keyboard.press("Escape")
  await page.locator(".sl-page").waitFor({ state: "detached" })
  await page.getByRole("button", { name: "Settings", exact: true }).click()
  await page.getByRole("button", { name: "Web search" }).click()
  await shows("Not saved yet.")
  expect(await page.getByLabel("Daily cap").inputValue()).toBe("7")
})

it("calls its route behind a proxy's path prefix", async () => {
  const calls = []
  // This host asks for its own files at the root, so the proxy passes those on too.
  const proxy = createServer((incoming, response) => {
    const { url, method, headers } = incoming
    if (url.endsWith("searchlayer.call")) calls.push(url)
    const target = new URL(url.replace(/^\/tools\/dsh\//, "/"), web.url)
    incoming.pipe(
      request(target, { method, headers }, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
    )
  })
  onTestFinished(() => proxy.close().closeAllConnections())
  await once(proxy.listen(0, "127.0.0.1"), "listening")
  const url = `http://127.0.0.1:${proxy.address().port}/tools/dsh/`
  const { page: proxied } = await openSettings(browser, { ...web, url })
  await shows("The next search goes to DeepSeek.", proxied)
  await proxied.close()
  expect(new Set(calls)).toEqual(new Set(["/tools/dsh/api/searchlayer.call"]))
})

it("reorders and switches off by keyboard, and keeps the focus", async () => {
  await page.getByRole("button", { name: "Move DeepSeek down" }).press("Enter")
  await shows("The next search goes to Exa, with no key.")
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Move DeepSeek down")
  expect(await agentSearch("order")).toContain("exa result 1")
  await page.getByRole("switch", { name: "Use Exa" }).press("Space")
  await shows("The next search goes to DeepSeek.")
  expect(await row("Serper").count()).toBe(0)
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Use Exa")
  await page.getByRole("tab", { name: "Backends" }).press("ArrowLeft")
  await page.getByLabel("Filter by query").waitFor()
})

it("refuses another site's request", async () => {
  expect((await post({ call: "overview" }, { origin: "https://evil.example" })).status).toBe(403)
})

it("shows a failover's attempts and web text as text, then the cooldown, also in Chinese and dark", async () => {
  const markup = '<img src="x" onerror="throw 1">'
  upstream.on("deepseek", sample("deepseek/402-no-balance"))
  upstream.on("brave", sample("brave/422-bad-key"))
  upstream.on("exa", rows([{ url: "https://a.example/", title: markup, text: "Text." }]))
  await post({ call: "move", args: { backend: "brave", before: "exa" } })
  await tab("Try a search")
  await page.getByRole("textbox", { name: "Query" }).fill("markup")
  await page.keyboard.press("Enter")
  await page.getByRole("link", { name: markup }).waitFor()
  expect(await page.getByRole("list", { name: "Attempts" }).innerText()).toMatch(
    /DeepSeek\s+no credit[^]*Brave\s+access refused[^]*Exa\s+answered/,
  )
  await tab("Backends")
  await shows(/No credit is left.*The cooldown ends in/, row("DeepSeek"))

  const { page: chinese } = await openSettings(browser, web, { locale: "zh-CN", colorScheme: "dark" })
  await shows(/额度已用完.*冷却将在/, chinese)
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
