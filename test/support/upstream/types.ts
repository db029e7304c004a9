import type { IncomingHttpHeaders, ServerResponse } from "node:http"

/** A backend's id, for which there is a fake. */
export type Vendor = string

/** Tavily's extract is "read". "unknown" is a path or tool that the vendor does not have. */
export type Operation =
  | "search"
  | "read"
  | "crawl"
  | "map"
  | "research"
  | "research-status"
  | "usage"
  | "handshake"
  | "unknown"

export type JsonObject = Readonly<Record<string, unknown>>

/** A request as it arrived, before the vendor's dialect has read it. */
export interface Incoming {
  readonly method: string
  /** What follows the vendor's prefix, without the query string: "/v1/tools/search", "/mcp". */
  readonly path: string
  readonly params: URLSearchParams
  /** The same as `path`, with the query string as it was sent. */
  readonly target: string
  readonly headers: IncomingHttpHeaders
  /** The credential, from whichever header carried it. */
  readonly key: string | undefined
  /** Empty unless the body was a JSON object or a form. */
  readonly body: JsonObject
  /** The MCP tool that was called. */
  readonly tool: string | undefined
  /** The MCP tool's arguments; for other vendors, the body. */
  readonly args: JsonObject
}

export interface Asked {
  readonly operation: Operation
  /** The search words or research question; empty when the operation has none. */
  readonly query: string
  /** The pages to read, or the root of a crawl or map. */
  readonly urls: readonly string[]
  readonly count: number | undefined
}

export interface Recorded extends Incoming, Asked {
  readonly vendor: Vendor
  /** Resolves only if the connection closes before the reply has ended. */
  readonly closed: Promise<void>
}

export type Behaviour = (request: Recorded, response: ServerResponse) => void

export interface Row {
  readonly url: string
  readonly title?: string | null
  readonly text: string
  /** ISO 8601; each vendor respells it. */
  readonly date?: string
}

export interface Reply {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  readonly body: string
}

/** How one vendor speaks. */
export interface Dialect {
  /** What its endpoint has after the host, such as "/mcp". */
  readonly path?: string
  /** The header that takes the key bare, if it is no bearer token. */
  readonly keyHeader?: string
  /** In characters. */
  readonly longestQuery?: number
  readonly understand: (request: Incoming) => Asked
  /** The real service's answer to a request that it does not accept. */
  readonly refuse: (request: Recorded) => Reply | undefined
  readonly render: (request: Recorded, rows: readonly Row[]) => Reply
  readonly throttle: (request: Recorded) => Reply
}
