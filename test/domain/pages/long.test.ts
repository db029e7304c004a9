import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { cutPages, type PartWanted } from "../../../src/domain/pages/cut.ts"
import { outlineText } from "../../../src/domain/pages/outline.ts"
import { splitFragment } from "../../../src/domain/pages/request.ts"
import { finish } from "../../../src/domain/steps.ts"
import { estimateTokens } from "../../../src/domain/text/tokens.ts"
import { holds, textOf } from "../../support/fuzz.ts"
import { API_URL, apiPage, menu, otherOptions } from "../../support/manual.ts"

function read(text: string, { fragment, ...wanted }: Partial<PartWanted> & { fragment?: string } = {}) {
  const { pages, notes } = finish(cutPages([{ url: API_URL, text, fragment }], { maxTokens: 4000, ...wanted }))
  return { ...pages[0]!, notes }
}

describe("the first stretch", () => {
  it("starts at the content, and has an outline from which one short call gets any section", () => {
    const { text, outline = [], nextOffset } = read(apiPage)
    expect(text).toMatch(/^## Files\n\nThe files module/)
    expect(nextOffset).toBeGreaterThan(apiPage.indexOf("async.step1("))
    expect(estimateTokens(text + outlineText(outline))).toBeLessThan(2800)
    expect(outline).toHaveLength(244)
    for (const { fragment, title } of outline.filter((_, at) => at % 25 === 2)) {
      const section = read(apiPage, { fragment })
      expect(section.text.match(/^#+ .*/gm)).toEqual([`#### \`${title}\``])
      expect(section.truncated).toBe(false)
    }
  })

  it("skips nothing of a page that fits, of an index of links, or from an explicit offset", () => {
    expect(read(`${menu(3)}\n\n# Title\n\n${"Some words. ".repeat(20)}`).text).toMatch(/^\* {3}\[Chapter number 0/)
    expect(read(menu(900)).text).toMatch(/^\* {3}\[Chapter number 0/)
    expect(read(apiPage, { offset: 0 }).text).toMatch(/^# Example docs/)
  })

  it("keeps an introduction that comes before a table of contents", () => {
    const introduction = "This page tells how the engine is run, and lists every option that it takes, in order."
    expect(read(`# Engine\n\n${introduction}\n\n${menu(300)}\n\n${otherOptions(300)}`).text).toContain(introduction)
  })
})

describe("a fragment", () => {
  const page = [
    `[1.2. Disk space](${API_URL}#CONFIG-B7)`,
    "## Getting started!\n\nOne.\n\n### Inner\n\nTwo.",
    "## Getting started!\n\nThree.",
    `## Classes[¶](${API_URL}#api)`,
    `Pipe.poll()[¶](${API_URL}#io.Pipe.poll)\n\nFour.\n\nPipe.wait()[¶](${API_URL}#io.Pipe.wait)\n\nFive.`,
    "## 安装说明\n\nSix.",
    "## Marked {#m1}\n\n--quiet {#opt-q}\n\n: Seven.\n\n  Eight.\n\nNine.\n\n{#para}\n\nTen.",
    "## 1.2. Disk space\n\n`work_mem` (`integer`)\n\nEleven.\n\n`max_files` (`integer`)\n\nTwelve.",
  ].join("\n\n")

  it.each([
    ["getting-started", "One Two"],
    ["getting-started-1", "Three"],
    ["user-content-Inner", "Two"],
    ["api", "Four Five"],
    ["io.Pipe.poll", "Four"],
    ["pipe.wait", "Five"],
    [encodeURIComponent("安装说明"), "Six"],
    ["m1", "Seven Eight Nine Ten"],
    ["opt-q", "Seven Eight"],
    ["para", "Ten"],
    ["CONFIG-B7", "Eleven Twelve"],
    ["GUC-WORK-MEM", "Eleven"],
  ])("#%s gives its section, without anchors", (fragment, sentences) => {
    const { text } = read(page, { fragment })
    expect(text.match(/[A-Z][a-z]+(?=\.$)/gm)?.join(" ")).toBe(sentences)
    expect(text).not.toMatch(/\{#|¶/)
  })

  it("that names nothing gives the page, with a note", () => {
    expect(read(page, { fragment: "no%such" })).toMatchObject({
      text: expect.stringContaining("Twelve."),
      notes: [expect.stringContaining("has no section")],
    })
  })

  it("narrows a query, unless the section lacks what is asked", () => {
    expect(read(apiPage, { fragment: "sync-api", query: "step7" }).text).not.toContain("callback")
    expect(read(apiPage, { fragment: "sync-api", query: "disk system" }).text).toContain("what is on disk")
  })

  it("goes on to the end of a long section, and no further", () => {
    let whole = ""
    for (
      let part = read(apiPage, { fragment: "callback-api" });
      ;
      part = read(apiPage, { fragment: "callback-api", offset: part.nextOffset })
    ) {
      whole += part.text
      if (!part.truncated) break
    }
    expect(whole.match(/^#### /gm)).toHaveLength(80)
    expect(whole).not.toContain("sync")
  })

  it("is no part of the URL, unless it is an app's route", () => {
    expect(splitFragment("https://a.example/p#x#y")).toEqual({ url: "https://a.example/p", fragment: "x#y" })
    for (const url of ["https://a.example/#/p#x", "https://a.example/#!p"]) expect(splitFragment(url)).toEqual({ url })
  })
})

describe("reading on", () => {
  it("starts at a passage from its offset", () => {
    const { text, passages = [] } = read(apiPage, { query: "callback.step41 blocks", maxTokens: 200 })
    const { offset } = passages.findLast(({ index }) => index <= text.indexOf("callback.step41"))!
    expect(read(apiPage, { offset }).text).toMatch(/^#### `callback.step41/)
  })

  it("repeats a table's header, and loses no row", () => {
    const header = "| Code | Name |\n| --- | --- |\n"
    const rows = Array.from({ length: 200 }, (_, n) => `| ${n} | error number ${n} |\n`).join("")
    let seen = ""
    for (let offset: number | undefined = 0; offset !== undefined;) {
      const part = read(header + rows, { offset, maxTokens: 150 })
      expect(part.text.startsWith(header)).toBe(true)
      ;[seen, offset] = [seen + part.text.slice(header.length), part.nextOffset]
    }
    expect(seen).toBe(rows)
  })

  it.each([
    ["a🌊🌊", 2, "🌊🌊"],
    ["ae\u0301b", 2, "e\u0301b"],
    ["a👩‍👧b", 4, "👩‍👧b"],
  ])("never splits a character of %s", (text, offset, rest) => expect(read(text, { offset }).text).toBe(rest))

  it("advances within budget on any page, from any offset and with any fragment", async () => {
    const page = textOf(
      "# A\n",
      "## b {#c}\n",
      "\n\n",
      "| a |\n",
      "|-|\n",
      "```\n",
      "[a](#c)",
      "[b c](/d)",
      "🌊",
      ": ",
      "- ",
      "Words go on. ",
      "> ",
    )
    const fragment = fc.option(fc.constantFrom("a", "c", "%", ""), { nil: undefined })
    await holds(
      fc.property(
        page,
        fc.option(fc.nat(60), { nil: undefined }),
        fragment,
        fc.integer({ min: 12, max: 60 }),
        (text, offset, fragment, maxTokens) => {
          const part = read(text, { offset, maxTokens, ...(fragment && { fragment }) })
          expect(part.text.isWellFormed()).toBe(true)
          expect(estimateTokens(part.text)).toBeLessThanOrEqual(maxTokens)
          expect(part.nextOffset ?? Infinity).toBeGreaterThan(offset ?? 0)
        },
      ),
    )
  })
})

it.each([{}, { query: "step7 blocks" }, { fragment: "nowhere" }])("pauses often in a 3 MB page, for %j", (wanted) => {
  const hit = { url: API_URL, text: apiPage.repeat(12), fragment: wanted.fragment }
  expect([...cutPages([hit], { maxTokens: 4000, query: wanted.query })].length).toBeGreaterThan(30)
})
