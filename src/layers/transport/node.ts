import type { AgentOptions } from "node:http"
import { isIP, type LookupFunction } from "node:net"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { PageNetwork } from "../../domain/backend/network.ts"
import { refusal, type Refusal } from "../../domain/backend/wire.ts"
import { MINUTE } from "../../domain/time.ts"
import { Transport } from "../../services/Transport.ts"
import { localNetwork } from "./local-network.ts"
import { carrierOf, type Environment, type Proxy, PROXY_EXAMPLES, type ProxyFor, proxyFor } from "./proxy.ts"
import { type Connection, makeAgent, sendOn } from "./request.ts"

// A model thinks for a while between searches, and a new TLS connection costs two round trips.
const KEEP_ALIVE: AgentOptions = { keepAlive: true, keepAliveMsecs: MINUTE, timeout: 1.5 * MINUTE }

const connectionOf = (
  url: URL,
  proxy: Proxy | undefined,
  options: AgentOptions,
): Effect.Effect<Connection, Refusal> => {
  if (proxy === undefined) return Effect.sync(() => ({ agent: makeAgent(url.protocol, options) }))
  const { variable, url: proxyUrl } = proxy
  if (proxyUrl === undefined) {
    const cure = `Unset it, or set it to one such as ${PROXY_EXAMPLES}.`
    return Effect.fail(refusal("unreachable", { detail: `${variable} is not a proxy URL`, cure }))
  }
  return Effect.map(
    Effect.promise(() => import("./tunnel.ts")),
    ({ TunnelAgent }) => ({ agent: new TunnelAgent(proxyUrl, url.protocol, options), proxy }),
  )
}

/** Answers every look-up with these addresses, so that a name cannot be checked as one address and opened as another. */
const pinnedTo =
  (addresses: ReadonlyArray<string>): LookupFunction =>
  (_host, { all }, done) => {
    const found = addresses.map((address) => ({ address, family: isIP(address) }))
    // Node expects the answer later, and would otherwise raise a connect error before anyone listens.
    setImmediate(() => (all ? done(null, found) : done(null, found[0]?.address ?? "", found[0]?.family)))
  }

/** Sends on a connection that is used once, so that no page is served by an address that was checked for another. */
export const sendOnce =
  (proxyOf: ProxyFor): PageNetwork["send"] =>
  (request, receiver, addresses) => {
    const url = new URL(request.url)
    return Effect.flatMap(
      addresses ? connectionOf(url, undefined, { lookup: pinnedTo(addresses) }) : connectionOf(url, proxyOf(url), {}),
      (connection) => sendOn(connection, url, request, receiver),
    )
  }

/** The network for a process that we own: it obeys the proxy variables, and keeps connections between searches. */
export const layerNode = (env: Environment): Layer.Layer<Transport> =>
  Layer.effect(
    Transport,
    Effect.gen(function* () {
      const proxyOf = proxyFor(env)
      const byOrigin = new Map<string, Connection>()
      yield* Effect.addFinalizer(() => Effect.sync(() => byOrigin.forEach(({ agent }) => agent.destroy())))

      return Transport.of({
        send: Effect.fnUntraced(function* (request, receiver) {
          const url = new URL(request.url)
          const made = byOrigin.get(url.origin) ?? (yield* connectionOf(url, proxyOf(url), KEEP_ALIVE))
          // Another call may have made one meanwhile.
          const connection = byOrigin.get(url.origin) ?? made
          byOrigin.set(url.origin, connection)
          yield* sendOn(connection, url, request, receiver)
        }),
        pages: { ...localNetwork, carrier: carrierOf(proxyOf), send: sendOnce(proxyOf) },
      })
    }),
  )
