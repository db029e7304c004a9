import { expect, it } from "vitest"
import { sample } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, read, rpcError, search, toolText } from "./harness.ts"

const keyless = { keyless: true }
const failure = (text: string) => toolText(`Error executing tool web_search: ${text}`, { isError: true })
const payload = (excerpts: unknown[]) =>
  toolText(JSON.stringify({ results: [{ url: GUIDE, excerpts }], warnings: [{ type: "warning" }] }))

eachReply(search, "parallel", [
  [
    "results",
    sample("parallel/search-ok"),
    { costUsd: 0.001, results: [{ url: GUIDE, publishedAt: "2026-11-03" }, { url: CHAOXI }, { text: "" }] },
  ],
  ["a cost that nobody is charged", sample("parallel/search-ok"), { costUsd: 0 }, keyless],
  ["an event stream", sample("parallel/search-as-sse"), { results: [{ url: GUIDE }, { url: CHAOXI }] }],
  ["text alone, with a warning and an odd excerpt", payload(["a", null, "b"]), { results: [{ text: "a\n…\nb" }] }],
  ["a page that quotes the limit", payload(["You've hit the free-tier rate limit"]), "ok"],
  ["no results", sample("parallel/search-empty"), "empty"],
  ["the limit under a 200", sample("parallel/200-rate-limited"), limited(120_000), keyless],
  ["the limit", sample("parallel/429-rate-limited"), limited(120_000), keyless],
  ["bad key", sample("parallel/401-bad-key"), "auth"],
  ["no credit", failure("402: Insufficient credit"), "quota"],
  ["another status", failure("429: Slow down"), "rate-limited"],
  ["bad arguments", sample("parallel/200-bad-arguments"), "bad-request"],
  ["invalid params", rpcError(200, -32602), "bad-request"],
  ["another error", rpcError(200, -32000), "upstream"],
  ["another failure", failure("Something broke"), "upstream"],
  ["a gateway's page", sample("parallel/502-gateway-page"), "upstream"],
])

eachReply(read, "parallel", [
  [
    "a whole page",
    sample("parallel/fetch-partial"),
    { page: { url: CHAOXI, text: expect.stringMatching(/^# /) }, sent: { args: { full_content: true } } },
  ],
  ["failed", sample("parallel/fetch-failed"), "page-failed"],
])

eachRequest(
  "parallel",
  [
    [
      "tides site:a.com -site:b.a.com",
      {},
      { objective: "tides", search_queries: ["tides site:a.com -site:b.a.com"], session_id: expect.any(String) },
    ],
    ["tides after:2026", {}, { search_queries: ["tides"] }, "could not filter by date"],
  ],
  keyless,
)
eachRequest("parallel", [
  ["tides before:2027", {}, { session_id: undefined }, "could not filter by date"],
  ["tides", { country: "SG" }, {}, "could not filter by country"],
])

it("sends its settings in a header, always with a mode, and only with a key", async () => {
  const ask = (setup: object) =>
    search("parallel", setup, "tides site:.gov -site:b.gov after:2026", { count: 30, country: "DE" })
  expect(JSON.parse(String((await ask({})).sent?.headers["x-parallel-search-config"]))).toEqual({
    mode: "fast",
    advanced_settings: {
      max_results: 20,
      location: "de",
      source_policy: { include_domains: [".gov"], exclude_domains: ["b.gov"], after_date: "2026-01-01" },
    },
  })
  expect(Object.keys((await ask(keyless)).sent?.headers ?? {}).join()).not.toContain("x-parallel")
})
