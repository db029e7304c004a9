import { expect } from "vitest"
import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, limited, manySites, search } from "./harness.ts"

const failure = (code: number) => status(200, { ResponseMetadata: { Error: { CodeN: code } }, Result: null })

eachReply(search, "doubao", [
  [
    "results",
    sample("doubao/search-ok"),
    { results: [{ url: CHAOXI }, expect.not.objectContaining({ publishedAt: expect.anything() })] },
  ],
  ["no results", sample("doubao/search-empty"), "empty"],
  ["only a card", status(200, { Result: { WebResults: [{ Title: "Tides", Url: "" }] } }), "empty"],
  ["bad key", sample("doubao/200-bad-key"), "auth"],
  ["a chat key", failure(10409), { outcome: "auth", notes: [expect.stringContaining("Ark chat key")] }],
  ["bad request", sample("doubao/200-bad-request"), "bad-request"],
  ["the free quota", sample("doubao/200-free-quota"), "quota"],
  ["rate limit", sample("doubao/200-rate"), limited(1_000)],
  ["any other code", failure(10500), "upstream"],
])

eachRequest("doubao", [
  [
    "潮汐 site:a.com OR site:b.com",
    { recency: "day" },
    { Query: "潮汐", Count: 8, Filter: { NeedUrl: true, Sites: "a.com|b.com" }, TimeRange: "OneDay" },
  ],
  [
    "潮汐 after:2026-01-01 before:2026-06-30",
    { excludeDomains: manySites(9) },
    { Filter: { NeedUrl: true, BlockHosts: manySites(5).join("|") }, TimeRange: "2026-01-01..2026-06-30" },
  ],
])
