import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, search } from "./harness.ts"

const publishedAt = "2026-11-03T00:30:00.000Z"

eachReply(search, "bocha", [
  [
    "results, dated in Beijing",
    sample("bocha/search-ok"),
    {
      results: [
        { url: CHAOXI, publishedAt },
        { text: "大潮出现在朔望前后。", publishedAt },
      ],
    },
  ],
  ["no hits", status(200, { code: 200, data: { webPages: null } }), "empty"],
  ["no code", status(200, { data: {} }), "upstream"],
  ["no balance", sample("bocha/403-no-balance"), "quota"],
  ["an error under a 200", status(200, { code: "401", msg: "Invalid API KEY" }), "auth"],
  ["a gateway's 403", status(403, "<html>"), "upstream"],
])

eachRequest("bocha", [
  [
    "潮汐 site:a.com,b.org -site:x.a.com",
    { recency: "day" },
    { query: "潮汐", summary: true, include: "a.com|b.org", exclude: "x.a.com", freshness: "oneDay" },
  ],
  ["潮汐 after:2026-01-01 before:2026-06-30", {}, { freshness: "2026-01-01..2026-06-30" }],
  ["潮汐 lang:zh", { country: "CN" }, { query: "潮汐" }, "language or country"],
])
