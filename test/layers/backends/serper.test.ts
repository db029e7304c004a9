import { expect, it } from "vitest"
import { healthy, inTurn, sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, search } from "./harness.ts"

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
  ["tides before:2027", {}, { tbs: undefined }, "could not filter by date"],
])

it("still serves a free account whose settings exclude a site", async () => {
  const setup = { reply: inTurn(freeAccount, healthy()), settings: { excludeDomains: ["b.com"] } }
  const { outcome, requests } = await search("serper", setup)
  expect([outcome, ...requests.map(({ query }) => query)]).toEqual(["ok", "tides -site:b.com", "tides"])
})
