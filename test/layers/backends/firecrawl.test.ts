import { readSample, sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, read, search } from "./harness.ts"

const keyless = { keyless: true }
const cap = JSON.parse(readSample("firecrawl/429-keyless-cap").body)

eachReply(search, "firecrawl", [
  ["results", sample("firecrawl/search-ok"), { credits: 2, results: [{ url: GUIDE }, { url: CHAOXI }] }],
  ["the list of v1", status(200, { success: true, data: [{ url: GUIDE }] }), { results: [{ url: GUIDE }] }],
  ["the keyless cap", sample("firecrawl/429-keyless-cap"), limited(72_616_000), keyless],
  ["the cap under a 200", status(200, cap), limited(72_616_000), keyless],
  ["the cap with a nonsense wait", status(200, { ...cap, retry_after_seconds: "soon" }), limited(300_000), keyless],
  ["a keyed limit", status(429, { success: false }, { "retry-after": "9" }), limited(9_000)],
  ["a refused network", status(403, { success: false }), "upstream", keyless],
  ["a failure under a 200", status(200, { success: false, error: "No", data: {} }), "upstream"],
])

eachReply(read, "firecrawl", [
  ["a page", sample("firecrawl/scrape-ok"), { page: { url: GUIDE, title: "A field guide to tides" } }],
  [
    "the target's 404",
    status(200, { success: true, data: { markdown: "Gone", metadata: { statusCode: 404 } } }),
    "page-failed",
  ],
  ["no such host", sample("firecrawl/scrape-200-dns-error"), "page-failed"],
  ["its engines failed", sample("firecrawl/scrape-500-engines-failed"), "page-failed"],
  ["a site that it refuses", sample("firecrawl/scrape-403-unsupported-site"), "page-failed"],
  ["its own 500", status(500, { success: false, code: "UNKNOWN_ERROR" }), "upstream"],
  ["a slow page", status(408, { success: false }), "page-failed"],
])

eachRequest("firecrawl", [
  [
    "tides site:a.com -site:b.a.com",
    { recency: "week", country: "DE" },
    { includeDomains: ["a.com"], excludeDomains: undefined, tbs: "qdr:w", country: "DE" },
  ],
  [
    "tides -site:b.com after:2026-01-31 before:2026-06-01",
    {},
    { excludeDomains: ["b.com"], tbs: "cdr:1,cd_min:01/31/2026,cd_max:06/01/2026" },
  ],
  ["tides lang:zh", {}, { query: "tides" }, "could not filter by language"],
])
