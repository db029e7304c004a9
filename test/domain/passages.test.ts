import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { withPassages } from "../../src/domain/results/cut.ts"
import { GAP } from "../../src/domain/results/passages/write.ts"
import { finish } from "../../src/domain/steps.ts"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { holds } from "../support/fuzz.ts"

const lines = (count: number, line: (n: number) => string, between = "\n"): string =>
  Array.from({ length: count }, (_, n) => line(n)).join(between)

/** Distinct sentences that match no query here. */
const filler = (count: number, label = "A"): string =>
  lines(count, (n) => `Entry ${label}${n} describes ordinary weather over the northern hills.`, " ")
const chineseFiller = (count: number): string => lines(count, (n) => `第${n}天北方山区天气平常，没有特别情况。`, "")

const selectPassages = (texts: ReadonlyArray<string>, query: string, budget: number): Array<string> =>
  finish(
    withPassages(
      texts.map((text) => ({ text })),
      query,
      budget,
    ),
  ).map(({ text }) => text)
const cost = (texts: ReadonlyArray<string>): number => texts.reduce((sum, text) => sum + estimateTokens(text), 0)
const selectOne = (text: string, query: string, budget: number): string => selectPassages([text], query, budget)[0]!
const buried = (text: string): string => `${filler(40)}\n\n${text}\n\n${filler(40, "B")}`

const ANSWER = "The lighthouse was automated in 1987."

describe("relevance", () => {
  it("keeps a bare list under the heading that was asked for", () => {
    const list = "flour\nmilk\neggs\nbutter\nsugar"
    expect(selectOne(`# Pancakes\n\n## Ingredients\n\n${list}\n\n${filler(80)}`, "pancake ingredients", 60)).toContain(
      list,
    )
  })

  it("keeps a table's header only with a row, and counts its match for its rows", () => {
    const current = "| Plan | Storage |\n|---|---|\n| Free | 1 GB |\n| Business | 2 TB |"
    const other = "| Plan | Seats |\n|---|---|\n| Free | 1 |\n| Business | 40 |"
    const text = selectOne(buried(`${other}\n\n${filler(9, "C")}\n\n${current}`), "Business plan storage", 24)
    expect(text).toMatch(/Storage \|\n\|---\|---\|\n[^]*\| Business \| 2 TB/)
  })

  it("leaves text that fits alone, but for link targets, images and escapes", () => {
    const texts = ["[Home](/) [Docs](/docs)\n\n  Same text.\n", "Same text.", ""]
    expect(selectPassages(texts, "anything", cost(texts))).toEqual(["Home Docs\n\n  Same text.\n", "Same text.", ""])
    expect(
      selectOne("See ![a cat](cat.png) and [max\\_age](/a), _not_ `a\\_b[0](c.d)`.\n```\n[a](/b) \\_\n```", "", 99),
    ).toBe("See a cat and max_age, not `a\\_b[0](c.d)`.\n```\n[a](/b) \\_\n```")
    const plain = String.raw`Match \[ or \* in C:\_tmp, then call handlers[0](event).`
    expect(selectOne(plain.replace("[0](event)", ""), "", 99)).toContain(String.raw`\[ or \* in C:\_tmp`)
    expect(selectOne(plain, "", 99)).toBe(plain)
  })

  it("keeps the one relevant sentence of a 600 KB result among eight", () => {
    const texts = Array.from({ length: 8 }, (_, rank) => filler(30, `R${rank}x`))
    texts[5] = `${filler(6000)} ${ANSWER} ${filler(4000, "B")}`
    expect(texts[5].length).toBeGreaterThan(600_000)
    const selected = selectPassages(texts, "when was the lighthouse automated", 400)
    expect(selected[5]).toContain(ANSWER)
    expect(cost(selected)).toBeLessThanOrEqual(400)
  })

  it.each([
    ["another form of a word", "automating lighthouses", ANSWER],
    ["a word without its accents", "eric", "It was drawn by Éric."],
    ["another alphabet", "маяка", "Высота маяка неизвестна."],
    ["a query of stop words", "The Who", "Nobody knew who played."],
    ["part of an identifier", "retries", "Set max_retries to five."],
  ])("matches %s", (_, query, sentence) => {
    expect(selectOne(buried(sentence), query, 30)).toContain(sentence)
  })

  it("matches Chinese, with Latin words in it", () => {
    const text = `${chineseFiller(40)}灯塔于1987年实现自动化。${chineseFiller(40)}我们改用Redis保存记录。`
    expect(selectOne(text, "灯塔是什么时候自动化的？", 40)).toContain("灯塔于1987年实现自动化。")
    expect(selectOne(text, "redis怎么样", 40)).toContain("我们改用Redis保存记录。")
  })

  it("keeps the sentence after a match, and the text under a matching heading", () => {
    expect(selectOne(buried(`${ANSWER} It cost a fortune.`), "lighthouse", 20)).toContain("It cost a fortune.")
    expect(selectOne(buried("## Lighthouse\n\nIt is red.\n\n## Other"), "lighthouse", 20)).toContain("It is red.")
  })

  it.each(["", "灯塔"])("shares the budget among the starts, earlier results first, for the query %j", (query) => {
    const texts = ["A", "B", "C", "D"].map((label) => filler(100, label))
    const selected = selectPassages(texts, query, 450)
    selected.forEach((kept, rank) => expect(texts[rank]!.startsWith(kept.replace(` ${GAP}`, ""))).toBe(true))
    expect(estimateTokens(selected[3]!)).toBeGreaterThan(80)
    expect(selected[0]!.length).toBeGreaterThan(selected[3]!.length)
  })

  it("serves the first of many results when not all can have text", () => {
    const selected = selectPassages(
      Array.from({ length: 500 }, (_, rank) => filler(3, `R${rank}x`)),
      "",
      200,
    )
    expect(selected[0]).not.toBe("")
    expect(selected.slice(50).join("")).toBe("")
  })

  it("gives what the matches leave to the start of other results", () => {
    expect(selectPassages([filler(100), ANSWER], "lighthouse", 100)).toEqual([
      expect.stringMatching(/^Entry A0 /),
      ANSWER,
    ])
  })
})

describe("structure", () => {
  it("marks gaps within a line by spaces, and across lines on a line of their own", () => {
    expect(selectOne(`${filler(9)} ${ANSWER} ${filler(9, "B")}`, "lighthouse", 18)).toBe(`${GAP} ${ANSWER} ${GAP}`)
    expect(selectOne(buried(ANSWER), "lighthouse", 18)).toBe(`${GAP}\n${ANSWER}\n${GAP}`)
  })

  it.each([
    ["fenced code", "```sh\n# Start it. Then wait.\n\nlighthouse --port 80\necho done\n```"],
    ["indented code", "    start()\n    lighthouse(80)\n    stop()"],
    ["a list item", "- Open the door. Climb the lighthouse.\n  Then light the lamp."],
    ["a table row", "| Lighthouse | Built early. Rebuilt later. | 1,204.5 |"],
    ["a sentence with abbreviations", "It was then that Dr. J. Smith paid 1,204.50 for the lighthouse."],
    ["a wrapped sentence", "The keepers who lived for years at the lighthouse\nwere paid by the month."],
  ])("keeps %s whole", (_, block) => {
    for (const spare of [9, 12, 40]) {
      expect(selectOne(buried(block), "lighthouse", estimateTokens(block) + spare)).toContain(block)
    }
  })

  it.each(["|", ""])("brings a table's header with its row (edge %j)", (edge) => {
    const header = `${edge}Name | Height${edge}\n${edge}--- | ---${edge}`
    const table = `${header}\n${lines(60, (n) => `${edge}${n === 30 ? "Lighthouse" : "Tower"} | ${n}.5${edge}`)}`
    const kept = selectOne(table, "lighthouse", 40)
    expect(kept).toContain(header)
    expect(kept).toContain(`\n${edge}Lighthouse | 30.5${edge}\n`)
  })

  it("cuts code larger than the budget between lines, and keeps its fences", () => {
    const code = `\`\`\`js\n${lines(200, (n) => `  ${n === 120 ? "lighthouse" : "step"}(${n}, "a. B")`)}\n\`\`\``
    const kept = selectOne(code, "lighthouse", 80).split("\n")
    expect([kept[0], kept.at(-1)]).toEqual(["```js", "```"])
    expect(kept).toContain('  lighthouse(120, "a. B")')
    expect([...code.split("\n"), GAP]).toEqual(expect.arrayContaining(kept))
  })

  it("cuts a list item larger than the budget as prose", () => {
    expect(selectOne(`- ${filler(20)} ${ANSWER} ${filler(20, "B")}`, "lighthouse", 30)).toContain(ANSWER)
  })

  it("finds a match in text with no space or full stop, and cuts no number", () => {
    const run = (from: number): string => lines(300, (n) => `共计${from + n}.25元`, "")
    const kept = selectOne(`${run(1000)}灯塔${run(2000)}`, "灯塔", 150)
    expect(kept).toContain("灯塔")
    for (const number of kept.match(/[\d.]+/g)!) expect(number).toMatch(/^\d{4}\.25$/)
  })
})

describe("clutter", () => {
  it.each([
    ["links", "* [Home](/)\n* [Lighthouse](/lighthouse)\n* [![Logo](a.png)](/about)"],
    ["labels", "Home\nLighthouse\nAbout us\nContact"],
    ["a trail", "Home > Lighthouse > History"],
  ])("drops a menu of %s before other text", (_, menu) => {
    for (const query of ["lighthouse", ""]) {
      const kept = selectOne(`${menu}\n\n${ANSWER} ${filler(30)}`, query, 100)
      expect(kept).toContain(ANSWER)
      expect(kept).not.toContain("Home")
    }
  })

  it("keeps a link that is the only match", () => {
    expect(selectOne(buried("- [Lighthouse](/lighthouse)"), "lighthouse", 40)).toContain("- Lighthouse")
  })

  it("drops a notice that results share, and keeps a shared answer once", () => {
    const texts = ["A", "B", "C"].map((label) => `We use cookies on this site.\n\n${filler(30, label)}\n\n${ANSWER}`)
    expect(selectPassages(texts, "", 200).join()).not.toContain("cookies")
    expect(selectPassages(texts, "lighthouse", 200).map((kept) => kept.includes(ANSWER))).toEqual([true, false, false])
  })

  it("keeps the first of two mirrored pages", () => {
    const [first, mirror] = selectPassages([filler(50), filler(50), filler(50, "B")], "", 200)
    expect(first).toMatch(/^Entry A0 /)
    expect(mirror).toBe("")
  })
})

describe("for any input", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "\n",
      "\n\n",
      "\r\n",
      " ",
      "    ",
      ". ",
      "。",
      "，",
      "```",
      "\n```\n",
      "\n- ",
      "\n# ",
      "😀",
      "3.14",
    ),
    fc.constantFrom("\n| a | b |", "\n|---|---|", "[a](b)", "Lamp oil", "灯塔", ANSWER, "x".repeat(200), filler(3)),
    fc.string({ unit: "binary", maxLength: 8 }).filter((text) => !text.includes(GAP)),
  )
  const text = fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""))
  const query = fc.oneof(fc.constantFrom("", "lamp lighthouse", "灯塔", "3.14"), fc.string({ unit: "binary" }))

  it("stays within budget, and shows only the page's own text, in order", async () => {
    const contract = fc.property(fc.array(text, { maxLength: 5 }), query, fc.nat(300), (texts, words, budget) => {
      const selected = selectPassages(texts, words, budget)
      expect(selected).toHaveLength(texts.length)
      expect(cost(selected)).toBeLessThanOrEqual(budget)
      selected.forEach((kept, rank) => {
        expect(kept.isWellFormed()).toBe(true)
        // Markup may go, and a fence may be closed, but nothing else is added or moved.
        const source = [...texts[rank]!]
        let end = 0
        for (const character of kept.replace(/[\s…`~]/g, "")) {
          end = source.indexOf(character, end) + 1
          expect(end).toBeGreaterThan(0)
        }
      })
    })
    await holds(contract, 600)
  })

  it.each([0, -1, Number.NaN])("keeps nothing for a budget of %d", (budget) => {
    expect(selectPassages([ANSWER, ""], "lighthouse", budget)).toEqual(["", ""])
  })
})
