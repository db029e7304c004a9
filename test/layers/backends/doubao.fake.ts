import type { Dialect } from "../../support/upstream/types.ts"
import { beijingTime, isObject, json, outside, readSample, searchAt, text } from "../../support/upstream/wire.ts"

export const dialect: Dialect = {
  longestQuery: 100,
  understand: (request) => searchAt(request, "POST", "/search_api/web_search", request.body.Query, request.body.Count),
  refuse({ key, query, count, body }) {
    if (!key) return readSample("doubao/200-bad-key")
    const { Sites, BlockHosts } = isObject(body.Filter) ? body.Filter : {}
    const isTooMany = text(Sites).split("|").length > 20 || text(BlockHosts).split("|").length > 5
    const isWrong = query === "" || body.SearchType !== "web" || outside(count, 1, 50) || isTooMany
    return isWrong ? readSample("doubao/200-bad-request") : undefined
  },
  render(_request, rows) {
    const results = rows.map((row) => ({
      Title: row.title ?? "",
      Url: row.url,
      Summary: row.text,
      PublishTime: `${beijingTime(row) ?? "1970-01-01T08:00:00"}+08:00`,
    }))
    return json({
      ResponseMetadata: { RequestId: "1" },
      Result: { ResultCount: rows.length, WebResults: rows.length > 0 ? results : null },
    })
  },
  throttle: () => readSample("doubao/200-rate"),
}
