import { expect, it } from "vitest"
import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, read, search } from "./harness.ts"

const keyless = { keyless: true }
const failure = (httpStatus: number, type: string, code: string) => status(httpStatus, { type, code })

eachReply(search, "keenable", [
  [
    "results",
    sample("keenable/search-ok"),
    { results: [{ url: GUIDE, publishedAt: "2026-11-03T08:30:00.000Z" }, { url: CHAOXI }] },
    keyless,
  ],
  ["a call within the free allowance", sample("keenable/search-empty"), { outcome: "empty", costUsd: 0, credits: 1 }],
  ["no title", sample("keenable/400-no-title"), "bad-request"],
  ["bad key", sample("keenable/401-bad-key"), "auth"],
  ["a revoked key", failure(403, "permission_error", "credentials_forbidden"), "auth"],
  ["no credits", sample("keenable/402-no-credits"), "quota"],
  ["the hourly limit", sample("keenable/429-keyless-hourly"), limited(1_800_000), keyless],
  ["its own failure under a 422", failure(422, "api_error", "search_failed_upstream"), "upstream"],
])

eachReply(read, "keenable", [
  ["a page", sample("keenable/fetch-ok"), { page: { url: GUIDE, publishedAt: "2026-11-03T08:30:00.000Z" } }, keyless],
  ["the site's 403", sample("keenable/fetch-403-target-blocked"), "page-failed"],
  ["the site's 429", sample("keenable/fetch-429-target-limited"), "page-failed"],
  ["not found", failure(404, "invalid_request_error", "not_found"), "page-failed"],
])

eachRequest("keenable", [
  [
    "tides site:a.com -site:b.a.com after:2026-01-31",
    {},
    { query: "tides", max_results: 8, site: "a.com", exclude_domains: ["b.a.com"], published_after: "2026-01-31" },
  ],
  [
    "tides site:a.com OR site:b.com",
    {},
    { query: "tides a.com b.com", max_results: 50, site: undefined },
    "those sites",
  ],
])

it("takes the public paths only without a key", async () => {
  const answers = [await search("keenable", keyless), await read("keenable", keyless), await search("keenable")]
  expect(answers.map(({ outcome, sent }) => `${outcome} ${sent?.path}`)).toEqual([
    "ok /v1/search/public",
    "ok /v1/fetch/public",
    "ok /v1/search",
  ])
})
