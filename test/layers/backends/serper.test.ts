import { expect, it } from "vitest"
import { rows, sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, manySites, search } from "./harness.ts"

const freeAccount = status(400, { message: "Query pattern not allowed for free accounts.", statusCode: 400 })

eachReply(search, "serper", [
  [
    "results",
    sample("serper/search-ok"),
    { credits: 1, results: [{ url: GUIDE, publishedAt: "2026-12-30" }, { url: CHAOXI }] },
  ],
  ["a nonsense cost", status(200, { organic: [], credits: 1e300 }), { outcome: "empty", costUsd: 0.001 }],
  ["no credits", sample("serper/400-no-credits"), "quota"],
  ["bad key", sample("serper/403-bad-key"), "auth"],
  ["operators on a free account", freeAccount, "bad-request"],
])

eachRequest("serper", [
  [
    "tides site:a.com -site:b.a.com lang:zh",
    { recency: "year", country: "TW" },
    { q: "tides site:a.com -site:b.a.com", num: 8, tbs: "qdr:y", hl: "zh-cn", gl: "tw" },
  ],
  ["tides lang:zh-TW", { count: 30 }, { hl: "zh-tw", num: 30 }],
  ["tides before:2027", {}, { tbs: undefined }, "could not filter by date"],
])

it.each(['"spring tides"', "tides -moon", "tides OR ebb", "tides -site:b.com"])(
  "keeps the operators of %s on a free account, in pages of ten",
  async (query) => {
    const reply = rows(({ body }) =>
      manySites(10).map((site) => ({ url: `https://${site}/${body.page ?? 1}`, text: site })),
    )
    const { results, requests, credits } = await search("serper", { reply }, query, { count: 25 })
    expect([results.length, credits]).toEqual([25, 3])
    expect(requests.map(({ body }) => [body.q, body.num])).toEqual(Array.from({ length: 3 }, () => [query, 10]))
  },
)
