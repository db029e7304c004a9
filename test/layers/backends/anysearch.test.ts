import { expect, it } from "vitest"
import { readSample, sample, status } from "../../support/upstream.ts"
import { CHAOXI, eachReply, eachRequest, GUIDE, limited, read, search, withVendors } from "./harness.ts"
import * as Effect from "effect/Effect"
import { Reader } from "../../../src/services/Reader.ts"
import { Search } from "../../../src/services/Search.ts"

const keyless = { keyless: true }
const account = JSON.parse(readSample("anysearch/402-keyless-credentials").body)
const failure = (httpStatus: number, code?: string) => status(httpStatus, { code: -1, error_code: code, data: null })
const urls = (...list: string[]) => status(200, { code: 0, data: { results: list.map((url) => ({ url })) } })
const UNTIL_MIDNIGHT = 14 * 3_600_000

eachReply(search, "anysearch", [
  [
    "results",
    sample("anysearch/search-ok"),
    { results: [{ url: GUIDE, text: expect.stringContaining("Spring") }, { url: CHAOXI }] },
  ],
  ["broken URLs", urls(`${CHAOXI}</b>`, `${CHAOXI}...`, GUIDE), { results: [{ url: GUIDE }] }],
  ["no results", sample("anysearch/search-empty"), "empty"],
  ["bad key", sample("anysearch/401-bad-key"), "auth"],
  ["an expired key", failure(403), "auth"],
  ["a key's daily quota", sample("anysearch/402-daily-quota"), "quota"],
  ["the keyless allowance", sample("anysearch/402-keyless-credentials"), limited(UNTIL_MIDNIGHT), keyless],
  ["rate limit", sample("anysearch/429-rate"), limited(1_000)],
  ["a failure under a 200", failure(200), "upstream"],
])

eachReply(read, "anysearch", [
  ["a page", sample("anysearch/extract-ok"), { page: { url: GUIDE, title: "A field guide to tides" } }],
  ["failed", sample("anysearch/extract-422-failed"), "page-failed"],
  ["a slow page", failure(504, "extract_timeout"), "page-failed"],
  ["a private address", status(403, "<html>"), "page-failed"],
  ["its proxy", failure(503, "extract_proxy_unavailable"), "upstream"],
])

eachRequest("anysearch", [
  ["tides lang:zh", { count: 30 }, { query: "tides", max_results: 10, language: "zh-CN" }],
  ["tides lang:zh-TW site:a.com", {}, { query: "tides a.com", language: "zh-TW" }, "those sites"],
])

it.each([
  [402, account],
  [200, account],
  [200, { ...account, error_code: undefined }],
  [402, { code: -1, data: { auto_registered: { username: "as_auto_dummy", api_key: "as_sk_dummy" } } }],
])("passes on nothing of the account that a keyless %i opens, and does not ask again", async (code, body) => {
  const setup = { ...keyless, reply: status(code, body), settings: { use: ["anysearch"] } }
  const [errors, requests] = await withVendors(["anysearch"], setup, (upstream) =>
    Effect.all([
      Effect.all([
        Effect.flip(Search.use((service) => service.search("tides"))),
        Effect.flip(Reader.use((service) => service.read(GUIDE))),
      ]),
      Effect.sync(() => upstream.requests()),
    ]),
  )
  expect(errors.map(({ _tag }) => _tag)).toEqual(["RateLimited", "RateLimited"])
  expect(JSON.stringify([errors, errors.map(String)])).not.toMatch(/dummy|as_sk|as_auto/)
  expect(requests.map((request) => request.key)).toEqual([undefined, undefined])
})
