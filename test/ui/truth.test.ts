// What the view model says of the next call is held against who is then asked.
import { describe, expect, it } from "vitest"
import { backendRow, groupsInUse } from "../../src/ui/view/backends.ts"
import { auditNote } from "../../src/ui/view/calls.ts"
import { nextRead, nextSearch, termsOf } from "../../src/ui/view/summary.ts"
import { translator } from "../../src/ui/view/text.ts"
import { totalsOf, usageNote, usageRows } from "../../src/ui/view/usage.ts"
import { asked, mountDsh, upstream } from "../support/fake-dsh.ts"
import { sample, status } from "../support/upstream.ts"

const t = translator("en")
const env = { DEEPSEEK_API_KEY: "sk-deepseek", BRAVE_API_KEY: "brave-key", TAVILY_API_KEY: "tvly-key" }
const said = async (dsh, words = t) => nextSearch(words, await dsh.page("overview")).text
const KEYLESS = ["exa", "parallel", "tavily"]

async function askedBy(act) {
  const before = asked().length
  await act()
  return asked().slice(before).toSorted()
}

describe("the next search", () => {
  it("under merge names everyone who is then asked, and no more", async () => {
    const dsh = await mountDsh({ merge: true }, { env: { ...env, SERPER_API_KEY: "serper-key" } })
    expect(await said(dsh)).toBe("The next search goes to DeepSeek, Tavily, and Brave at once, and each may charge.")
    expect(await said(dsh, translator("zh"))).toBe("下一次搜索将同时发往 DeepSeek、Tavily 和 Brave，各自计费。")
    const hints = groupsInUse(t, (await dsh.page("overview")).backends).map(({ hint }) => hint.split(" ")[0])
    expect(hints).toEqual(["Merging", "Merging", "Asked"])
    upstream.on("deepseek", sample("deepseek/402-no-balance"))
    expect(await askedBy(dsh.search)).toEqual(["brave", "deepseek", "tavily"])
    expect(await said(dsh)).toContain("goes to Tavily, Brave, and Serper at once")
    expect(await askedBy(() => dsh.search("another"))).toEqual(["brave", "serper", "tavily"])
  })

  it("names all that take turns, until they are ordered", async () => {
    const dsh = await mountDsh()
    expect(await said(dsh)).toBe("The next search goes to Exa, Parallel, or Tavily, with no key.")
    await dsh.page("move", { backend: "tavily", before: "exa" })
    expect(await said(dsh)).toBe("The next search goes to Tavily, with no key.")
    for (const query of ["a", "b", "c", "d"]) await dsh.search(query)
    expect(new Set(asked())).toEqual(new Set(["tavily"]))
    expect(await said(await mountDsh({ provider: "auto" }))).toBe(
      "The next search goes to Exa or Parallel, with no key.",
    )
  })

  it("says that the cap stopped paid calls, as the model's note does", async () => {
    const dsh = await mountDsh({ budget: { dailyUsd: 0 } }, { env })
    expect(await said(dsh)).toMatch(/^The spending cap has stopped paid calls\. The next search goes to .*with no key/)
    expect((await dsh.search()).content).toContain("the spending cap stopped paid calls")
    expect(upstream.requests().map(({ key }) => key)).toEqual([undefined])

    await dsh.page("saveOptions", { options: { allowKeyless: false } })
    expect(await said(dsh)).toBe("The spending cap has stopped paid calls. The next search will fail.")
    expect(await askedBy(() => expect(dsh.search("another")).rejects.toThrow("budget.dailyUsd"))).toEqual([])
  })

  it("blames the cap under merge too, and no backend", async () => {
    const dsh = await mountDsh({ merge: true, budget: { dailyUsd: 0 } }, { env })
    const { content } = await dsh.search()
    expect(content).toContain("the spending cap stopped paid calls")
    expect(content).not.toContain("no answer")
  })

  it("says that every backend is switched off, to the agent as well", async () => {
    const dsh = await mountDsh({}, { env })
    for (const backend of ["deepseek", "brave", ...KEYLESS]) await dsh.page("setEnabled", { backend, enabled: false })
    expect(await said(dsh)).toBe("Every backend that could search is switched off.")
    expect(nextRead(t, await dsh.page("overview")).text).toContain("No backend in use can read pages.")
    await expect(dsh.search()).rejects.toThrow("switched off")
  })

  it("names a backend that is asked although it is cooling down after outages", async () => {
    const dsh = await mountDsh({ use: ["deepseek"], allowKeyless: false }, { env })
    upstream.on("deepseek", status(503))
    await expect(dsh.search()).rejects.toThrow()
    expect(await said(dsh)).toBe("No backend is ready. The next search goes to DeepSeek.")
    const [deepseek] = (await dsh.page("overview")).backends
    expect(backendRow(t, deepseek).troubles[0].text).toMatch(/^It keeps failing\. The cooldown ends in \d+ s\.$/)
    upstream.reset()
    expect(await askedBy(dsh.search)).toEqual(["deepseek"])
  })
})

it("names who reads pages", async () => {
  const dsh = await mountDsh({}, { env: { BRAVE_API_KEY: "brave-key", JINA_API_KEY: "jina-key" } })
  const { text } = nextRead(t, await dsh.page("overview"))
  expect(text).toBe("Pages are read by Jina, and failing that by Exa, Parallel, or Tavily.")
  expect(await askedBy(() => dsh.tool("searchlayer_read", { url: "https://a.example/" }))).toEqual(["jina"])
})

it("lists backends in the planner's groups, so that every move on offer has an effect", async () => {
  const dsh = await mountDsh({ cacheTtlMinutes: 0 }, { env })
  const groups = async () =>
    groupsInUse(t, (await dsh.page("overview")).backends).map(({ members }) => members.map(({ id }) => id))
  expect(await groups()).toEqual([["deepseek"], ["tavily", "brave"], ["exa", "parallel"]])
  await dsh.page("move", { backend: "brave", before: "tavily" })
  expect((await dsh.page("overview")).routes.filter(({ takesTurns }) => takesTurns)).toHaveLength(3)
  await dsh.page("move", { backend: "parallel", before: "exa" })
  expect(await groups()).toEqual([["deepseek"], ["brave", "tavily"], ["parallel", "exa"]])
  await dsh.page("saveKey", { backend: "parallel", key: "added-later" })
  expect(await groups()).toEqual([["deepseek"], ["brave", "tavily", "parallel"], ["exa"]])
})

it("offers Keenable once the allowances are spent, and one switch takes it", async () => {
  const dsh = await mountDsh()
  expect((await dsh.page("overview")).offers).toEqual([])
  for (const vendor of KEYLESS) upstream.on(vendor, status(429, "", { "retry-after": "3600" }))
  await expect(dsh.search()).rejects.toThrow()
  expect((await dsh.page("overview")).offers).toMatchObject([{ backend: "keenable" }])
  expect(termsOf(t, "keenable")).toContain("keeps your queries")
  await dsh.page("setEnabled", { backend: "keenable", enabled: true })
  expect(await said(dsh)).toBe("The next search goes to Keenable, with no key.")
  expect((await dsh.page("overview")).offers).toEqual([])
  expect(await askedBy(dsh.search)).toEqual(["keenable"])
})

it("says that recording is off, and shows no count as 0", async () => {
  const dsh = await mountDsh({ audit: "off" }, { env })
  await dsh.search()
  const usage = await dsh.page("usage")
  expect(totalsOf(t, usage).map(({ value }) => value)).toEqual(["–", "–", "–", "–", "$0.00075", "$0.00075"])
  expect(usageRows(usage)).toMatchObject([{ backend: "deepseek", cells: ["–", "–", "–", "–", "$0.00075"] }])
  expect(usageNote(t, usage)).toContain("Recording is off")
  expect(auditNote(t, await dsh.page("audit", { text: "", shown: "all", page: 0 }), false)).toContain(
    "Recording is off",
  )
})
