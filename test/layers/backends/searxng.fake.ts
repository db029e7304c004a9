import type { Dialect } from "../../support/upstream/types.ts"
import { json, plain, searchAt, zonelessTime } from "../../support/upstream/wire.ts"

export const dialect: Dialect = {
  longestQuery: 800,
  understand: (request) => searchAt(request, "GET", "/search", request.params.get("q")),
  refuse({ params, query }) {
    if (params.get("format") !== "json") {
      return { status: 200, headers: { "content-type": "text/html" }, body: "<!doctype html><title>SearXNG</title>" }
    }
    if (/(^|\s)!!/.test(query)) return { status: 302, headers: { location: "/searxng/external-bang" }, body: "" }
    return query === "" ? json({ error: "No query" }, 400) : undefined
  },
  render: ({ query }, rows) =>
    json({
      query,
      results: rows.map((row, rank) => ({
        url: row.url,
        title: row.title ?? "",
        content: row.text,
        engine: "duckduckgo",
        engines: ["duckduckgo"],
        score: 1 / (rank + 1),
        publishedDate: zonelessTime(row) ?? null,
      })),
      answers: [],
      corrections: [],
      infoboxes: [],
      suggestions: [],
      unresponsive_engines: [],
    }),
  throttle: () => plain("Too Many Requests", 429),
}
