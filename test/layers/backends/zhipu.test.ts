import { expect, it } from "vitest"
import { byOperation, healthy, inTurn, sample, status } from "../../support/upstream.ts"
import {
  CHAOXI,
  eachReply,
  eachRequest,
  GUIDE,
  limited,
  read,
  rpcError,
  search,
  toolText,
  withVendors,
} from "./harness.ts"
import * as Effect from "effect/Effect"
import { Search } from "../../../src/services/Search.ts"

const plan = { own: { codingPlan: true } }
/** The handshake goes as usual. */
const tool = (behaviour) => byOperation({ search: behaviour, read: behaviour })
const failure = (httpStatus: number, code: string) => status(httpStatus, { error: { code } })
const methods = (requests) => requests.map((request) => request.tool ?? request.body.method)
const HANDSHAKE = ["initialize", "notifications/initialized"]

eachReply(search, "zhipu", [
  [
    "results",
    sample("zhipu/search-ok"),
    { costUsd: 0.0014, results: [{ url: CHAOXI, publishedAt: "2026-11-03" }, {}] },
  ],
  ["one result as an object", status(200, { search_result: { link: GUIDE } }), { results: [{ url: GUIDE }] }],
  ["no list", status(200, { id: "1" }), "empty"],
  [
    "bad key",
    sample("zhipu/401-bad-key"),
    { outcome: "auth", notes: [expect.stringContaining("backends.zhipu.site")] },
  ],
  ["a locked account", failure(429, "1112"), "auth"],
  ["no balance", sample("zhipu/429-no-balance"), { outcome: "quota", notes: [expect.stringContaining("codingPlan")] }],
  ["rate limit", sample("zhipu/429-rate"), limited(1_000)],
  ["a sensitive query", failure(400, "1301"), "bad-request"],
  ["the plan's results", tool(sample("zhipu/mcp-search-ok")), { costUsd: 0, results: [{ url: CHAOXI }, {}] }, plan],
  ["the plan's empty list", tool(sample("zhipu/mcp-search-empty")), "empty", plan],
  ["the plan's bad key", tool(sample("zhipu/mcp-200-bad-key")), "auth", plan],
  ["the gateway's refusal", sample("zhipu/mcp-200-no-key"), "auth", plan],
  ["the plan used up", tool(sample("zhipu/mcp-200-plan-used-up")), "quota", plan],
  ["an error with no flag", tool(toolText("MCP error -429: Too many requests")), "rate-limited", plan],
  ["text that is no list", tool(toolText("Back soon.")), "upstream", plan],
])

eachReply(read, "zhipu", [
  ["a page", sample("zhipu/reader-ok"), { page: { title: "潮汐是怎样形成的" } }],
  ["no content", status(200, { reader_result: {} }), "page-failed"],
  ["the plan's page", healthy(), { page: { text: expect.stringMatching(/^This is the text that zhipu read/) } }, plan],
])

eachRequest("zhipu", [
  [
    "潮汐 site:a.com",
    { recency: "week" },
    {
      search_query: "潮汐",
      search_engine: "search_std",
      search_intent: false,
      search_domain_filter: "a.com",
      search_recency_filter: "oneWeek",
    },
  ],
])
eachRequest("zhipu", [["tides", {}, { search_engine: "search-prime", search_intent: undefined }]], {
  own: { site: "zai" },
})

it("keeps the Coding Plan's session, and opens another when it has ended", async () => {
  const reply = tool(inTurn(healthy(), healthy(), sample("zhipu/mcp-200-bad-key"), healthy()))
  const requests = await withVendors(["zhipu"], { ...plan, reply }, (upstream) =>
    Effect.as(
      Effect.forEach(["a", "b", "c"], (query) => Search.use((service) => service.search(query))),
      upstream,
    ).pipe(Effect.map((each) => each.requests())),
  )
  const name = "web_search_prime"
  expect(methods(requests)).toEqual([...HANDSHAKE, name, name, name, ...HANDSHAKE, name])
})

it("tries the tool's documented name when the server does not know the other", async () => {
  const reply = tool(inTurn(rpcError(200, -32602, "Unknown tool: web_search_prime"), healthy()))
  const { outcome, requests } = await search("zhipu", { ...plan, reply })
  expect([outcome, ...methods(requests)]).toEqual(["ok", ...HANDSHAKE, "web_search_prime", "webSearchPrime"])
})
