import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientRequest from "effect/http/HttpClientRequest"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import type { PageNetwork } from "../../domain/backend/network.ts"
import { refusal, type Refusal } from "../../domain/backend/wire.ts"
import { type Outgoing, Transport } from "../../services/Transport.ts"
import { faultOf } from "./faults.ts"
import { watchFetch } from "./fetch-progress.ts"
import { localNetwork } from "./local-network.ts"
import { onOwnLoad } from "./own-load.ts"
import { carrierOf, describeProxy, isLoopback, nameOf, type ProxyFor, proxyFor } from "./proxy.ts"

const toRequest = ({ url, headers, body }: Outgoing): HttpClientRequest.HttpClientRequest =>
  body === undefined
    ? HttpClientRequest.get(url, { headers })
    : HttpClientRequest.bodyText(HttpClientRequest.post(url, { headers }), body, headers["content-type"])

// fetch would carry a key header to wherever a redirect points. This runs inside the client, where the
// RequestInit that an app gave it can be seen, so that the app's own options (its proxy, say) are kept.
const refusingRedirects = <A>(request: A): Effect.Effect<A> =>
  Effect.withFiber((fiber) => {
    const init = Context.getOrUndefined(fiber.context, FetchHttpClient.RequestInit)
    fiber.setContext(Context.add(fiber.context, FetchHttpClient.RequestInit, { ...init, redirect: "manual" }))
    return Effect.succeed(request)
  })

// The client's span would hold the URL, and with it the query; its trace headers would go to the vendor.
const untraced = Context.make(HttpClient.TracerDisabledWhen, () => true)

const check = (refused: Refusal | undefined): Effect.Effect<void, Refusal> =>
  refused ? Effect.fail(refused) : Effect.void

/** `cureFor` gives the advice for a URL that cannot be reached. */
const sendThrough = (
  base: HttpClient.HttpClient,
  cureFor: (url: URL) => string | undefined = () => undefined,
): Transport["Service"]["send"] => {
  const client = HttpClient.withScope(HttpClient.mapRequestEffect(base, refusingRedirects))
  return Effect.fnUntraced(
    function* (request, receiver) {
      const url = new URL(request.url)
      let stopWaiting: (() => void) | undefined
      const onChange = (isSent: boolean): void => {
        stopWaiting?.()
        stopWaiting = undefined
        if (isSent) return receiver.sent()
        const detail = "no connection was made in time"
        const unconnected = refusal("unreachable", { reason: "connect-timeout", detail, cure: cureFor(url) })
        receiver.connecting(unconnected)
        stopWaiting = onOwnLoad(() => receiver.connecting(unconnected))
      }
      yield* Effect.addFinalizer(() => Effect.sync(() => stopWaiting?.()))
      yield* watchFetch(url, onChange)
      const response = yield* client.execute(toRequest(request))
      // An app's client may have got its reply by another request than the one that was watched.
      if (stopWaiting) onChange(true)
      yield* check(receiver.head(response.status, response.headers))
      yield* Stream.runForEach(response.stream, (bytes) => check(receiver.chunk(bytes)))
    },
    Effect.scoped,
    (sending, { url }) =>
      Effect.catchTag(sending, "HttpClientError", ({ reason }) => {
        if (reason._tag === "EmptyBodyError") return Effect.void
        const fault = faultOf(reason)
        return Effect.fail(
          fault.kind === "unreachable" ? { ...fault, cure: fault.cure ?? cureFor(new URL(url)) } : fault,
        )
      }),
    Effect.provideContext(untraced),
  )
}

/** The network as any Effect `HttpClient` gives it. Pages go through it too, so their addresses cannot be seen. */
export const layerHttpClient: Layer.Layer<Transport, never, HttpClient.HttpClient> = Layer.effect(
  Transport,
  Effect.map(HttpClient.HttpClient, (client) => {
    const send = sendThrough(client)
    return Transport.of({ send, pages: { ...localNetwork, carrier: () => "the app's HttpClient", send } })
  }),
)

/** An app's own `fetch`. As with its `HttpClient`, nothing goes round it. */
export const layerOwnFetch = (fetch: typeof globalThis.fetch): Layer.Layer<Transport> =>
  Layer.provide(layerHttpClient, Layer.provide(FetchHttpClient.layer, Layer.succeed(FetchHttpClient.Fetch, fetch)))

// A host may set its proxy variables after it has loaded us.
const proxyOf: ProxyFor = (url) => proxyFor(process.env)(url)

const proxyCure = (url: URL): string | undefined => {
  const proxy = proxyOf(url)
  return proxy && `Check the proxy (${nameOf(proxy)}). Node's own fetch uses it only with NODE_USE_ENV_PROXY=1.`
}

const sendOnNode: PageNetwork["send"] = (...args) =>
  Effect.flatMap(
    Effect.promise(() => import("./node.ts")),
    ({ sendOnce }) => sendOnce(proxyOf)(...args),
  )

/** The process's own `fetch`, which in a host carries the user's proxy. It cannot be held to an address, so pages go round it. */
export const layerFetch: Layer.Layer<Transport> = Layer.effect(
  Transport,
  Effect.map(HttpClient.HttpClient, (client) => {
    const send = sendThrough(client, proxyCure)
    return Transport.of({
      // Some hosts would send even loopback to their proxy.
      send: (request, receiver) =>
        isLoopback(new URL(request.url)) && describeProxy(process.env) !== undefined
          ? sendOnNode(request, receiver, undefined)
          : send(request, receiver),
      pages: { ...localNetwork, carrier: carrierOf(proxyOf), send: sendOnNode },
    })
  }),
).pipe(Layer.provide(FetchHttpClient.layer))
