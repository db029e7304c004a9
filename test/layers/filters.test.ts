import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { Reader } from "../../src/services/Reader.ts"
import { Search, type SearchOptions } from "../../src/services/Search.ts"
import { Tavily } from "../../src/services/Tavily.ts"
import { rows, type Vendor } from "../support/upstream.ts"
import { manySites, search, withVendors } from "./backends/harness.ts"

const pages = (...urls: string[]) => rows(urls.map((url) => ({ url, text: url })))
const urlsOf = ({ results }: { results: readonly { url: string }[] }) => results.map(({ url }) => url)

describe("sites", () => {
  const [A, BLOG, DOCS, OTHER] = [
    "https://a.com/",
    "https://blog.a.com/",
    "https://www.a.com/docs/1",
    "https://nota.com/a.com",
  ]
  const reply = pages(A, BLOG, DOCS, OTHER)

  it.each<[string, SearchOptions, object, string[]]>([
    ["q site:a.com", {}, {}, [A, BLOG, DOCS]],
    ["q site:a.com/docs", {}, {}, [DOCS]],
    ["q -site:a.com", {}, {}, [OTHER]],
    ["q site:a.com", { includeDomains: ["https://blog.a.com/post"] }, {}, [BLOG]],
    ["q site:a.com", {}, { excludeDomains: ["blog.a.com"] }, [A, DOCS]],
    ["q site:a.com", {}, { excludeDomains: ["www.a.com"] }, [BLOG]],
    ["q", { excludeDomains: [] }, { excludeDomains: ["a.com"] }, [OTHER]],
    ["q site:com", { includeDomains: ["com"] }, { includeDomains: ["blog.a.com"] }, [BLOG]],
    ["q site:a.com", {}, { includeDomains: ["www.a.com"] }, [A, DOCS]],
    ["q site:nota.com OR site:a.com", {}, { includeDomains: ["a.com/docs"] }, [DOCS]],
  ])("%s with %j under the settings %j", async (query, options, settings, expected) => {
    expect(urlsOf(await search("deepseek", { reply, settings }, query, options))).toEqual(expected)
  })

  it.each([
    ["q site:blog.a.com", { excludeDomains: ["a.com"] }],
    ["q site:b.com", { includeDomains: ["a.com"] }],
    ["q after:2026 before:2025", {}],
  ])("asks nobody for %s under %j, and says why", async (query, settings) => {
    const notes = [expect.stringContaining("Nothing was searched")]
    expect(await search("deepseek", { settings }, query)).toMatchObject({ results: [], requests: [], notes })
  })
})

it("drops results dated outside the range, and keeps the undated", async () => {
  const dates = ["2025-12-31T23:59:00Z", "2026-01-01", "2026-06-01T23:00:00Z", "2026-06-02"]
  const reply = rows([
    ...dates.map((date, index) => ({ url: `https://a.com/${index}`, text: "", date })),
    { url: "https://a.com/x", text: "" },
  ])
  const answer = await search("searxng", { reply }, "q after:2026 before:2026-06-01")
  expect(urlsOf(answer)).toEqual(["https://a.com/1", "https://a.com/2", "https://a.com/x"])
})

it("folds one page's URLs under the best-ranked, as it was sent", async () => {
  const reply = pages("http://WWW.a.com/p/?utm_source=x#top", "https://a.com/p?id=2", "https://a.com/p")
  expect(urlsOf(await search("deepseek", { reply }))).toEqual([
    "http://WWW.a.com/p/?utm_source=x#top",
    "https://a.com/p?id=2",
  ])
})

it.each<[string, SearchOptions, Vendor[], Vendor]>([
  ["q", {}, ["exa", "tavily"], "exa"],
  ["q lang:zh", {}, ["exa", "tavily"], "tavily"],
  ["q before:2027", {}, ["parallel", "tavily"], "tavily"],
  ["q", { country: "SG" }, ["brave", "perplexity"], "perplexity"],
  ["q", { includeDomains: manySites(9) }, ["deepseek", "exa"], "exa"],
])("prefers a route that can apply the filters of %s (case %#)", async (query, options, vendors, first) => {
  const answer = await withVendors(vendors, { settings: { use: undefined } }, () =>
    Search.use((service) => service.search(query, options)),
  )
  expect(answer).toMatchObject({ attempts: [{ backend: first, outcome: "ok" }], notes: [] })
})

// These are only ever judged as text. Every backend here points at the fake upstream, which must see nothing.
const REFUSED = `
  localhost LOCALHOST. app.localhost intranet printer.local db.internal nas.home.arpa ｌｏｃａｌｈｏｓｔ localhost:3000
  127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 0x7f.1 127.0.0.1. 127.0.0.1.. 127.1.. %31%32%37.0.0.1 ①②⑦。0。0。1 0 0.0.0.0
  10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255
  [::] [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:7f00:1] [::ffff:0:10.0.0.1] [::10.0.0.1] [64:ff9b::a00:1]
  [2002:a00:1::] [2001:0:a00:1::] [2001::a00:1] [fd00::1] [fe80::1] [fec0::1] [ff02::1]
  user:hunter2@example.com user@example.com :hunter2@example.com example.com@10.0.0.1 10.0.0.1\\@example.com
  banned.example.org BANNED.example.org./x example.com/private example.com/%70rivate/x example.com//private example.com/a/../private`

it("refuses private, password and excluded URLs before any vendor sees them", async () => {
  const hosts = REFUSED.trim().split(/\s+/)
  const urls = [
    ...hosts,
    ...hosts.map((host) => `http://${host}`),
    "file:///etc/hosts",
    "ftp://example.com",
    "javascript:1",
  ]
  const settings = { excludeDomains: ["banned.example.org", "example.com/private"] }
  const requests = await withVendors(["tavily"], { settings }, (upstream) =>
    Effect.gen(function* () {
      const [reader, tavily] = [yield* Reader, yield* Tavily]
      for (const url of urls) {
        const calls = [reader.read(url), tavily.extract({ urls: [url] }), tavily.crawl({ url }), tavily.map({ url })]
        for (const call of calls) {
          const outcome = yield* Effect.match(call, { onFailure: String, onSuccess: () => "sent" })
          expect(outcome, url).toMatch(/^InvalidArguments(?!.*hunter2)/)
        }
      }
      return upstream.requests()
    }),
  )
  expect(requests).toEqual([])
})
