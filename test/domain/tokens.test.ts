import * as fc from "fast-check"
import { countTokens } from "gpt-tokenizer/encoding/o200k_base"
import { describe, expect, it } from "vitest"
import { estimateTokens, pageEnd } from "../../src/domain/text/tokens.ts"
import { holds } from "../support/fuzz.ts"

const ENGLISH =
  "The harbour was dredged in 1884, which let larger ships reach the town for the first time. Within a decade its " +
  "population had doubled, and the council borrowed heavily to build a school, a hospital and a second bridge. "
const CHINESE =
  "这座港口在十九世纪末完成疏浚，大型船只从此可以直接驶入城区。此后十年间，当地人口翻了一番，市政府举债修建了学校、医院和第二座桥梁。"
const CODE = `export function median(values: Array<number>): number {
  const sorted = [...values].sort((a, b) => a - b)
  if (sorted.length === 0) throw new RangeError("No values")
  return sorted[Math.floor(sorted.length / 2)]
}
`

describe("estimateTokens", () => {
  it.each(Object.entries({ ENGLISH, CHINESE, CODE }))("is within 15 percent of o200k_base on %s", (_, text) => {
    expect(Math.abs(estimateTokens(text) / countTokens(text) - 1)).toBeLessThan(0.15)
  })

  it("is zero for no text only", () => {
    expect(estimateTokens("")).toBe(0)
    expect(estimateTokens(" ")).toBe(1)
  })

  it.each(["a", "A", " ", "\n", "-", "7", "字", "😀"])("lets no run of %j through for free", (character) => {
    expect(estimateTokens(character.repeat(10_000))).toBeGreaterThan(300)
  })
})

describe("pageEnd", () => {
  it("takes all of a rest that fits", () => {
    expect(pageEnd(ENGLISH, 0, estimateTokens(ENGLISH))).toBe(ENGLISH.length)
    expect(pageEnd(ENGLISH, ENGLISH.length, 10)).toBe(ENGLISH.length)
  })

  it.each([
    ["paragraph", `${ENGLISH}\n\n`, "Short line.\nAnother one. "],
    ["line", `${ENGLISH}\n`, "Short one. Another one. "],
    ["sentence", ENGLISH, "and so on "],
    ["Chinese sentence", CHINESE, "还有，其他"],
  ])("prefers the end of a %s near the limit", (_, first, rest) => {
    expect(pageEnd(first + rest.repeat(20), 0, estimateTokens(first) + 8)).toBe(first.length)
  })

  it("passes over a boundary far from the limit", () => {
    expect(pageEnd(`Title\n\n${"word ".repeat(500)}`, 0, 100)).toBeGreaterThan(400)
  })

  it("keeps a number whole where there is no boundary", () => {
    const text = "共计1,234,567.89元".repeat(20)
    for (let budget = 10; budget < 40; budget++)
      expect(text.slice(pageEnd(text, 0, budget))).toMatch(/^(?:[共计元]|1,2)/)
  })

  it("pages through any text in well-formed slices that fit", async () => {
    const piece = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\n\n", ". ", "😀😀😀", "3.14", CHINESE))
    const paging = fc.property(fc.array(piece), fc.integer({ min: 0, max: 30 }), (pieces, budget) => {
      const text = pieces.join("")
      for (let offset = 0; offset < text.length;) {
        const slice = text.slice(offset, pageEnd(text, offset, budget))
        expect(slice).not.toBe("")
        expect(slice.isWellFormed()).toBe(true)
        if ([...new Intl.Segmenter().segment(slice)].length > 1)
          expect(estimateTokens(slice)).toBeLessThanOrEqual(budget)
        offset += slice.length
      }
    })
    await holds(paging)
  })
})
