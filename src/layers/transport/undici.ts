import { EventEmitter } from "node:events"
import { pipeline, type Readable } from "node:stream"
import { createUnzip } from "node:zlib"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Dispatcher } from "undici"
import connectThrough from "undici/lib/api/api-connect.js"
import request from "undici/lib/api/api-request.js"
import BaseDispatcher from "undici/lib/dispatcher/dispatcher.js"
import EnvHttpProxyAgent from "undici/lib/dispatcher/env-http-proxy-agent.js"
import { MINUTE, SECOND } from "../../domain/time.ts"
import { refusal, type Refusal } from "../../domain/backend/wire.ts"
import { Transport } from "../../services/Transport.ts"
import { faultOf } from "./faults.ts"
import { describeProxy, type Proxies } from "./proxy.ts"

// What undici's entry point would have done: the proxy agent opens its tunnels with `connect`.
Object.assign(BaseDispatcher.prototype, { request, connect: connectThrough })

const connect = { timeout: 5 * SECOND }
// An agent thinks for a while between searches, and a new TLS connection costs two round trips. The deadline is ours.
const options = { keepAliveTimeout: 1.5 * MINUTE, headersTimeout: 0, bodyTimeout: 0, connect, proxyTls: connect }

const send =
  (agent: Dispatcher, explain: (error: unknown) => Refusal): Transport["Service"]["send"] =>
  (outgoing, receiver) =>
    Effect.callback<void, Refusal>((resume) => {
      const signal = new EventEmitter()
      const abort = (): void => void signal.emit("abort")
      const end = (refused: Refusal | undefined): void => {
        if (refused === undefined) return
        resume(Effect.fail(refused))
        abort()
      }
      const receive = ({ statusCode, headers, body }: Dispatcher.ResponseData): void => {
        const zipped = /gzip|deflate/.test(String(headers["content-encoding"]))
        const bytes: Readable = zipped ? pipeline(body, createUnzip(), () => {}) : body
        bytes.on("error", (error) => end(explain(error)))
        end(
          receiver.head(
            statusCode,
            Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
          ),
        )
        bytes.on("data", (chunk: Uint8Array) => {
          const refused = receiver.chunk(chunk)
          if (refused !== undefined) bytes.destroy()
          end(refused)
        })
        bytes.on("end", () => resume(Effect.void))
      }
      const { origin, pathname, search } = new URL(outgoing.url)
      const { body = null } = outgoing
      const headers = { ...outgoing.headers, "accept-encoding": "gzip" }
      agent
        .request({ origin, path: pathname + search, method: body === null ? "GET" : "POST", headers, body, signal })
        .then(receive, (error: unknown) => end(explain(error)))
      return Effect.sync(abort)
    })

/** The network for a process that we own: it obeys the proxy variables, and keeps connections between searches. */
export const layerUndici = (proxies: Proxies): Layer.Layer<Transport> => {
  const proxy = describeProxy(proxies)
  const explain = (error: unknown): Refusal => {
    const fault = faultOf(error)
    const cure = `Check the proxy (${proxy}), which HTTPS_PROXY or HTTP_PROXY sets.`
    return proxy !== undefined && fault.kind === "unreachable" ? { ...fault, cure } : fault
  }
  const badProxy = refusal("unreachable", {
    detail: "HTTPS_PROXY or HTTP_PROXY is not a proxy URL",
    cure: "Set it to one such as http://127.0.0.1:7890.",
  })
  return Layer.effect(
    Transport,
    Effect.acquireRelease(
      Effect.try(() => new EnvHttpProxyAgent({ ...options, ...proxies })),
      (agent) => Effect.promise(() => agent.destroy()),
    ).pipe(
      Effect.map((agent) => Transport.of({ send: send(agent, explain) })),
      Effect.orElseSucceed(() => Transport.of({ send: () => Effect.fail(badProxy) })),
    ),
  )
}
