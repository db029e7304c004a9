import type { Dialect, Recorded, Reply, Row } from "../../support/upstream/types.ts"
import {
  asked,
  calls,
  isoDay,
  isoTime,
  json,
  missingUrls,
  outside,
  readSample,
  sampleFor,
} from "../../support/upstream/wire.ts"

const advancedTool = "web_search_advanced_exa"
const defaultTools = ["web_search_exa", "web_fetch_exa"]

function toolReply(request: Recorded, text: string, isError?: true): Reply {
  const message = { result: { content: [{ type: "text", text }], isError }, jsonrpc: "2.0", id: request.body.id }
  return {
    status: 200,
    headers: { "content-type": "text/event-stream", "cache-control": "no-cache" },
    body: `event: message\ndata: ${JSON.stringify(message)}\n\n`,
  }
}

const protocolError = (status: number, code: number, message: string): Reply =>
  json({ jsonrpc: "2.0", error: { code, message }, id: null }, status)

const limit = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined)

function searchText(rows: readonly Row[]): string {
  if (rows.length === 0) return "No search results found. Please try a different query."
  const record = (row: Row): string =>
    `Title: ${row.title || "N/A"}\nURL: ${row.url}\nPublished: ${isoTime(row) ?? "N/A"}\nAuthor: N/A\nHighlights:\n${row.text}`
  return rows.map(record).join("\n\n---\n\n")
}

export const apiResult = (row: Row): object => ({
  id: row.url,
  url: row.url,
  title: row.title ?? null,
  publishedDate: isoTime(row),
})

export const apiEnvelope = {
  requestId: "00000000000000000000000000000001",
  searchTime: 1,
  costDollars: { total: 0.007 },
}

function advancedText({ args }: Recorded, rows: readonly Row[]): string {
  const results = rows.map((row) => ({
    ...apiResult(row),
    text: row.text.slice(0, limit(args.textMaxCharacters)),
    highlights: args.enableHighlights === true ? [row.text] : undefined,
  }))
  return JSON.stringify({ ...apiEnvelope, results: results.length > 0 ? results : undefined })
}

function readReply(request: Recorded, rows: readonly Row[]): Reply {
  const failures = missingUrls(request, rows).map((url) => `${url}: CRAWL_NOT_FOUND`)
  if (rows.length === 0) return toolReply(request, `Error fetching URL(s): ${failures.join("; ")}`, true)
  const pages = rows.map((row) => {
    const published = row.date ? `Published: ${isoDay(row)}\n` : ""
    const body = row.text.slice(0, limit(request.args.maxCharacters) ?? 3000)
    return `# ${row.title || "(no title)"}\nURL: ${row.url}\n${published}\n${body}`
  })
  const errors = failures.map((failure) => `Error fetching ${failure}`).join("\n")
  return toolReply(request, [...pages, errors].filter(Boolean).join("\n\n"))
}

export const dialect: Dialect = {
  path: "/mcp",
  keyHeader: "x-api-key",
  understand(request) {
    const { tool, args } = request
    if (!calls(request, "POST", "/mcp")) return asked("unknown")
    if (tool === "web_fetch_exa") return asked("read", { urls: args.urls })
    return asked("search", { query: args.query, count: args.numResults })
  },
  refuse(request) {
    const { tool, params, headers, operation } = request
    if (!headers.accept?.includes("application/json") || !headers.accept.includes("text/event-stream")) {
      return protocolError(
        406,
        -32000,
        "Not Acceptable: Client must accept both application/json and text/event-stream",
      )
    }
    if (tool === undefined) return protocolError(400, -32700, "Parse error: Invalid JSON-RPC message")
    if (!request.key && (params.has("login") || params.get("client")?.includes("plugin"))) {
      return protocolError(401, -32000, "Authentication required. Use OAuth or provide an API key.")
    }
    const offered = params.get("tools")?.split(",") ?? defaultTools
    if (!offered.includes(tool) || ![...defaultTools, advancedTool].includes(tool)) {
      return toolReply(request, `MCP error -32602: Tool ${tool} not found`, true)
    }
    const blank = operation === "read" ? request.urls.length === 0 : request.query.trim() === ""
    const isWrong = blank || outside(request.count, 1, 100) || outside(limit(request.args.maxAgeHours), -1, 720)
    return isWrong ? sampleFor(request, "exa/200-bad-arguments") : undefined
  },
  render(request, rows) {
    if (request.operation === "read") return readReply(request, rows)
    return toolReply(request, request.tool === advancedTool ? advancedText(request, rows) : searchText(rows))
  },
  throttle(request) {
    if (!request.key) return readSample("exa/429-burst")
    const message = `${request.tool} error (429): Rate limit exceeded: 10 requests per second for your team.`
    return toolReply(request, message, true)
  },
}
