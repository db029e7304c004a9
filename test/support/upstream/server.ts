import { EventEmitter, once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import { createServer as createTlsServer } from "node:https"
import type { AddressInfo } from "node:net"
import { healthy } from "./behaviours.ts"
import { dialects, isVendor } from "./dialects.ts"
import type { Behaviour, Incoming, JsonObject, Recorded, Vendor } from "./types.ts"
import { isObject, plain, send, text } from "./wire.ts"

export interface UpstreamOptions {
  /** False keeps memory flat in long benchmarks; `count` still works. */
  readonly record?: boolean
  readonly tls?: { readonly key: string | Buffer; readonly cert: string | Buffer }
  readonly port?: number
}

export interface Upstream {
  readonly url: string
  /** The value for the setting `backends.<vendor>.baseUrl`. */
  baseUrl(vendor: Vendor): string
  on(vendor: Vendor, behaviour: Behaviour): void
  /** Makes every vendor healthy again and forgets all requests. */
  reset(): void
  requests(vendor?: Vendor): Recorded[]
  count(vendor: Vendor): number
  /** The vendor's nth request, counted from 1, once it has arrived. */
  requested(vendor: Vendor, nth?: number): Promise<Recorded>
  close(): Promise<void>
}

function parseObject(source: string): JsonObject {
  try {
    const value: unknown = source === "" ? {} : JSON.parse(source)
    return isObject(value) ? value : {}
  } catch {
    return {}
  }
}

export function readIncoming(
  { method = "GET", headers }: Pick<IncomingMessage, "method" | "headers">,
  target: string,
  source: string,
): Incoming {
  const [path = "", search] = target.split(/\?(.*)/)
  const isForm = headers["content-type"] === "application/x-www-form-urlencoded"
  const body = isForm ? Object.fromEntries(new URLSearchParams(source)) : parseObject(source)
  const call = body.method === "tools/call" && isObject(body.params) ? body.params : undefined
  const bearer = /^Bearer (.+)/i.exec(headers.authorization ?? "")?.[1]
  return {
    method,
    path,
    params: new URLSearchParams(search),
    target,
    headers,
    key: text(headers["x-api-key"]) || text(headers["x-subscription-token"]) || bearer,
    body,
    tool: call && text(call.name),
    args: isObject(call?.arguments) ? call.arguments : body,
  }
}

const closedEarly = (response: ServerResponse): Promise<void> =>
  new Promise((resolve) => response.once("close", () => response.writableEnded || resolve()))

/** Starts one loopback server that stands in for every vendor, each under its own path. */
export async function startUpstream({ record = true, tls, port = 0 }: UpstreamOptions = {}): Promise<Upstream> {
  const usual = healthy()
  const behaviours = new Map<Vendor, Behaviour>()
  const counts = new Map<Vendor, number>()
  const arrivals = new EventEmitter().setMaxListeners(0)
  let records: Recorded[] = []

  const count = (vendor: Vendor): number => counts.get(vendor) ?? 0
  const requests = (vendor?: Vendor): Recorded[] => records.filter((seen) => !vendor || seen.vendor === vendor)

  function answer(message: IncomingMessage, source: string, response: ServerResponse): void {
    const [, vendor = "", target = ""] = /^\/([^/?]*)(.*)/.exec(message.url ?? "") ?? []
    if (!isVendor(vendor)) return send(response, plain("No such vendor", 404))
    const incoming = readIncoming(message, target, source)
    const request = { vendor, ...incoming, ...dialects[vendor].understand(incoming), closed: closedEarly(response) }
    counts.set(vendor, count(vendor) + 1)
    if (record) records.push(request)
    arrivals.emit(vendor)
    // Whatever the behaviour, so that a scripted reply cannot hide a wrong path.
    if (request.operation === "unknown") return send(response, plain("Not Found", 404))
    const behaviour = behaviours.get(vendor) ?? usual
    behaviour(request, response)
  }

  const server = tls ? createTlsServer(tls) : createServer()
  // The vendors' edges keep idle connections far longer than Node's five seconds.
  server.keepAliveTimeout = 120_000
  server.on("request", (message: IncomingMessage, response: ServerResponse) => {
    let source = ""
    message.setEncoding("utf8")
    message.on("data", (chunk: string) => (source += chunk))
    message.on("end", () => answer(message, source, response))
  })
  await once(server.listen(port, "127.0.0.1"), "listening")
  const url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`

  return {
    url,
    baseUrl: (vendor) => `${url}/${vendor}${dialects[vendor].path ?? ""}`,
    on: (vendor, behaviour) => void behaviours.set(vendor, behaviour),
    reset() {
      behaviours.clear()
      counts.clear()
      records = []
    },
    requests,
    count,
    async requested(vendor, nth = 1) {
      if (!record) throw new Error("This upstream was started with record: false.")
      for (;;) {
        const request = requests(vendor)[nth - 1]
        if (request) return request
        await once(arrivals, vendor)
      }
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        server.closeAllConnections()
      }),
  }
}
