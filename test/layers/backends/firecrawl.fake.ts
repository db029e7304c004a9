import type { Dialect } from "../../support/upstream/types.ts"
import {
  asked,
  calls,
  characters,
  json,
  outside,
  pageFor,
  readSample,
  searchAt,
  texts,
} from "../../support/upstream/wire.ts"

export const dialect: Dialect = {
  longestQuery: 500,
  understand: (request) =>
    calls(request, "POST", "/v2/scrape")
      ? asked("read", { urls: request.body.url })
      : searchAt(request, "POST", "/v2/search", request.body.query, request.body.limit),
  refuse({ operation, urls, query, count, body }) {
    const bothLists = texts(body.includeDomains).length > 0 && texts(body.excludeDomains).length > 0
    const hasSuffix = texts([body.includeDomains, body.excludeDomains].flat()).some(
      (domain) => !/^[\w-]+(?:\.[\w-]+)+$/.test(domain),
    )
    const wrongSearch = outside(characters(query), 1, 500) || outside(count, 1, 100) || bothLists || hasSuffix
    const wrong = operation === "read" ? urls.length !== 1 : wrongSearch
    return wrong ? json({ success: false, error: "Invalid request body" }, 400) : undefined
  },
  render(request, rows) {
    if (request.operation === "search") {
      const web = rows.map((row) => ({ url: row.url, title: row.title ?? "", description: row.text }))
      return json({ success: true, data: { web }, creditsUsed: 2, id: "00000000-0000-4000-8000-000000000040" })
    }
    const page = pageFor(request, rows)
    const metadata = { title: page?.title ?? undefined, sourceURL: request.urls[0], statusCode: page ? 200 : 404 }
    return json({ success: true, data: { markdown: page?.text ?? "Not found", metadata } })
  },
  throttle: ({ key }) =>
    key
      ? json({ success: false, error: "Rate limit exceeded." }, 429, { "retry-after": "1" })
      : readSample("firecrawl/429-keyless-cap"),
}
