import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, manySites, search } from "./harness.ts"

eachReply(search, "perplexity", [
  [
    "results",
    sample("perplexity/search-ok"),
    { results: [{ url: GUIDE, publishedAt: "2026-11-03" }, { url: CHAOXI }] },
  ],
  ["no balance", status(401, { error: { type: "insufficient_quota" } }), "quota"],
  ["bad key", status(401, { error: { type: "invalid_api_key" } }), "auth"],
  ["bad field", status(422, { detail: [] }), "bad-request"],
])

eachRequest("perplexity", [
  [
    "tides site:a.com -site:b.a.com lang:zh,en",
    { count: 50, country: "DE" },
    { search_domain_filter: ["a.com"], search_language_filter: ["zh", "en"], max_results: 20, country: "DE" },
  ],
  [
    "tides -site:b.com",
    { recency: "day" },
    { search_domain_filter: ["-b.com"], search_recency_filter: "day", search_after_date_filter: undefined },
  ],
  [
    "tides after:2026-01-31 before:2026-12-01",
    {},
    { search_after_date_filter: "01/31/2026", search_before_date_filter: "12/01/2026" },
  ],
  ["tides", { includeDomains: manySites(21) }, { search_domain_filter: undefined }, "those sites"],
])
