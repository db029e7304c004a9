import type { Dialect, Reply } from "../../support/upstream/types.ts"
import { beijingTime, json, outside, searchAt } from "../../support/upstream/wire.ts"

const bochaError = (status: number, message: string): Reply => json({ message, log_id: "1", code: `${status}` }, status)

export const dialect: Dialect = {
  understand: (request) => searchAt(request, "POST", "/v1/web-search", request.body.query, request.body.count),
  refuse({ key, headers, query, count }) {
    if (!key || !headers.authorization) return bochaError(401, "Invalid API KEY")
    return query === "" || outside(count, 1, 50) ? bochaError(400, "Invalid parameter") : undefined
  },
  render({ body }, rows) {
    const value = rows.map((row) => ({
      name: row.title ?? "",
      url: row.url,
      snippet: row.text.slice(0, 100).toWellFormed(),
      summary: body.summary === true ? row.text : undefined,
      siteName: "example",
      datePublished: row.date && `${beijingTime(row)}+08:00`,
      // Bocha really does label Beijing time as UTC.
      dateLastCrawled: row.date ? `${beijingTime(row)}Z` : null,
    }))
    return json({ code: 200, log_id: "1", msg: null, data: { _type: "SearchResponse", webPages: { value } } })
  },
  throttle: () => bochaError(429, "You have reached the request limit"),
}
