import { expect, it } from "vitest"
import { healthy, inTurn, sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, manySites, search, withVendors } from "./harness.ts"
import * as Effect from "effect/Effect"
import { Search } from "../../../src/services/Search.ts"

const failure = (httpStatus: number, code: string) => status(httpStatus, { type: "ErrorResponse", error: { code } })
const row = {
  url: GUIDE,
  title: "A &amp; B",
  description: "it&#x27;s",
  extra_snippets: ["it&#x27;s", "more"],
  age: "November 3, 2026",
}

eachReply(search, "brave", [
  [
    "results",
    sample("brave/search-ok"),
    {
      results: [
        { url: GUIDE, text: "Most coasts see two high tides a day.", publishedAt: "2026-11-03T08:30:00.000Z" },
        { url: CHAOXI },
      ],
    },
  ],
  [
    "entities, excerpts and a date in prose",
    status(200, { type: "search", web: { results: [row] } }),
    { results: [{ title: "A & B", text: "it's\n…\nmore", publishedAt: "2026-11-03" }] },
  ],
  ["no hits", status(200, { type: "search", query: {} }), "empty"],
  ["bad key", sample("brave/422-bad-key"), "auth"],
  ["bad parameter", failure(422, "VALIDATION"), "bad-request"],
  [
    "a plan without web search",
    sample("brave/400-not-in-plan"),
    { outcome: "auth", notes: [expect.stringContaining("key's plan")] },
  ],
  ["rate limit", sample("brave/429-rate"), limited(1_000)],
  ["the month's quota", failure(429, "QUOTA_LIMITED"), "quota"],
  ["the spending limit", failure(402, "USAGE_LIMIT_EXCEEDED"), "quota"],
])

eachRequest("brave", [
  [
    "tides site:a.com -site:b.a.com lang:zh",
    { count: 50, country: "uk", recency: "month" },
    {
      q: "tides site:a.com -site:b.a.com",
      count: "20",
      search_lang: "zh-hans",
      country: "GB",
      freshness: "pm",
      text_decorations: "false",
    },
  ],
  ["tides after:2026-01-01 before:2026-06-30 lang:de", {}, { freshness: "2026-01-01to2026-06-30", search_lang: "de" }],
  ["tides after:2026 lang:ja", {}, { freshness: "2026-01-01to2027-01-03", search_lang: "jp" }],
  ["tides lang:zh-TW", {}, { search_lang: "zh-hant" }],
  ["tides", { language: "zh_Hant" }, { search_lang: "zh-hant" }],
  ["tides lang:zh-HK", {}, { search_lang: "zh-hant" }],
  ["tides lang:zh-Hans-HK", {}, { search_lang: "zh-hans" }],
  ["tides lang:pt-PT", {}, { search_lang: "pt-pt" }],
  ["tides lang:fa", { country: "SG" }, { search_lang: undefined, country: undefined }, "language or country"],
  [`${"a ".repeat(80)}site:a.com`, {}, { q: `${"a ".repeat(49)}site:a.com` }],
  ["tides", { includeDomains: manySites(14) }, { q: "tides" }, "those sites"],
])

it("serves a plan that has no extra snippets, and asks it for them only once", async () => {
  const reply = inTurn(sample("brave/400-not-in-plan"), healthy())
  const requests = await withVendors(["brave"], { reply }, (upstream) =>
    Effect.map(
      Effect.forEach(["a", "b"], (query) => Search.use((service) => service.search(query))),
      () => upstream.requests(),
    ),
  )
  expect(requests.map(({ params }) => params.get("extra_snippets"))).toEqual(["true", null, null])
})
