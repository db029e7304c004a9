import type { Dialect, Incoming, Recorded, Reply } from "../../support/upstream/types.ts"
import {
  asked,
  calls,
  characters,
  isoDay,
  json,
  outside,
  pageFor,
  readSample,
  sampleFor,
  searchAt,
} from "../../support/upstream/wire.ts"

const SESSION = readSample("zhipu/mcp-initialize").headers["mcp-session-id"]
const MCP_ARGUMENTS = [
  "search_query",
  "search_domain_filter",
  "search_recency_filter",
  "content_size",
  "location",
  "url",
]

const isMcp = ({ path }: Incoming): boolean => /^\/api\/mcp\/(?:web_search_prime|web_reader)\/mcp$/.test(path)

const toolReply = ({ body }: Recorded, message: string): Reply => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: `event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", id: body.id, result: { content: [{ type: "text", text: message }] } })}\n\n`,
})

function refuseMcp(request: Recorded): Reply | undefined {
  if (!request.key) return readSample("zhipu/mcp-200-no-key")
  if (request.body.method === "initialize") return sampleFor(request, "zhipu/mcp-initialize")
  if (request.operation === "handshake") return { status: 202, headers: {}, body: "" }
  if (request.headers["mcp-session-id"] !== SESSION) return sampleFor(request, "zhipu/mcp-200-bad-key")
  const isKnown = Object.keys(request.args).every((name) => MCP_ARGUMENTS.includes(name))
  return isKnown ? undefined : toolReply(request, "MCP error -400: Unknown argument")
}

export const dialect: Dialect = {
  longestQuery: 70,
  understand(request) {
    const { tool, args } = request
    if (isMcp(request) && tool === undefined) return asked("handshake")
    if (isMcp(request) ? tool === "webReader" : calls(request, "POST", "/api/paas/v4/reader"))
      return asked("read", { urls: args.url })
    return isMcp(request)
      ? asked("search", { query: args.search_query })
      : searchAt(request, "POST", "/api/paas/v4/web_search", args.search_query, args.count)
  },
  refuse(request) {
    const { key, operation, body, query, count } = request
    if (isMcp(request)) return refuseMcp(request)
    if (!key) return readSample("zhipu/401-bad-key")
    const isWrong =
      operation === "search" && (!body.search_engine || outside(characters(query), 1, 70) || outside(count, 1, 50))
    return isWrong ? json({ error: { code: "1214", message: "Invalid parameter" } }, 400) : undefined
  },
  render(request, rows) {
    const page = pageFor(request, rows)
    const value =
      request.operation === "read"
        ? { title: page?.title, url: page?.url, content: page?.text }
        : rows.map((row) => ({
            title: row.title ?? "",
            link: row.url,
            content: row.text,
            publish_date: isoDay(row) ?? "",
          }))
    if (isMcp(request)) return toolReply(request, JSON.stringify(JSON.stringify(value)))
    return json(request.operation === "read" ? { reader_result: value } : { id: "1", search_result: value })
  },
  throttle: () => readSample("zhipu/429-rate"),
}
