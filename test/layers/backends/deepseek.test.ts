import { expect, it } from "vitest"
import { sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, manySites, read, search } from "./harness.ts"

eachReply(search, "deepseek", [
  [
    "results",
    sample("deepseek/search-ok"),
    {
      costUsd: 0.00075,
      results: [
        { url: GUIDE, publishedAt: "2026-11-03T08:30:00.000Z", text: expect.stringContaining("widest") },
        { url: CHAOXI },
      ],
    },
  ],
  [
    "page text, or else the summary",
    sample("deepseek/search-with-content"),
    { results: [{ text: expect.stringContaining("## Spring") }, { text: expect.stringContaining("小潮") }] },
  ],
  [
    "blank page text",
    status(200, { results: [{ url: GUIDE, content: "\n", summary: "s" }] }),
    { results: [{ text: "s" }] },
  ],
  ["no results, at no cost", sample("deepseek/search-empty"), { outcome: "empty", costUsd: 0 }],
  ["query too long", sample("deepseek/400-query-too-long"), "bad-request"],
  [
    "bad key, without its tail",
    sample("deepseek/401-bad-key"),
    { outcome: "auth", notes: [expect.not.stringContaining("fake")] },
  ],
  ["401 in plain text", status(401, "Authentication Fails (governor)"), "auth"],
  ["no balance", sample("deepseek/402-no-balance"), "quota"],
  ["rate limit", sample("deepseek/429-rate"), limited(1_000)],
  ["timeout", sample("deepseek/504-timeout"), "upstream"],
  ["408", status(408), "upstream"],
  ["413", status(413), "bad-request"],
])

eachReply(read, "deepseek", [
  ["a page, under the URL asked for", sample("deepseek/fetch-ok"), { page: { url: GUIDE, title: "潮汐是怎样形成的" } }],
  ["denied", sample("deepseek/fetch-403-denied"), "page-failed"],
  ["dead", sample("deepseek/fetch-404-no-content"), "page-failed"],
  ["blank", status(200, { content: " ", title: "" }), "page-failed"],
])

const typed = 'after:2026 "spring tide" site:a.com OR site:b.org -moon lang:zh,en'
eachRequest("deepseek", [
  [typed, { count: 50 }, { query: typed, count: 50, ori_question: undefined, localization: undefined }],
  [
    "tides",
    { includeDomains: ["a.com", "b.org"], excludeDomains: ["x.a.com"], before: "2026-06-01", language: "zh-CN" },
    { query: "tides before:2026-06-01 lang:zh site:a.com OR site:b.org -site:x.a.com" },
  ],
  [`${"潮".repeat(200)} site:a.com`, {}, { query: `${"潮".repeat(117)} site:a.com` }],
  ["tides", { country: "DE" }, { query: "tides" }, "could not filter by country"],
  ["tides", { includeDomains: manySites(9) }, { query: "tides" }, "those sites"],
])

it("passes its options on, and cuts the user's question to the limit", async () => {
  const setup = { own: { needContent: true, localization: "203.0.113.7" } }
  const { args } = await search("deepseek", setup, "tides", {
    backends: { deepseek: { oriQuestion: `a${"😀".repeat(99)}` } },
  })
  expect(args).toMatchObject({ need_content: true, localization: "203.0.113.7", ori_question: `a${"😀".repeat(63)}` })
})

it("refuses a locale where an IP address belongs", async () => {
  await expect(search("deepseek", { own: { localization: "zh-CN" } })).rejects.toThrow("must be an IP address")
})
