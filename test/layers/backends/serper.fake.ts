import type { Dialect } from "../../support/upstream/types.ts"
import { json, readSample, searchAt } from "../../support/upstream/wire.ts"

export const dialect: Dialect = {
  keyHeader: "x-api-key",
  longestQuery: 2048,
  understand: (request) => searchAt(request, "POST", "/search", request.body.q, request.body.num),
  refuse({ headers, query, count = 10 }) {
    if (!headers["x-api-key"]) return readSample("serper/403-bad-key")
    // As a free account is answered.
    if (count > 10 && /"|site:| OR | -\w/.test(query)) return readSample("serper/400-pattern-refused")
    return query === "" ? json({ message: "Missing query parameter", statusCode: 400 }, 400) : undefined
  },
  render: ({ query }, rows) =>
    json({
      searchParameters: { q: query, type: "search", engine: "google" },
      organic: rows.map((row, rank) => ({
        title: row.title ?? "",
        link: row.url,
        snippet: row.text,
        date: row.date && new Date(row.date).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" }),
        position: rank + 1,
      })),
      credits: 1,
    }),
  throttle: () => json({ message: "Too many requests", statusCode: 429 }, 429),
}
