import { expect } from "vitest"
import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, limited, search } from "./harness.ts"

const asks = (content: string) => [{ role: "user", content }]

eachReply(search, "baidu", [
  [
    "results",
    sample("baidu/search-ok"),
    {
      results: [
        { url: CHAOXI, text: expect.stringMatching(/^潮汐主要/), publishedAt: "2026-11-03T00:30:00.000Z" },
        { text: "大潮出现在朔望前后。" },
      ],
    },
  ],
  ["no results", sample("baidu/search-empty"), "empty"],
  ["no references", status(200, { request_id: "1" }), "empty"],
  ["only a video", status(200, { references: [{ type: "video", url: CHAOXI }] }), "empty"],
  ["bad key", sample("baidu/401-bad-key"), "auth"],
  ["bad key under a 200", status(200, { code: 216003, request_id: "1" }), "auth"],
  [
    "the free quota",
    sample("baidu/429-free-quota"),
    { outcome: "quota", notes: [expect.stringContaining("tomorrow")] },
  ],
  ["no balance", status(429, { code: "BILLING_INSUFFICIENT_BALANCE" }), "quota"],
  ["rate limit", sample("baidu/429-rate"), limited(1_000)],
])

eachRequest("baidu", [
  [
    "潮汐 site:a.com -site:b.a.com",
    { recency: "week" },
    {
      messages: asks("潮汐"),
      search_filter: { match: { site: ["a.com"] } },
      block_websites: ["b.a.com"],
      search_recency_filter: "week",
    },
  ],
  [
    "潮汐",
    { recency: "day" },
    {
      search_filter: { range: { page_time: { gte: "2027-01-01", lte: "2027-01-03" } } },
      search_recency_filter: undefined,
    },
  ],
  [`${"潮".repeat(50)} site:gov.cn`, {}, { messages: asks(`${"潮".repeat(32)} .gov.cn`) }, "those sites"],
])
