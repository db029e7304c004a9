import { apiEnvelope, apiResult } from "./exa.fake.ts"
import type { Dialect } from "../../support/upstream/types.ts"
import { asked, calls, json } from "../../support/upstream/wire.ts"

/** Exa's REST API, which only the benchmark's peers call. */
export const dialect: Dialect = {
  understand: (request) =>
    calls(request, "POST", "/search")
      ? asked("search", { query: request.body.query, count: request.body.numResults })
      : asked("unknown"),
  refuse: ({ key }) => (key ? undefined : json({ error: "Invalid API key", tag: "INVALID_API_KEY" }, 401)),
  render: (_request, rows) =>
    json({ ...apiEnvelope, results: rows.map((row) => ({ ...apiResult(row), highlights: [row.text] })) }),
  throttle: () => json({ error: "Rate limit exceeded", tag: "RATE_LIMIT_EXCEEDED" }, 429, { "retry-after": "1" }),
}
