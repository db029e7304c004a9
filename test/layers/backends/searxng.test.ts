import { expect } from "vitest"
import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, search } from "./harness.ts"

const keyless = { keyless: true }

eachReply(search, "searxng", [
  [
    "results, though one engine failed",
    sample("searxng/search-ok"),
    { results: [{ url: GUIDE, publishedAt: "2026-11-03T08:30:00.000Z" }, { url: CHAOXI }] },
    keyless,
  ],
  ["no results", status(200, { results: [], unresponsive_engines: [] }), "empty", keyless],
  [
    "no results because engines failed",
    status(200, { results: [], unresponsive_engines: [["brave", "CAPTCHA"]] }),
    "upstream",
    keyless,
  ],
  [
    "JSON turned off",
    sample("searxng/403-json-disabled"),
    { outcome: "auth", notes: [expect.stringContaining("search.formats")] },
    keyless,
  ],
  [
    "an infobox and no rows",
    sample("searxng/search-infobox-only"),
    { results: [{ url: GUIDE, title: "Tide" }] },
    keyless,
  ],
  [
    "an answer with an address",
    status(200, {
      results: [],
      answers: ["12", { answer: "x", url: GUIDE }],
      unresponsive_engines: [["a", "timeout"]],
    }),
    { results: [{ url: GUIDE, text: "x" }] },
    keyless,
  ],
  [
    "basic auth",
    sample("searxng/401-basic-auth"),
    { outcome: "auth", notes: [expect.stringContaining("user:password@")] },
    keyless,
  ],
  ["a bad parameter", status(400, { error: "Invalid value" }), "bad-request", keyless],
  ["its limiter", status(429, "Too Many Requests"), limited(60_000), keyless],
])

eachRequest(
  "searxng",
  [
    [
      "tides site:a.com -site:b.a.com lang:zh",
      { recency: "week" },
      { q: "tides site:a.com -site:b.a.com", format: "json", time_range: "week", language: "zh", safesearch: "2" },
    ],
    ["tides after:2026-12-10", {}, { time_range: "month" }, "could not filter by date"],
    ["tides after:2020", {}, { time_range: undefined }, "could not filter by date"],
    ["tides lang:zh-Hant", {}, { language: "zh-TW" }],
    ["tides lang:zh,en", {}, { language: undefined }, "could not filter by language"],
    ["!!g !images :fr ?wp <3 !!", {}, { q: '"!!g" "!images" ":fr" "?wp" "<3" "!!"' }],
    ["a < b ? c : <div> why?", {}, { q: "a < b ? c : <div> why?" }],
    ['"css !important !!g rule"', {}, { q: '"css important g rule"' }],
    ['"!!g site:a.com', {}, { q: '"!!g" site:a.com' }],
  ],
  { ...keyless, own: { safesearch: 2 } },
)
