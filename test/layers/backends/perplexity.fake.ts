import type { Dialect, Reply } from "../../support/upstream/types.ts"
import { isoDay, json, outside, searchAt, texts } from "../../support/upstream/wire.ts"

const perplexityError = (code: number, type: string, message: string): Reply =>
  json({ error: { message, type, code } }, code)

export const dialect: Dialect = {
  understand: (request) => searchAt(request, "POST", "/search", request.body.query, request.body.max_results),
  refuse({ key, headers, query, count, body }) {
    if (!key || !headers.authorization) return perplexityError(401, "invalid_api_key", "Invalid API key provided.")
    const domains = texts(body.search_domain_filter)
    const mixed = new Set(domains.map((domain) => domain.startsWith("-"))).size > 1
    const dates = texts([body.search_after_date_filter, body.search_before_date_filter])
    const misspeltDate = dates.some((date) => !/^\d\d?\/\d\d?\/\d{4}$/.test(date))
    const wrong = query === "" || outside(count, 1, 20) || domains.length > 20 || mixed || misspeltDate
    return wrong ? json({ detail: [{ loc: ["body"], msg: "Invalid value", type: "value_error" }] }, 422) : undefined
  },
  render: (_request, rows) =>
    json({
      id: "00000000-0000-4000-8000-000000000050",
      results: rows.map((row) => ({
        title: row.title ?? "",
        url: row.url,
        snippet: row.text,
        date: isoDay(row) ?? null,
        last_updated: null,
      })),
    }),
  throttle: () => perplexityError(429, "rate_limit_exceeded", "Rate limit exceeded."),
}
