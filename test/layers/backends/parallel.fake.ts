import type { Dialect, Recorded, Reply, Row } from "../../support/upstream/types.ts"
import {
  asked,
  calls,
  isoDay,
  json,
  missingUrls,
  readSample,
  sampleFor,
  text,
  texts,
} from "../../support/upstream/wire.ts"

const settingsHeaders = ["x-parallel-search-config", "x-parallel-mcp-config"]

const reply = (request: Recorded, message: object): Reply => json({ jsonrpc: "2.0", id: request.body.id, ...message })

function toolError(request: Recorded, reason: string): Reply {
  const content = [{ type: "text", text: `Error executing tool ${request.tool}: ${reason}` }]
  return reply(request, { result: { content, isError: true } })
}

/** The legacy server reports a cost on keyless calls too. */
const toolResult = (request: Recorded, sku: string, payload: object): Reply =>
  reply(request, {
    result: {
      _meta: { "parallel/usage": [{ name: sku, count: 1, cost_usd: 0.001 }] },
      content: [{ type: "text", text: JSON.stringify(payload, null, 2) }],
      structuredContent: payload,
      isError: false,
    },
  })

const result = (row: Row): object => ({
  url: row.url,
  title: row.title ?? null,
  publish_date: isoDay(row) ?? null,
  excerpts: row.text === "" ? [] : [row.text],
})

export const dialect: Dialect = {
  path: "/mcp",
  longestQuery: 200,
  understand(request) {
    const { tool, args } = request
    if (!calls(request, "POST", "/mcp")) return asked("unknown")
    if (tool === "web_fetch") return asked("read", { urls: args.urls, query: args.objective })
    return asked("search", { query: args.objective })
  },
  refuse(request) {
    const { tool, args, urls } = request
    if (!request.key && settingsHeaders.some((name) => name in request.headers)) {
      return readSample("parallel/401-bad-key")
    }
    if (tool === "web_fetch") {
      if (urls.length === 0 || urls.length > 20) return toolError(request, "urls must hold between 1 and 20 URLs.")
      return text(args.objective).length > 200
        ? toolError(request, "objective must be at most 200 characters.")
        : undefined
    }
    if (tool !== "web_search") return reply(request, { error: { code: -32602, message: `Unknown tool: ${tool}` } })
    const queries = Array.isArray(args.search_queries) ? texts(args.search_queries) : []
    if (queries.length === 0 || queries.includes("")) return sampleFor(request, "parallel/200-bad-arguments")
    return request.query === "" ? toolError(request, "objective is required.") : undefined
  },
  render(request, rows) {
    if (request.operation === "search") {
      const payload = { search_id: "search_1", results: rows.map(result), warnings: null, metadata: null }
      return toolResult(request, "sku_search", payload)
    }
    const whole = request.args.full_content === true
    return toolResult(request, "sku_extract_excerpts", {
      extract_id: "extract_1",
      results: rows.map((row) => ({
        ...result({ ...row, text: row.text.slice(0, 500).toWellFormed() }),
        full_content: whole ? row.text : null,
      })),
      errors: missingUrls(request, rows).map((url) => ({
        url,
        error_type: "http_error",
        http_status_code: 404,
        content: null,
      })),
      warnings: null,
    })
  },
  throttle: (request) =>
    request.key ? toolError(request, "429: Rate limit exceeded") : sampleFor(request, "parallel/200-rate-limited"),
}
