import type { Dialect } from "../../support/upstream/types.ts"
import { characters, json, outside, readSample, searchAt, zonelessTime } from "../../support/upstream/wire.ts"

export const dialect: Dialect = {
  keyHeader: "x-subscription-token",
  longestQuery: 400,
  understand: (request) =>
    searchAt(request, "GET", "/res/v1/web/search", request.params.get("q"), request.params.get("count")),
  refuse({ headers, query, count }) {
    if (!headers["x-subscription-token"]) return readSample("brave/422-bad-key")
    const fits = !outside(characters(query), 1, 400) && query.trim().split(/\s+/).length <= 50
    if (fits && !outside(count, 1, 20)) return undefined
    const error = { status: 422, code: "VALIDATION", detail: "Unable to validate request parameter(s)" }
    return json({ type: "ErrorResponse", error }, 422)
  },
  render({ query }, rows) {
    const results = rows.map((row) => ({
      title: row.title ?? "",
      url: row.url,
      description: row.text,
      page_age: zonelessTime(row),
    }))
    const web = rows.length > 0 ? { type: "search", results } : undefined
    return json({ type: "search", query: { original: query }, web })
  },
  throttle: () => readSample("brave/429-rate"),
}
