import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { linesOf, paragraphsOf } from "../../../src/domain/pages/pdf-text.ts"
import { holds } from "../../support/fuzz.ts"

const piece = (str: string, y: number, { x = 0, width = 300, height = 10, hasEOL = true } = {}) => ({
  str,
  transform: [height, 0, 0, height, x, y],
  width,
  height,
  hasEOL,
})
const textOf = (...pages: Array<Array<ReturnType<typeof piece>>>) => paragraphsOf(pages.map(linesOf))

describe("a PDF's text", () => {
  it("joins Chinese lines with no space, and starts a paragraph at an indent", () => {
    const page = [piece("渡口将于下月", 700), piece("开通夜航。", 688), piece("票价不变。", 676, { x: 20, width: 280 })]
    expect(textOf(page)).toBe("渡口将于下月开通夜航。\n\n票价不变。")
  })

  it("goes on across pages, without their headers and numbers", () => {
    const pages = ["a", "b", "c"].map((word, at) => [
      piece("Annual report", 760),
      piece(`${word} one`, 700),
      piece(`${word} two`, 688),
      piece(`${at + 1}`, 30),
    ])
    expect(textOf(...pages)).toBe("a one a two b one b two c one c two")
  })

  it("marks a power, and shortens a row of dots", () => {
    const power = [piece("10", 700, { width: 12, hasEOL: false }), piece("3", 704, { x: 12, width: 4, height: 7 })]
    expect(textOf(power)).toBe("10^3")
    expect(textOf([piece("Fares . . . . . . . 4", 700), piece("Times........ 9", 688)])).toBe("Fares | 4\nTimes | 9")
  })

  it("keeps every word of a page, in order, wherever it is drawn", () => {
    const place = fc.record({
      x: fc.nat(600),
      y: fc.nat(800),
      width: fc.nat(600),
      height: fc.nat(30),
      hasEOL: fc.boolean(),
    })
    return holds(
      fc.property(fc.array(place), (places) => {
        const words = places.map((_, at) => `w${at}`)
        expect(textOf(places.map((each, at) => piece(words[at]!, each.y, each))).match(/w\d+/g) ?? []).toEqual(words)
      }),
    )
  })
})
