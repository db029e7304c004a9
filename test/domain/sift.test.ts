import * as fc from "fast-check"
import { expect, it } from "vitest"
import { tidyHit } from "../../src/domain/results/results.ts"
import { shareBudget, withinCharacters, withPassages } from "../../src/domain/results/cut.ts"
import { cutPages } from "../../src/domain/pages/cut.ts"
import { finish } from "../../src/domain/steps.ts"
import { fuse } from "../../src/domain/results/fuse.ts"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { flood, holds, textOf } from "../support/fuzz.ts"

const hit = (path: string, more: object = {}) => ({ url: `https://a.com/${path}`, text: "", ...more })

it("ranks agreement first, credits each backend, and fills in what the best copy lacks", () => {
  const fused = fuse([
    { backend: "x", hits: [hit("1"), hit("3"), hit("2/", { title: "T", text: "t" })] },
    { backend: "y", hits: [hit("4"), hit("2"), hit("2#again")] },
  ])
  expect(fused.map(({ url }) => url.slice(14))).toEqual(["2", "1", "4", "3"])
  expect(fused[0]).toEqual(hit("2", { title: "T", text: "t", backends: ["y", "x"] }))
})

it("leaves out a hit's absent facts, and keeps its title to one short line", () => {
  expect(tidyHit(hit("", { title: " ", publishedAt: "soon", images: ["data:,"] }), 0)).toStrictEqual(hit(""))
  expect(tidyHit(hit("", { title: "a\n".repeat(500) }), 0)?.title).toMatch(/^[a ]{190,199}…$/)
})

it("gives what small needs leave to the large", () => expect(shareBudget([500, 10, 500], 110)).toEqual([50, 10, 50]))

const PIECES = [
  "Tides rise. ",
  "潮汐。",
  "\n",
  "\n\n",
  "```\n",
  "| a |\n",
  "|-|\n",
  "- ",
  "# ",
  "[a](",
  "😀",
  "1.5",
  " ",
  "    a\n",
  "a\n",
  "[[a]",
  "_a ",
  "x {#a}\n\n: b\n\n",
  "A. ",
  ", ",
  "-",
  "|",
]
const page = textOf(...PIECES)
// A table gets its header again, and a link within the page loses its target.
const prose = page.filter((text) => !/\||#\S/.test(text))

it("pages through any text without losing or repeating a character", async () => {
  await holds(
    fc.property(prose, fc.integer({ min: 1, max: 30 }), (text, maxTokens) => {
      let read = ""
      for (let offset: number | undefined = 0; offset !== undefined;) {
        const [part] = finish(cutPages([hit("", { text })], { maxTokens, offset })).pages
        expect(part?.nextOffset ?? Infinity).toBeGreaterThan(offset)
        read += part?.text
        offset = part?.nextOffset
      }
      expect(read).toBe(text)
    }),
  )
})

it("keeps any texts within a budget of characters", async () => {
  await holds(
    fc.property(
      fc.array(fc.record({ text: page }), { maxLength: 4 }),
      fc.integer({ min: 4, max: 300 }),
      (items, most) => {
        expect(
          withinCharacters(items, "tides", most)
            .map(({ text }) => text)
            .join("").length,
        ).toBeLessThanOrEqual(most)
      },
    ),
  )
})

it.each(PIECES)("selects from a megabyte of %j", (piece) => {
  const [kept] = finish(withPassages([{ text: `a${flood(piece)}x` }], "tides 潮汐 a", 200))
  expect(estimateTokens(kept?.text ?? "")).toBeLessThanOrEqual(200)
})

it("selects from a line as long as a whole reply", () => {
  expect(finish(withPassages([{ text: `潮[a](b)${flood(".").repeat(15)}` }], "tides", 200))).toHaveLength(1)
})
