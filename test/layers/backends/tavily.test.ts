import { tavily as officialClient } from "@tavily/core"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { Tavily } from "../../../src/services/Tavily.ts"
import { type Behaviour, byOperation, inTurn, type Recorded, sample, status } from "../../support/upstream.ts"
import {
  CHAOXI,
  eachReply,
  eachRequest,
  eventStream,
  GUIDE,
  KEY,
  limited,
  read,
  search,
  withVendors,
} from "./harness.ts"

const keyless = { keyless: true }

eachReply(search, "tavily", [
  [
    "results",
    sample("tavily/search-ok"),
    { credits: 1, results: [{ url: GUIDE, publishedAt: "2026-11-03T08:30:00.000Z" }, { url: CHAOXI }] },
  ],
  ["no results", sample("tavily/search-empty"), "empty"],
  ["conflicting dates", sample("tavily/400-dates-conflict"), "bad-request"],
  ["wrong types", status(422, { detail: [{ loc: [] }] }), "bad-request"],
  ["bad key", sample("tavily/401-bad-key"), "auth"],
  ["rate limit", sample("tavily/429-rate"), limited(60_000)],
  ["the keyless cap", sample("tavily/429-keyless-cap"), { ...limited(273_000), notes: [] }, keyless],
  ["the cap with no wait", status(429, { error: { code: "hourly_cap_reached" } }), limited(300_000), keyless],
  ["the plan's limit", sample("tavily/432-plan-limit"), "quota"],
  ["the pay-as-you-go limit", status(433), "quota"],
  ["no capacity", status(434), "upstream"],
])

eachReply(read, "tavily", [
  ["a page", sample("tavily/extract-partial"), { page: { url: CHAOXI } }],
  ["failed", status(200, { results: [], failed_results: [{ url: GUIDE, error: "x" }] }), "page-failed"],
])

eachRequest("tavily", [
  [
    "tides site:a.com -site:b.a.com lang:zh",
    { count: 50, recency: "week", country: "US" },
    {
      query: "tides",
      max_results: 20,
      include_domains: ["a.com"],
      exclude_domains: ["b.a.com"],
      time_range: "week",
      start_date: undefined,
      language: "zh",
      filter_by_language: true,
      country: "united states",
    },
  ],
  [
    "tides before:2027-01-01",
    { recency: "year", country: "CZ" },
    { time_range: undefined, start_date: "2026-01-01", end_date: "2027-01-01", country: "czech republic" },
  ],
  ["site:a.com", { country: "TR" }, { query: "a.com", country: "turkey" }],
  ["tides", { country: "PR" }, { country: undefined }, "could not filter by country"],
])
eachRequest("tavily", [["tides", { country: "US" }, { topic: "news", country: undefined }, "country"]], {
  own: { topic: "news" },
})

type Use = (tavily: Tavily["Service"]) => Effect.Effect<unknown, unknown>
const look: Use = (tavily) => tavily.research({ request_id: "task-1" })
const start: Use = (tavily) => tavily.research({ input: "why" })
const mustStream = status(400, { detail: { error_code: "research_stream_required" } })
const chunks = (...events: object[]) =>
  eventStream(`${events.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("")}event: done\n\n`)
const delta = (content: object) => ({ choices: [{ delta: content }] })

it.each<[string, Behaviour, Use, object]>([
  [
    "extract",
    sample("tavily/extract-partial"),
    (tavily) => tavily.extract({ urls: [CHAOXI, "https://example.org/gone"] }),
    { pages: [{ url: CHAOXI }], failed: [{ target: "https://example.org/gone" }], costUsd: 0 },
  ],
  ["crawl", sample("tavily/crawl-ok"), (tavily) => tavily.crawl({ url: GUIDE }), { pages: [{ url: GUIDE }, {}] }],
  [
    "a crawled page with no text",
    status(200, {
      results: [
        { url: CHAOXI, raw_content: "x" },
        { url: GUIDE, raw_content: null },
      ],
    }),
    (tavily) => tavily.crawl({ url: GUIDE }),
    { pages: expect.arrayContaining([expect.objectContaining({ url: CHAOXI })]) },
  ],
  ["a site that cannot be crawled", status(403), (tavily) => tavily.crawl({ url: GUIDE }), { _tag: "PageUnavailable" }],
  [
    "map",
    sample("tavily/map-ok"),
    (tavily) => tavily.map({ url: GUIDE }),
    { urls: [GUIDE, expect.any(String), "https://example.org/notes/moon"] },
  ],
  [
    "usage",
    sample("tavily/usage-ok"),
    (tavily) => tavily.usage(),
    { planUsage: 412, planLimit: 1000, keyLimit: undefined },
  ],
  [
    "a new task",
    sample("tavily/research-created"),
    (tavily) => tavily.research({ input: "why" }, { timeoutSeconds: 0.1 }),
    { status: "running", requestId: expect.stringMatching(/21$/) },
  ],
  ["a running task", sample("tavily/research-running"), look, { status: "running" }],
  [
    "a report",
    sample("tavily/research-completed"),
    look,
    { report: expect.stringContaining("[2]"), sources: [{ url: GUIDE }, { url: CHAOXI }] },
  ],
  [
    "an odd source, which keeps its place",
    status(200, { request_id: "task-1", status: "completed", content: { a: 1 }, sources: [null, { url: GUIDE }] }),
    look,
    { report: '{\n  "a": 1\n}', sources: [{ url: "" }, { url: GUIDE }] },
  ],
  ["a failed task", sample("tavily/research-failed"), look, { _tag: "UpstreamFailure" }],
  ["an unknown task", status(404), look, { _tag: "InvalidRequest" }],
  [
    "a task that must be streamed",
    inTurn(
      mustStream,
      chunks(
        delta({ tool_calls: {} }),
        delta({ content: "a" }),
        delta({ content: "b" }),
        delta({ sources: [{ url: GUIDE }] }),
      ),
    ),
    start,
    { report: "ab", sources: [{ url: GUIDE }] },
  ],
  [
    "a stream that fails",
    inTurn(mustStream, chunks(delta({ content: "a" }), { object: "error", error: "x" })),
    start,
    { _tag: "UpstreamFailure" },
  ],
])("reads %s", async (_, reply, use, expected) => {
  expect(await withVendors(["tavily"], { reply }, () => Effect.catch(Tavily.use(use), Effect.succeed))).toMatchObject(
    expected,
  )
})

const onTheWire = ({ method, target, headers, body }: Recorded) => ({
  method,
  target,
  body,
  headers: [headers.authorization, headers["x-tavily-access-mode"], method === "POST" && headers["content-type"]],
})
const walk = { instructions: "tides", limit: 9 }
const ourWalk = { ...walk, url: GUIDE, max_depth: 2, max_breadth: 3, allow_external: false }
const theirWalk = { ...walk, maxDepth: 2, maxBreadth: 3, allowExternal: false, includeUsage: true }
const searched = { maxResults: 5, includeUsage: true, include_published_date: true }

it.each<[string, Use, (client: ReturnType<typeof officialClient>) => Promise<unknown>, boolean?]>([
  ["keyless search", (tavily) => tavily.search({ query: "tides" }), (client) => client.search("tides", searched), true],
  [
    "search",
    (tavily) =>
      tavily.search({
        query: "tides",
        topic: "news",
        search_depth: "advanced",
        include_answer: true,
        include_domains: ["a.com"],
        exclude_domains: ["b.a.com"],
        time_range: "year",
      }),
    (client) =>
      client.search("tides", {
        ...searched,
        topic: "news",
        searchDepth: "advanced",
        includeAnswer: true,
        includeDomains: ["a.com"],
        excludeDomains: ["b.a.com"],
        timeRange: "year",
      }),
  ],
  [
    "extract",
    (tavily) => tavily.extract({ urls: [GUIDE], extract_depth: "advanced", include_images: true }),
    (client) => client.extract([GUIDE], { extractDepth: "advanced", includeImages: true, includeUsage: true }),
  ],
  ["crawl", (tavily) => tavily.crawl(ourWalk), (client) => client.crawl(GUIDE, theirWalk)],
  ["map", (tavily) => tavily.map(ourWalk), (client) => client.map(GUIDE, theirWalk)],
  [
    "research",
    (tavily) => tavily.research({ input: "why", model: "mini" }, { timeoutSeconds: 0.1 }),
    (client) => client.research("why", { model: "mini" }),
  ],
  ["a look at a task", look, (client) => client.getResearch("task-1", { includeUsage: true })],
])("sends the same %s as Tavily's own client", async (_, ours, theirs, keyless = false) => {
  const reply = byOperation({ "research-status": sample("tavily/research-running") })
  const [ourRequest, theirRequest] = await withVendors(["tavily"], { keyless, reply }, (upstream) =>
    Effect.gen(function* () {
      yield* Tavily.use(ours)
      yield* Effect.promise(() =>
        theirs(officialClient({ apiKey: keyless ? "" : KEY, apiBaseURL: upstream.baseUrl("tavily") })),
      )
      return upstream.requests().map(onTheWire)
    }),
  )
  expect(ourRequest).toEqual(theirRequest)
  expect(ourRequest).toBeDefined()
})

it.each(["crawl", "map"] as const)("%s keeps to the site unless asked", async (name) => {
  const requests = await withVendors(["tavily"], {}, (upstream) =>
    Effect.map(
      Effect.forEach([{}, { allow_external: true }], (more) =>
        Tavily.use((tavily) => tavily[name]({ url: GUIDE, ...more })),
      ),
      () => upstream.requests(),
    ),
  )
  expect(requests.map(({ body }) => body.allow_external)).toEqual([false, true])
})
