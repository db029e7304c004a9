import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Sse from "effect/encoding/Sse"
import * as Latch from "effect/Latch"
import * as Redacted from "effect/Redacted"
import type { Call } from "../../domain/backend/backend.ts"
import { makeBodyBuffer, OVER_THE_LIMIT } from "../../domain/backend/body.ts"
import { unwatched } from "../../domain/backend/network.ts"
import { basicCredentials } from "../../domain/backend/server-url.ts"
import { parseJson } from "../../domain/input/json.ts"
import { limits } from "../../domain/limits.ts"
import type { Route } from "../../domain/routing/routes.ts"
import { version } from "../../domain/version.ts"
import { refusal, type Refusal, unreadable, type WireReply, type WireRequest } from "../../domain/backend/wire.ts"
import type { Outgoing, Receiver, Transport, Watcher } from "../../services/Transport.ts"

// Servers close a stream right after its last event. Waiting that long keeps the connection for the next call.
const STREAM_END_GRACE_MS = 100
// A shorter string is a placeholder rather than a secret, and could occur in any page.
const SHORTEST_REAL_KEY = 12

// A streamed report has an event for each word or so.
const MOST_EVENTS = 100_000

const tooLarge = refusal("upstream", { detail: `its reply is ${OVER_THE_LIMIT}` })

const outgoingOf = (
  { backend, endpoint, key, login }: Route,
  { path = "", params = {}, headers, body }: WireRequest,
): Outgoing => {
  const search = new URLSearchParams(
    Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  )
  const header = backend.key?.header
  const [type, text] =
    body instanceof URLSearchParams ? ["x-www-form-urlencoded", String(body)] : ["json", JSON.stringify(body)]
  return {
    url: `${endpoint}${path}${search.size > 0 ? `?${search}` : ""}`,
    headers: {
      accept: "application/json",
      "user-agent": `searchlayer/${version}`,
      ...(body !== undefined && { "content-type": `application/${type}` }),
      ...headers,
      ...(key && (header ? { [header]: Redacted.value(key) } : { authorization: `Bearer ${Redacted.value(key)}` })),
      ...(login && { authorization: `Basic ${basicCredentials(login)}` }),
    },
    body: body === undefined ? undefined : text,
  }
}

/** Sends one request on a route, and gathers its reply within the size limit. */
const exchange = Effect.fnUntraced(function* (
  transport: Transport["Service"],
  route: Route,
  request: WireRequest,
  watcher: Watcher,
): Effect.fn.Return<WireReply, Refusal> {
  const { key, login } = route
  const secrets = [
    key && Redacted.value(key),
    login && Redacted.value(login.password),
    login && basicCredentials(login),
  ]
  const withoutKey = (text: string): string =>
    secrets.reduce<string>(
      (rest, each = "") => (each.length < SHORTEST_REAL_KEY ? rest : rest.replaceAll(each, "***")),
      text,
    )
  const decoder = new TextDecoder()
  const complete = Latch.makeUnsafe()
  const events: Array<unknown> = []
  const body = makeBodyBuffer()
  let head: Pick<WireReply, "status" | "headers"> = { status: 0, headers: {} }
  let stream: Sse.Parser | undefined
  let size = 0
  let eventCount = 0

  const onEvent = (event: Sse.AnyEvent): void => {
    const json = event._tag === "Event" && ++eventCount <= MOST_EVENTS ? parseJson(withoutKey(event.data)) : undefined
    if (json === undefined) return
    events.push(json)
    if (request.endsAt?.(json)) complete.openUnsafe()
  }
  const receiver: Receiver = {
    ...watcher,
    head: (status, headers) => {
      head = { status, headers }
      if (/^text\/event-stream/i.test(headers["content-type"] ?? ""))
        stream = Sse.makeParser(onEvent, { maxEventSize: Infinity })
      if (status < 300 || status >= 400) return undefined
      return refusal("upstream", {
        status,
        detail: "it redirected, and redirects are refused",
        cure: "Check baseUrl, and any login page of your network.",
      })
    },
    chunk: (bytes) => {
      size += bytes.length
      if (size > limits.replyBytes) return tooLarge
      if (eventCount > MOST_EVENTS) return unreadable
      if (stream) stream.feed(decoder.decode(bytes, { stream: true }))
      else body.add(bytes)
      return undefined
    },
  }

  const sent = transport.send(outgoingOf(route, request), receiver)
  yield* request.endsAt
    ? Effect.raceFirst(sent, Effect.andThen(complete.await, Effect.sleep(STREAM_END_GRACE_MS)))
    : sent
  // The last event may lack its blank line.
  stream?.feed("\n\n")
  const text = withoutKey(decoder.decode(body.bytes()))
  return { ...head, text, json: parseJson(text), events, receivedAt: yield* Clock.currentTimeMillis }
})

/** What a backend's operation is given for one attempt. Its time and money count from the first of its requests. */
export const callOn = (transport: Transport["Service"], route: Route, now: number, watcher: Watcher): Call => {
  let requests = 0
  return {
    key: route.key,
    endpoint: route.endpoint,
    options: route.options,
    now,
    send: (request) =>
      Effect.suspend(() => exchange(transport, route, request, requests++ === 0 ? watcher : unwatched)),
    pages: transport.pages && { ...transport.pages, watcher },
  }
}
