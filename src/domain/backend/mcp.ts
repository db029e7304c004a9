import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Answer } from "./backend.ts"
import { reader } from "../input/json.ts"
import { version } from "../version.ts"
import { kindOfStatus, refusal, type Refusal, unreadable, type WireReply, type WireRequest } from "./wire.ts"
import { Figure, maybe, Rows, Text } from "./rows.ts"

const isReply = (message: unknown): boolean =>
  Predicate.hasProperty(message, "result") || Predicate.hasProperty(message, "error")

const post = (message: object, headers?: WireRequest["headers"]): WireRequest => ({
  headers: { accept: "application/json, text/event-stream", ...headers },
  body: { jsonrpc: "2.0", ...message },
  endsAt: isReply,
})

/** One tool call. Most servers need no handshake before it. */
export const callTool = (name: string, args: object, headers?: WireRequest["headers"]): WireRequest =>
  post({ id: 1, method: "tools/call", params: { name, arguments: args } }, headers)

/** The two steps of the handshake. */
export const initialize: WireRequest = post({
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "searchlayer", version } },
})
export const initialized = (session: WireRequest["headers"]): WireRequest =>
  post({ method: "notifications/initialized" }, session)

const readMessage = reader(
  Schema.Struct({
    error: maybe(Schema.Struct({ code: Figure, message: Text })),
    result: maybe(
      Schema.Struct({
        content: maybe(Rows),
        structuredContent: Schema.optionalKey(Schema.Unknown),
        isError: maybe(Schema.Boolean),
        _meta: maybe(Schema.Record(Schema.String, Schema.Unknown)),
      }),
    ),
  }),
)
const readBlock = reader(Schema.Struct({ type: Schema.Literal("text"), text: Schema.String }))

export interface ToolResult {
  readonly text: string
  readonly structured: unknown
  readonly meta: Readonly<Record<string, unknown>>
}

const BAD_REQUEST_CODES = new Set([-32700, -32600, -32601, -32602])

/** A failure that the vendor reports inside a 200 with the status that it stands for. */
export const reportedStatus = (status: string | undefined): Refusal | undefined =>
  status === undefined ? undefined : refusal(kindOfStatus(Number(status)), { status: Number(status) })

/**
 * Reads a tool's reply, as JSON or as an event stream. `classify` sees only what is flagged as an error,
 * so page text that quotes an error sentence never passes for one.
 */
export const readTool = <Output>(
  reply: WireReply,
  classify: (error: string, meta: ToolResult["meta"]) => Refusal | undefined,
  read: (result: ToolResult) => Answer<Output> | Refusal,
): Answer<Output> | Refusal => {
  const { error, result } = readMessage([reply.json, ...reply.events].find(isReply)) ?? {}
  const failed = refusal("upstream", { detail: "it reported an error" })
  if (error)
    return (
      classify(error.message ?? "", {}) ?? (BAD_REQUEST_CODES.has(error.code ?? 0) ? refusal("bad-request") : failed)
    )
  if (result === undefined) return unreadable
  const text = result.content?.map(readBlock).find((block) => block !== undefined)?.text ?? ""
  const meta = result._meta ?? {}
  if (!result.isError) return read({ text, structured: result.structuredContent, meta })
  return classify(text, meta) ?? (/^MCP error -32(?:700|60[012])/.test(text) ? refusal("bad-request") : failed)
}
