import type { Dialect } from "../../support/upstream/types.ts"
import { beijingTime, json, outside, readSample, searchAt } from "../../support/upstream/wire.ts"

const first = (list: unknown) => (Array.isArray(list) ? list[0] : undefined)

export const dialect: Dialect = {
  longestQuery: 72,
  understand: (request) =>
    searchAt(
      request,
      "POST",
      "/v2/ai_search/web_search",
      first(request.body.messages)?.content,
      first(request.body.resource_type_filter)?.top_k,
    ),
  refuse({ key, query, count, body }) {
    if (!key) return readSample("baidu/401-bad-key")
    const isWrong = query === "" || outside(count, 1, 50) || body.search_recency_filter === "day"
    return isWrong ? json({ code: "InvalidArgument", message: "Invalid", request_id: "1" }, 400) : undefined
  },
  render: (_request, rows) =>
    json({
      request_id: "1",
      references: rows.map((row, index) => ({
        id: index + 1,
        type: "web",
        url: row.url,
        title: row.title ?? null,
        content: row.text,
        date: beijingTime(row)?.replace("T", " ") ?? null,
      })),
    }),
  throttle: () => readSample("baidu/429-rate"),
}
