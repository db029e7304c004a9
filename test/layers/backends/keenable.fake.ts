import type { Dialect, Reply } from "../../support/upstream/types.ts"
import { asked, calls, isoTime, json, outside, pageFor, readSample, searchAt } from "../../support/upstream/wire.ts"

const FIELDS =
  "query max_results snippet_max_length mode site exclude_domains published_after published_before disable_cards"

const failure = (status: number, type: string, code: string): Reply => json({ error: "Failed", type, code }, status)

export const dialect: Dialect = {
  keyHeader: "x-api-key",
  understand(request) {
    const plainPath = { ...request, path: request.path.replace(/\/public$/, "") }
    return calls(plainPath, "GET", "/v1/fetch")
      ? asked("read", { urls: request.params.get("url") })
      : searchAt(plainPath, "POST", "/v1/search", request.body.query, request.body.max_results)
  },
  refuse({ path, key, headers, body, count }) {
    if (!path.endsWith("/public") && !key) return failure(401, "authentication_error", "missing_api_key")
    if (path.endsWith("/public") && !headers["x-keenable-title"]) return readSample("keenable/400-no-title")
    const isUnknown = Object.keys(body).some((name) => !FIELDS.split(" ").includes(name))
    const isWrong = outside(count, 1, 50) || Array.isArray(body.site)
    return isUnknown || isWrong ? failure(400, "invalid_request_error", "invalid_parameter") : undefined
  },
  render(request, rows) {
    if (request.operation === "search") {
      const results = rows.map((row) => ({
        title: row.title ?? "",
        url: row.url,
        description: "",
        snippet: row.text,
        published_at: isoTime(row),
      }))
      return json({ query: request.query, mode: "pro", results })
    }
    const page = pageFor(request, rows)
    return page
      ? json({ url: page.url, title: page.title, content: page.text })
      : failure(404, "target_error", "page_not_found")
  },
  throttle: ({ key }) =>
    json({ type: "rate_limit_error", code: `${key ? "" : "public_"}rate_limit_per_second` }, 429, {
      "retry-after": "1",
    }),
}
