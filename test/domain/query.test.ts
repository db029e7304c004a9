import * as Result from "effect/Result"
import * as fc from "fast-check"
import { expect, it } from "vitest"
import { type Filters, parseQuery } from "../../src/domain/query/query.ts"
import { isAllowed, type Sites } from "../../src/domain/text/url.ts"
import { holds } from "../support/fuzz.ts"

const parse = (text: string, filters: Filters = {}, sites: Sites = { include: [], exclude: [] }) =>
  Result.merge(parseQuery(text, { count: 8, filters, sites, now: Date.parse("2027-01-02T10:00:00Z") }))

it.each<[string, Filters, object]>([
  [" a\n site:a.com ", {}, { words: "a", typed: "a site:a.com" }],
  ["a", { includeDomains: ["https://a.com/x, b.org/y"] }, { include: ["a.com", "b.org/y"], typed: undefined }],
  ["a after:2026", { recency: "week" }, { after: "2026-12-26", recency: "week" }],
  ["a after:2027", { recency: "week" }, { after: "2027-01-01", recency: undefined }],
  ["a", { before: "2026", after: " " }, { before: "2025-12-31", after: undefined }],
  ["a", { language: "ZH_cn", country: "uk" }, { languages: ["zh"], country: "GB" }],
  ["a", { country: "ALL" }, { country: undefined }],
])("makes one query of %j and %j", (text, filters, query) => expect(parse(text, filters)).toMatchObject({ query }))

it.each<[string, Filters, string]>([
  [" \u200b-site:a.com", {}, "no words"],
  ["a".repeat(4001), {}, "4000 characters"],
  ["a", { includeDomains: Array(301).fill("a.com") }, "300 domains"],
  ["a", { excludeDomains: ["ftp://a.com"] }, "not a domain"],
  ["a", { after: "01/02/2026" }, "YYYY-MM-DD"],
  ["a", { language: "cn" }, "such as zh"],
  ["a", { country: "Germany" }, "such as US"],
])("says what to send (case %#)", (text, filters, problem) => {
  expect(parse(text, filters)).toMatchObject({ _tag: "InvalidArguments", problem: expect.stringContaining(problem) })
})

it("notes what only looked like a filter, a few times at most", () => {
  expect(parse("a after:lunch ".repeat(50))).toMatchObject({
    notes: Array(3).fill(expect.stringContaining("after:lunch")),
  })
})

it("never allows a page that the settings do not", async () => {
  const site = fc
    .tuple(
      fc.constantFrom("com", "a.com", "www.a.com", "b.a.com", "www.b.a.com", "b.org"),
      fc.constantFrom("", "/x", "/x/y"),
    )
    .map((parts) => parts.join(""))
  const list = fc.array(site, { maxLength: 2 })
  await holds(
    fc.property(list, list, fc.record({ include: list, exclude: list }), site, (typed, includeDomains, sites, page) => {
      const parsed = parse(["q", ...typed.map((each) => `site:${each}`)].join(" "), { includeDomains }, sites)
      const query = "query" in parsed ? parsed.query : undefined
      return !query || !isAllowed(`https://${page}`, query) || isAllowed(`https://${page}`, sites)
    }),
    2000,
  )
})
