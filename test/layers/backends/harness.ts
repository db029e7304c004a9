// Asks a vendor through the services, on a fake upstream of its own and with the clock stopped.
import { expect, it } from "vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import type { Backend } from "../../../src/domain/backend/backend.ts"
import { type App, layerApp } from "../../../src/layers/app/app.ts"
import { builtInBackends } from "../../../src/layers/backends/all.ts"
import { layerFetch } from "../../../src/layers/transport/http-client.ts"
import { variableSecrets } from "../../../src/layers/secrets.ts"
import { layerSettings } from "../../../src/layers/settings.ts"
import { Reader } from "../../../src/services/Reader.ts"
import { Search, type SearchOptions } from "../../../src/services/Search.ts"
import { Secrets } from "../../../src/services/Secrets.ts"
import { type Behaviour, healthy, startUpstream, status, type Upstream, type Vendor } from "../../support/upstream.ts"

export const NOW = Date.parse("2027-01-02T10:00:00Z")
export const KEY = "planted-0123456789"
export const GUIDE = "https://example.com/tides/guide"
export const CHAOXI = "https://example.org/zh/chaoxi"

/** Answers whenever the vendor does not, so that no call pauses to try again. */
const spare: Backend = {
  id: "spare",
  operations: {
    search: { medianMs: () => 1, run: () => Effect.succeed({ value: { hits: [{ url: GUIDE, text: "spare" }] } }) },
    read: { medianMs: () => 1, run: ({ url }) => Effect.succeed({ value: { url, text: "spare" } }) },
  },
}

export interface Setup {
  readonly reply?: Behaviour
  readonly keyless?: boolean
  /** The vendor's own settings. */
  readonly own?: object
  readonly settings?: object
}

export const withVendors = async <A, E>(
  vendors: readonly Vendor[],
  { reply = healthy(), keyless, own, settings }: Setup,
  program: (upstream: Upstream) => Effect.Effect<A, E, App>,
): Promise<A> => {
  const upstream = await startUpstream()
  for (const vendor of vendors) upstream.on(vendor, reply)
  const backends = vendors.map((id) => [
    id,
    { baseUrl: upstream.baseUrl(id), ...(!keyless && { apiKey: KEY }), ...own },
  ])
  const given = { use: [...vendors, "spare"], allowKeyless: !!keyless, backends: Object.fromEntries(backends) }
  const app = layerApp({
    settings: layerSettings(Effect.succeed({ ...given, ...settings })),
    secrets: Layer.succeed(Secrets, variableSecrets({})),
    transport: layerFetch,
    backends: [...builtInBackends, spare],
  })
  return Effect.andThen(TestClock.setTime(NOW), program(upstream))
    .pipe(Effect.provide(Layer.provideMerge(app, TestClock.layer())), Effect.runPromise)
    .finally(() => upstream.close())
}

export const search = (vendor: Vendor, setup: Setup = {}, query = "tides", options: SearchOptions = {}) =>
  withVendors([vendor], setup, (upstream) =>
    Effect.gen(function* () {
      const service = yield* Search
      const answer = yield* service.search(query, options)
      const outcome = answer.attempts[0]?.outcome
      const requests = upstream.requests()
      // A route that is cooling down says for how long.
      const again =
        outcome === "rate-limited"
          ? yield* Effect.flip(service.search("again", { use: [vendor], timeoutSeconds: 0.05 }))
          : undefined
      const results = answer.results.filter(({ backends }) => backends.includes(vendor))
      const waitMs = again?._tag === "RateLimited" ? again.retryAfterMs : undefined
      const [sent] = requests
      // Whatever the vendor takes: a body, a tool's arguments or URL parameters.
      const args = { ...Object.fromEntries(sent?.params ?? []), ...sent?.args }
      return { ...answer, results, outcome, waitMs, requests, sent, args }
    }),
  )

export const read = (vendor: Vendor, setup: Setup = {}, url = GUIDE) =>
  withVendors([vendor], setup, (upstream) =>
    Effect.map(
      Reader.use((reader) => reader.read(url)),
      (answer) => ({
        ...answer,
        page: answer.pages[0],
        outcome: answer.attempts[0]?.outcome,
        sent: upstream.requests()[0],
      }),
    ),
  )

type Reading = readonly [name: string, reply: Behaviour, expected: string | object, setup?: Setup]

/** One test for each reply. A string is the attempt's outcome, and an object is matched against the answer. */
export const eachReply = (
  ask: (vendor: Vendor, setup: Setup) => Promise<object>,
  vendor: Vendor,
  readings: readonly Reading[],
): void => {
  for (const [name, reply, expected, setup] of readings) {
    it(`${ask.name}: ${name}`, async () => {
      const wanted = typeof expected === "string" ? { outcome: expected } : expected
      expect(await ask(vendor, { reply, ...setup })).toMatchObject(wanted)
    })
  }
}

type Request = readonly [query: string, options: SearchOptions, args: object, note?: string]

/** One test for each search: what the vendor is sent, and the note if it could not apply a filter. */
export const eachRequest = (vendor: Vendor, requests: readonly Request[], setup: Setup = {}): void => {
  for (const [query, options, args, note] of requests) {
    it(`sends ${query.slice(0, 60)} ${JSON.stringify({ ...options, ...setup }).slice(0, 80)}`, async () => {
      const answer = await search(vendor, setup, query, { ...options, use: [vendor] })
      expect(answer.outcome).toMatch(/^(ok|empty)$/)
      for (const [name, value] of Object.entries(args)) expect(answer.args[name], name).toEqual(value)
      expect(answer.notes.filter((each) => each.startsWith(vendor))).toEqual(
        note ? [expect.stringContaining(note)] : [],
      )
    })
  }
}

export const limited = (waitMs: number) => ({ outcome: "rate-limited", waitMs })

/** An MCP tool's reply of one text block. */
export const toolText = (text: string, more: object = {}): Behaviour =>
  status(200, { jsonrpc: "2.0", id: 1, result: { content: [{ type: "text", text }], ...more } })

export const rpcError = (httpStatus: number, code: number, message = "No"): Behaviour =>
  status(httpStatus, { jsonrpc: "2.0", id: null, error: { code, message } })

export const eventStream = (body: string): Behaviour => status(200, body, { "content-type": "text/event-stream" })

export const manySites = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `s${index}.example.com`)
