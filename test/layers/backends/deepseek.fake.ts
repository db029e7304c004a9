import type { Dialect, Recorded, Reply, Row } from "../../support/upstream/types.ts"
import {
  asked,
  calls,
  characters,
  isoTime,
  json,
  outside,
  pageFor,
  readSample,
  text,
} from "../../support/upstream/wire.ts"

const invalid = (message: string): Reply =>
  json({ error: { message, type: "invalid_request_error", param: null, code: "invalid_request_error" } }, 400)

function refuseSearch({ query, count, body }: Recorded): Reply | undefined {
  if (query.trim() === "") return invalid("'query' must not be empty")
  if (characters(query) > 128) return readSample("deepseek/400-query-too-long")
  if (outside(count, 1, 50)) return invalid("'count' must be between 1 and 50")
  if (typeof body.ori_question === "string" && outside(characters(body.ori_question), 1, 128)) {
    return invalid("'ori_question' must be between 1 and 128 characters")
  }
  if (!/^[\da-f.:]*$/i.test(text(body.localization))) return invalid("'localization' must be an IP address")
  return undefined
}

function refuseRead({ urls }: Recorded): Reply | undefined {
  const url = URL.parse(urls[0] ?? "")
  const accepted = url && /^https?:$/.test(url.protocol) && !url.username && !url.password && url.href.length <= 8192
  return accepted ? undefined : invalid("'url' must be an HTTP or HTTPS URL with a host")
}

const result = (row: Row, withContent: boolean): object => ({
  rerank_score: 2,
  title: row.title ?? "",
  url: row.url,
  snippet: row.text.slice(0, 200).toWellFormed(),
  summary: row.text,
  content: withContent ? row.text : "",
  site_name: null,
  site_icon: null,
  date: isoTime(row) ?? null,
  authority: -1,
})

export const dialect: Dialect = {
  longestQuery: 128,
  understand(request) {
    const { query, count, url } = request.body
    if (calls(request, "POST", "/v1/tools/search")) return asked("search", { query, count })
    return calls(request, "POST", "/v1/tools/fetch") ? asked("read", { urls: url }) : asked("unknown")
  },
  refuse(request) {
    if (!request.key || !request.headers.authorization) {
      return { status: 401, headers: {}, body: "Authentication Fails (governor)" }
    }
    return request.operation === "search" ? refuseSearch(request) : refuseRead(request)
  },
  render(request, rows) {
    if (request.operation === "search") {
      return json({ results: rows.map((row) => result(row, request.body.need_content === true)) })
    }
    const page = pageFor(request, rows)
    return page ? json({ content: page.text, title: page.title ?? "" }) : readSample("deepseek/fetch-404-no-content")
  },
  throttle: () => readSample("deepseek/429-rate"),
}
