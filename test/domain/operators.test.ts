import * as fc from "fast-check"
import { expect, it } from "vitest"
import { fitQuery, readOperators } from "../../src/domain/query/operators.ts"
import { flatten } from "../../src/domain/text/clean.ts"
import { flood, holds, textOf } from "../support/fuzz.ts"

const none = { include: [], exclude: [], after: [], before: [], languages: [], unread: [] }

it.each<[string, object]>([
  ["a (site:a.com OR SITE:b.org) -site:x.a.com b", { words: "a b", include: ["a.com", "b.org"], exclude: ["x.a.com"] }],
  ['a site:"a.com" site:b.org,c.net.', { words: "a", include: ["a.com", "b.org", "c.net"] }],
  [
    "a after:2026 before:2027 before:2026/6/1",
    { words: "a", after: ["2026-01-01"], before: ["2026-12-31", "2026-06-01"] },
  ],
  ["a lang:zh-CN,EN", { words: "a", languages: ["zh-CN", "EN"] }],
  ["潮汐site：a.com的文章 after:2026年3月", { words: "潮汐 的文章", include: ["a.com"], after: ["2026-03-01"] }],
  ["潮汐 site:a.com/wiki/潮", { words: "潮汐", include: ["a.com/wiki/%E6%BD%AE"] }],
  ["mutex lang:go after:lunch", { words: "mutex lang:go after:lunch", unread: ["lang:go", "after:lunch"] }],
  ...['"see site:a.com" gcc -Wall', "website:a.com p::before:hover", "cats OR dogs"].map((words): [string, object] => [
    words,
    { words },
  ]),
])("reads %s", (line, expected) => expect(readOperators(line)).toEqual({ ...none, ...expected }))

it.each<[string, string[], number, string]>([
  ["short", ["site:a.com"], 40, "short site:a.com"],
  ["alpha beta gamma delta epsilon", ["site:a.com"], 30, "alpha beta gamma site:a.com"],
  ['alpha beta gamma delta "spring tide" -moon', [], 32, 'alpha beta "spring tide" -moon'],
  ["😀".repeat(20), [], 5, "😀😀"],
  ['27" monitor', ["site:a.com"], 40, "27 monitor site:a.com"],
  ["alpha", ["-site:a.com", "-site:b.com"], 20, "alpha -site:a.com"],
])("fits %s with %j into %i", (words, operators, limit, fitted) =>
  expect(fitQuery(words, operators, limit)).toBe(fitted),
)

const PIECES = [
  "site:",
  "-site:",
  "after:",
  "lang:",
  "a.com",
  "2026",
  "zh",
  " ",
  " OR ",
  "(",
  ")",
  '"',
  "“",
  "-",
  ",",
  "word ",
  "潮",
  "😀",
]
const line = textOf(...PIECES).map(flatten)

it("leaves clean words of any line, and all of one with no operator", async () => {
  await holds(
    fc.property(line, (text) => {
      const { words, unread: _, ...found } = readOperators(text)
      expect(words).toBe(Object.values(found).flat().length === 0 ? text : flatten(words))
    }),
  )
})

it("fits any words within the limit, with no operator lost, cut or quoted", async () => {
  await holds(
    fc.property(line, fc.integer({ min: 32, max: 128 }), (words, limit) => {
      const fitted = fitQuery(words, ["site:kept.org"], limit)
      expect(fitted.length).toBeLessThanOrEqual(limit)
      expect(fitted.isWellFormed()).toBe(true)
      expect(fitted.split(" ")).toContain("site:kept.org")
      expect(fitted.slice(0, fitted.indexOf("site:kept.org")).split('"').length % 2).toBe(1)
    }),
  )
})

it.each([...PIECES, '"a" ', "-a ", "a"])("reads and fits a megabyte of %j", (piece) => {
  expect(fitQuery(readOperators(flood(piece)).words, ["site:a.com"], 128).length).toBeLessThanOrEqual(128)
})
