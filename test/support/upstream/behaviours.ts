import { dialects } from "./dialects.ts"
import { generatedRows } from "./generated.ts"
import type { Behaviour, Operation, Recorded, Reply, Row } from "./types.ts"
import { json, plain, readSample, sampleFor, send } from "./wire.ts"

/** Answers with these rows in the vendor's shape, unless the real one would refuse. A page with no row has failed. */
export const rows =
  (given: readonly Row[] | ((request: Recorded) => readonly Row[])): Behaviour =>
  (request, response) => {
    const { refuse, render } = dialects[request.vendor]
    send(response, refuse(request) ?? render(request, typeof given === "function" ? given(request) : given))
  }

export const healthy = (): Behaviour => rows(generatedRows)

export function sample(name: string): Behaviour {
  readSample(name) // A misspelt name should fail the test here, not pass for a vendor's outage.
  return (request, response) => send(response, sampleFor(request, name))
}

/** A string body is sent as text, anything else as JSON. Header names are lower case. */
export function status(code: number, body: unknown = "", headers: Reply["headers"] = {}): Behaviour {
  const reply = typeof body === "string" ? plain(body, code) : json(body, code)
  return (_request, response) => send(response, { ...reply, headers: { ...reply.headers, ...headers } })
}

/** Never sends the headers. */
export const hang = (): Behaviour => () => {}

/** Sends a 200's headers, then a body that never ends. */
export const trickle =
  (everyMs = 20): Behaviour =>
  ({ vendor }, response) => {
    const [type, filler] = vendor === "exa" ? ["text/event-stream", ": keepalive\n\n"] : ["application/json", " "]
    response.writeHead(200, { "content-type": type }).write(filler)
    const timer = setInterval(() => response.write(filler), everyMs)
    response.once("close", () => clearInterval(timer))
  }

/** Drops the connection without a reply. */
export const disconnect = (): Behaviour => (_request, response) => void response.destroy()

export const delayed =
  (ms: number | (() => number), behaviour = healthy()): Behaviour =>
  (request, response) => {
    const timer = setTimeout(() => behaviour(request, response), typeof ms === "number" ? ms : ms())
    response.once("close", () => clearTimeout(timer))
  }

/** One behaviour for each request; the last repeats. */
export function inTurn(first: Behaviour, ...rest: Behaviour[]): Behaviour {
  let next = first
  return (request, response) => {
    const current = next
    next = rest.shift() ?? current
    current(request, response)
  }
}

export const echoKey =
  (): Behaviour =>
  ({ key }, response) => {
    const message = `Authentication Fails, Your api key: ${key} is invalid`
    send(response, json({ error: { message, type: "authentication_error" }, detail: { error: message }, message }, 401))
  }

export const byKey =
  (behaviours: Readonly<Record<string, Behaviour>>, otherwise = healthy()): Behaviour =>
  (request, response) =>
    (behaviours[request.key ?? ""] ?? otherwise)(request, response)

export const byOperation =
  (behaviours: Partial<Record<Operation, Behaviour>>, otherwise = healthy()): Behaviour =>
  (request, response) =>
    (behaviours[request.operation] ?? otherwise)(request, response)

/** The vendor's own way of saying "too many requests", which differs with and without a key. */
export const throttled = (): Behaviour => (request, response) =>
  send(response, dialects[request.vendor].throttle(request))

/** A sliding second for each key. Refused requests do not count. */
export function limited({ perSecond }: { readonly perSecond: number }, behaviour = healthy()): Behaviour {
  const admitted = new Map<string | undefined, number[]>()
  return (request, response) => {
    const now = performance.now()
    const recent = (admitted.get(request.key) ?? []).filter((at) => now - at < 1000)
    if (recent.length >= perSecond) return throttled()(request, response)
    admitted.set(request.key, [...recent, now])
    behaviour(request, response)
  }
}
