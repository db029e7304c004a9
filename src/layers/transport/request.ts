// One exchange on Node's own HTTP client.
import * as Http from "node:http"
import * as Https from "node:https"
import type { Socket } from "node:net"
import { pipeline, type Readable } from "node:stream"
import { createBrotliDecompress, createUnzip } from "node:zlib"
import * as Effect from "effect/Effect"
import type { Outgoing, Receiver } from "../../domain/backend/network.ts"
import { refusal, type Refusal } from "../../domain/backend/wire.ts"
import { bareHost } from "../../domain/text/url.ts"
import { SECOND } from "../../domain/time.ts"
import { faultOf } from "./faults.ts"
import { onOwnLoad } from "./own-load.ts"
import { nameOf, portOf, type Proxy } from "./proxy.ts"
import type { TunnelOptions } from "./tunnel.ts"

export interface Connection {
  readonly agent: Http.Agent
  readonly proxy?: Proxy | undefined
}

const CONNECT_MS = 5 * SECOND
const MOST_HEADER_BYTES = 64 * 1024

export const makeAgent = (protocol: string, options: Http.AgentOptions): Http.Agent =>
  new (protocol === "https:" ? Https.Agent : Http.Agent)({
    ...options,
    // Node gives up on an address after 250 ms, which is less than the round trip to a far server.
    autoSelectFamilyAttemptTimeout: SECOND,
  })

const decompressed = (response: Http.IncomingMessage): Readable => {
  const coding = response.headers["content-encoding"]?.toLowerCase() ?? ""
  const decoder = coding === "br" ? createBrotliDecompress() : /gzip|deflate/.test(coding) ? createUnzip() : undefined
  return decoder ? pipeline(response, decoder, () => {}) : response
}

export const sendOn = (
  { agent, proxy }: Connection,
  url: URL,
  { headers, body }: Outgoing,
  receiver: Receiver,
): Effect.Effect<void, Refusal> =>
  Effect.callback<void, Refusal>((resume) => {
    const opened: Array<{ destroy(): void }> = []
    let stopTimers: (() => void) | undefined
    let isSent = false

    const close = (): void => {
      stopTimers?.()
      for (const stream of opened) stream.destroy()
    }
    const end = (refused: Refusal | undefined): void => {
      if (refused === undefined) return
      close()
      resume(Effect.fail(refused))
    }
    const proxyCure = proxy && `Check the proxy (${nameOf(proxy)}).`
    const fail = (error: unknown): void => {
      const fault = faultOf(error)
      // A vendor that was never written to has not failed, however the connection ended.
      const reason = fault.kind === "unreachable" ? fault.reason : undefined
      end(isSent ? fault : { ...fault, kind: "unreachable", reason, cure: fault.cure ?? proxyCure })
    }

    const receive = (response: Http.IncomingMessage): void => {
      const bytes = decompressed(response).on("error", fail)
      opened.push(bytes)
      const fields = Object.entries(response.headers).map(([name, value]) => [name, String(value)])
      const refused = receiver.head(response.statusCode ?? 0, Object.fromEntries(fields))
      if (refused !== undefined) return end(refused)
      bytes.on("data", (chunk: Uint8Array) => end(receiver.chunk(chunk))).on("end", () => resume(Effect.void))
    }

    const options: TunnelOptions = {
      agent,
      protocol: url.protocol,
      host: bareHost(url),
      port: portOf(url),
      path: url.pathname + url.search,
      method: body === undefined ? "GET" : "POST",
      headers: { host: url.host, ...headers, "accept-encoding": "gzip" },
      maxHeaderSize: MOST_HEADER_BYTES,
      onDial: (socket) => opened.push(socket),
    }
    const request = Http.request(options, receive).on("error", fail)
    opened.push(request.end(body))

    isSent = request.reusedSocket
    if (!isSent) {
      const detail = proxy ? "no connection was made through the proxy in time" : "connecting timed out"
      const unconnected = refusal("unreachable", { reason: "connect-timeout", detail, cure: proxyCure })
      const onConnected = (): void => {
        stopTimers?.()
        isSent = true
        receiver.sent()
      }
      receiver.connecting(unconnected)
      // A proxy makes a connection of its own after ours.
      const connectTimer = setTimeout(end, proxy ? 2 * CONNECT_MS : CONNECT_MS, unconnected)
      const stopWatching = onOwnLoad(() => {
        connectTimer.refresh()
        receiver.connecting(unconnected)
      })
      stopTimers = () => {
        clearTimeout(connectTimer)
        stopWatching()
      }
      request.once("socket", (socket: Socket) => {
        if (url.protocol === "https:") socket.once("secureConnect", onConnected)
        else if (socket.connecting) socket.once("connect", onConnected)
        else onConnected()
      })
    }
    return Effect.sync(close)
  })
