// The tab in real OpenClaw's Control UI, after a mixed day.
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { launchBrowser, openPage } from "../support/browser.ts"
import { attemptsOn, mixedDaySettings, overflowing, playMixedDay, usageOn } from "../support/mixed-day.ts"
import { createOpenClaw, type Gateway, withSettings } from "../support/openclaw.ts"
import { tarball } from "../support/pack.ts"
import { startUpstream } from "../support/upstream.ts"

const [upstream, host, browser] = await Promise.all([startUpstream(), createOpenClaw(), launchBrowser()])
let gateway: Gateway
let day: Awaited<ReturnType<typeof playMixedDay>>

beforeAll(async () => {
  await host.install(await tarball())
  host.configure(withSettings(mixedDaySettings(upstream)))
  gateway = await host.startGateway()
  day = await playMixedDay(upstream, (query) => gateway.invoke("web_search", { query }))
})
afterAll(() => Promise.all([browser.close(), host.close(), upstream.close()]))

async function openTab(options?) {
  const { page, errors } = await openPage(browser, gateway.pageUrl("/"), options)
  onTestFinished(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  await page.getByRole("link", { name: "searchlayer" }).click()
  return { page, tab: page.frameLocator("iframe") }
}

it("is only for those who have logged in", async () => {
  expect((await fetch(`${gateway.url}/plugins/searchlayer`)).status).toBe(401)
})

it("shows the figures and attempts that the vendors logged, and a query as text", async () => {
  const { tab } = await openTab()
  expect(day.byBackend.Brave.Failures).toBe(day.byBackend.Brave.Requests)
  expect(await usageOn(tab)).toEqual({ totals: day.totals, byBackend: day.byBackend })
  await tab.getByText("<b>潮汐</b> 是怎样形成的").waitFor()

  await tab.getByRole("link", { name: "Any failure" }).click()
  await tab.getByText("1–3 of 3").waitFor()
  expect(await attemptsOn(tab)).toEqual(day.troubled)
  await tab.getByRole("link", { name: "Unanswered" }).click()
  await tab.getByText("1–1 of 1").waitFor()
})

it("follows the host's theme and the reader's language, and fits a phone", async () => {
  const { page, tab } = await openTab({ locale: "zh-CN", colorScheme: "dark" })
  await tab.getByText("下一次搜索将发往 DeepSeek。").waitFor()
  await tab.locator('html[style*="color-scheme: dark"]').waitFor()
  const cutOff = async () => (await Promise.all((await tab.locator("body, section").all()).map(overflowing))).flat()
  for (const width of [600, 390]) {
    await page.setViewportSize({ width, height: 800 })
    await expect.poll(cutOff).toEqual([])
  }
  await tab.getByRole("link", { name: "English" }).click()
  await tab.getByText("Pages are read by DeepSeek, and failing that by Tavily.").waitFor()
  expect(await cutOff()).toEqual([])
})

it("names all who are asked under merge, and promises no search that another provider gets", async () => {
  const settings = { ...mixedDaySettings(upstream), use: ["deepseek", "tavily"], merge: true }
  await gateway.reconfigure(withSettings(settings))
  const { tab } = await openTab()
  await tab.getByText("The next search goes to DeepSeek and Tavily at once").waitFor()

  await gateway.reconfigure(withSettings(settings, "gemini"))
  await tab.getByRole("link", { name: "Refresh" }).click()
  await tab.getByText("tools.web.search.provider searchlayer").waitFor()
  expect(await tab.getByText("The next search").count()).toBe(0)
})
