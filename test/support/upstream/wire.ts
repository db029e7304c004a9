// Small readers and writers that every dialect shares.
import { readFileSync } from "node:fs"
import type { ServerResponse } from "node:http"
import type { Asked, Incoming, JsonObject, Operation, Recorded, Reply, Row } from "./types.ts"

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value)

export const text = (value: unknown): string => (typeof value === "string" ? value : "")

export const texts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string")

export const characters = (value: string): number => Array.from(value).length

export const outside = (count: number | undefined, least: number, most: number): boolean =>
  count !== undefined && !(Number.isInteger(count) && count >= least && count <= most)

export const calls = (request: Incoming, method: string, path: string): boolean =>
  request.method === method && request.path === path

export const asked = (
  operation: Operation,
  parts: { query?: unknown; urls?: unknown; count?: unknown } = {},
): Asked => ({
  operation,
  query: text(parts.query),
  urls: texts(parts.urls),
  count: parts.count === undefined || parts.count === null ? undefined : Number(parts.count),
})

export const searchAt = (request: Incoming, method: string, path: string, query: unknown, count?: unknown): Asked =>
  calls(request, method, path) ? asked("search", { query, count }) : asked("unknown")

export const isoTime = (row: Row): string | undefined => row.date && new Date(row.date).toISOString()
export const isoDay = (row: Row): string | undefined => isoTime(row)?.slice(0, 10)
export const zonelessTime = (row: Row): string | undefined => isoTime(row)?.slice(0, 19)

export const beijingTime = (row: Row): string | undefined =>
  row.date && new Date(Date.parse(row.date) + 8 * 3_600_000).toISOString().slice(0, 19)

/** For vendors that read one page a call. */
export const pageFor = (request: Recorded, rows: readonly Row[]): Row | undefined =>
  rows.find((row) => row.url === request.urls[0]) ?? rows[0]

/** For vendors that read several pages a call, and list those that failed. */
export const missingUrls = (request: Recorded, rows: readonly Row[]): string[] =>
  request.urls.filter((url) => !rows.some((row) => row.url === url))

export const json = (body: unknown, status = 200, headers: Reply["headers"] = {}): Reply => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(body),
})

export const plain = (body: string, status = 200): Reply => ({
  status,
  headers: { "content-type": "text/plain; charset=utf-8" },
  body,
})

export function send(response: ServerResponse, reply: Reply): void {
  response.writeHead(reply.status, { "content-length": Buffer.byteLength(reply.body), ...reply.headers })
  response.end(reply.body)
}

const samples = new Map<string, Reply>()

/** A recorded reply from test/fixtures, named like "deepseek/402-no-balance". */
export function readSample(name: string): Reply {
  const known = samples.get(name)
  if (known) return known
  const file = readFileSync(new URL(`../../fixtures/${name}.http`, import.meta.url), "utf8")
  const headEnd = file.indexOf("\n\n")
  const [statusLine = "", ...headerLines] = file.slice(0, headEnd).split("\n")
  const reply: Reply = {
    status: Number(statusLine.split(" ")[1]),
    headers: Object.fromEntries(headerLines.map((line) => line.split(/: (.*)/, 2))),
    body: file.slice(headEnd + 2),
  }
  samples.set(name, reply)
  return reply
}

/** The MCP samples answer the id 1, written just before or just after "jsonrpc". */
export function sampleFor(request: Incoming, name: string): Reply {
  const reply = readSample(name)
  if (request.body.id === undefined) return reply
  const id = JSON.stringify(request.body.id)
  return { ...reply, body: reply.body.replace(/(?<="jsonrpc":"2\.0","id":)1(?=[,}])/, () => id) }
}
