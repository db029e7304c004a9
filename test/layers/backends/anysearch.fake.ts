import type { Dialect, Reply } from "../../support/upstream/types.ts"
import { asked, calls, json, outside, pageFor, readSample, searchAt } from "../../support/upstream/wire.ts"

const success = (data: object): Reply => json({ code: 0, message: "success", request_id: "1", data })

export const dialect: Dialect = {
  understand: (request) =>
    calls(request, "POST", "/v1/extract")
      ? asked("read", { urls: request.body.url })
      : searchAt(request, "POST", "/v1/search", request.body.query, request.body.max_results),
  refuse({ operation, body, query, count }) {
    const isWrong = operation === "read" ? Object.keys(body).join() !== "url" : query === "" || outside(count, 1, 10)
    return isWrong ? json({ code: -1, message: "Invalid request." }, 400) : undefined
  },
  render(request, rows) {
    if (request.operation === "search")
      return success({ results: rows.map((row) => ({ title: row.title ?? "", url: row.url, content: row.text })) })
    const page = pageFor(request, rows)
    return page
      ? success({ url: page.url, title: page.title, content: page.text })
      : readSample("anysearch/extract-422-failed")
  },
  throttle: () => readSample("anysearch/429-rate"),
}
