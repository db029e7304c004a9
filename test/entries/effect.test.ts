import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { inspect } from "node:util"
import { afterAll, beforeEach, describe, expect, it } from "@effect/vitest"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as Layer from "effect/Layer"
import * as Metric from "effect/Metric"
import * as Redacted from "effect/Redacted"
import * as Tracer from "effect/Tracer"
import { Audit, Cache, layer, layerHttpClient, Search, StoreFailure } from "../../src/entries/effect/index.ts"
import { memoryAudit, memorySecrets, results, scripted } from "../../src/entries/testing/index.ts"
import { tempDir } from "../support/process.ts"
import { echoKey, hang, startUpstream, status } from "../support/upstream.ts"

const upstream = await startUpstream()
beforeEach(() => upstream.reset())
afterAll(() => upstream.close())

const KEY = "brave-0123456789abcdef"
const QUERY = "zanzibar quokka"

const brave = (own = {}) => ({ use: ["brave"], backends: { brave: { baseUrl: upstream.baseUrl("brave"), ...own } } })
const search = Search.use((it) => it.search(QUERY))
const searchOn = (program) => Effect.provide(search, program)
const withConfig = (variables) => Layer.provide(ConfigProvider.layer(ConfigProvider.fromUnknown(variables)))
const keysSent = () => upstream.requests().map(({ key }) => key)
const own = (id) => scripted(id, { search: results(`https://${id}.example/`) })

describe("keys", () => {
  it.live("come from the app's ConfigProvider, by the usual name or by a reference", () =>
    Effect.gen(function* () {
      const config = withConfig({ BRAVE_API_KEY: KEY, OTHER: "other" })
      const { results: found } = yield* searchOn(layer(brave()).pipe(config))
      expect(found[0].backends).toEqual(["brave"])
      yield* searchOn(layer(brave({ apiKey: { source: "env", id: "OTHER" } })).pipe(config))
      expect(keysSent()).toEqual([KEY, "other"])
      const missing = yield* Effect.flip(searchOn(layer(brave()).pipe(withConfig({}))))
      expect(missing).toMatchObject({ _tag: "MissingApiKey", backend: "brave" })
    }),
  )

  it.live("may be strings or Redacted in the settings, alone or in a list, as may the store", () =>
    Effect.gen(function* () {
      for (const apiKey of ["plain", Redacted.make("wrapped"), [Redacted.make("listed")]])
        yield* searchOn(layer({ ...brave({ apiKey }), store: Redacted.make("memory") }))
      expect(keysSent()).toEqual(["plain", "wrapped", "listed"])
    }),
  )
})

describe("wrong settings fail the layer with a typed error", () => {
  it.effect.each([
    ["no use", {}, [], "use is missing"],
    ["no settings", undefined, [], "use is missing"],
    ["an empty use", { use: [] }, [], "must name a backend"],
    ["a misspelt backend", { use: ["wikki"] }, [own("wiki")], 'Did you mean "wiki"?'],
    ["a misspelt setting", { use: ["exa"], cont: 3 }, [], 'Did you mean "count"?'],
    ["a secret where a choice belongs", { use: [Redacted.make(KEY)] }, [], "use[0] must be one of"],
    ["an id in upper case", { use: ["Wiki"] }, [own("Wiki")], "lower-case"],
    ["an id given twice", { use: ["wiki"] }, [own("wiki"), own("wiki")], "unique"],
  ])("%s", ([, settings, backends, words]) =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(Layer.build(layer(settings, { backends })))
      expect(error._tag).toBe("InvalidSettings")
      expect(error.message).toContain(words)
      expect(error.message).not.toContain(KEY)
    }),
  )
})

describe("the app's own parts", () => {
  it.live("a backend stands beside the built-in ones, or in the place of one", () =>
    Effect.gen(function* () {
      upstream.on("brave", status(401))
      const settings = { ...brave({ apiKey: KEY }), use: ["brave", "wiki"] }
      const { attempts } = yield* searchOn(layer(settings, { backends: [own("wiki")] }))
      expect(attempts.map(({ backend, outcome }) => `${backend} ${outcome}`)).toEqual(["brave auth", "wiki ok"])
      const replaced = yield* searchOn(layer(settings, { backends: [own("wiki"), own("brave")] }))
      expect(replaced.results[0].url).toBe("https://brave.example/")
    }),
  )

  it.live("secrets or the audit can be replaced, and the default cache stays", () =>
    Effect.gen(function* () {
      const audit = memoryAudit()
      const program = layer(brave(), { secrets: memorySecrets({ BRAVE_API_KEY: KEY }), audit })
      yield* Effect.provide(Effect.andThen(search, search), program)
      expect(keysSent()).toEqual([KEY])
      expect(audit.lines.map(({ cached }) => cached)).toEqual([false, true])
    }),
  )

  it.live("a cache that fails costs a note", () =>
    Effect.gen(function* () {
      const down = () => Effect.fail(new StoreFailure({ problem: "the app's cache is down" }))
      const cache = Layer.succeed(Cache, { get: down, set: down })
      const { notes } = yield* searchOn(layer(brave({ apiKey: KEY }), { cache }))
      expect(notes.join()).toContain("the app's cache is down")
    }),
  )

  it.live("two programs in one app keep their own settings, and share a layer that both are given", () =>
    Effect.gen(function* () {
      let built = 0
      const audit = Layer.sync(Audit, () => (built++, { write: () => Effect.void }))
      const searchOf = (name, key) => {
        const service = Context.Service(name)
        const program = layer(brave(), { audit, transport: layerHttpClient }).pipe(withConfig({ BRAVE_API_KEY: key }))
        return [service, Layer.provide(Layer.effect(service, Search), program)]
      }
      const [[first, firstLayer], [second, secondLayer]] = [searchOf("first", "one"), searchOf("second", "two")]
      yield* Effect.forEach([first, second], (service) => service.use((it) => it.search(QUERY))).pipe(
        Effect.provide(Layer.provide(Layer.merge(firstLayer, secondLayer), FetchHttpClient.layer)),
      )
      expect(keysSent()).toEqual(["one", "two"])
      expect(built).toBe(1)
    }),
  )
})

it.live("a state folder is made at the first call, and keeps the cache and the audit", () =>
  Effect.gen(function* () {
    const stateFolder = join(tempDir("library"), "state")
    const program = layer(brave({ apiKey: KEY }), { stateFolder })
    yield* Effect.provide(Effect.void, program)
    expect(existsSync(stateFolder)).toBe(false)
    yield* searchOn(program)
    expect((yield* searchOn(program)).cached).toBe(true)
    expect(readdirSync(stateFolder)).toContainEqual(expect.stringMatching(/^audit-\d{6}\.jsonl$/))
  }),
)

const appClient = FetchHttpClient.layer.pipe(
  Layer.provide(Layer.succeed(FetchHttpClient.RequestInit, { redirect: "follow", headers: { "x-app": "shop" } })),
)
const onAppClient = (settings) => Layer.provide(layer(settings, { transport: layerHttpClient }), appClient)

it.live("the app's own RequestInit survives", () =>
  Effect.gen(function* () {
    yield* searchOn(onAppClient(brave({ apiKey: KEY })))
    expect(upstream.requests()[0].headers["x-app"]).toBe("shop")
  }),
)

describe.each([
  ["the default client", layer],
  ["the app's own FetchHttpClient", onAppClient],
])("with %s", (_, programOf) => {
  it.live("a redirect is refused", () =>
    Effect.gen(function* () {
      upstream.on("brave", status(307, "", { location: `${upstream.baseUrl("serper")}/search` }))
      const error = yield* Effect.flip(searchOn(programOf(brave({ apiKey: KEY }))))
      expect(error).toMatchObject({ _tag: "UpstreamFailure", status: 307 })
      expect(upstream.count("serper")).toBe(0)
    }),
  )

  it.live("an interruption closes the socket", () =>
    Effect.gen(function* () {
      upstream.on("brave", hang())
      const fiber = yield* Effect.forkChild(searchOn(programOf(brave({ apiKey: KEY }))))
      const { closed } = yield* Effect.promise(() => upstream.requested("brave"))
      yield* Fiber.interrupt(fiber)
      yield* Effect.promise(() => expect(closed).resolves.toBeUndefined())
    }),
  )

  it.live("spans and metrics describe the calls and hold no key or query, and no trace header is sent", () =>
    Effect.gen(function* () {
      const spans = []
      const tracer = Tracer.make({ span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] })
      const metrics = yield* Effect.gen(function* () {
        yield* searchOn(programOf(brave({ apiKey: KEY })))
        upstream.on("brave", echoKey())
        yield* Effect.flip(searchOn(programOf(brave({ apiKey: KEY }))))
        return yield* Metric.snapshot
      }).pipe(
        Effect.withSpan("app"),
        Effect.withTracer(tracer),
        Effect.provideService(Metric.MetricRegistry, new Map()),
      )

      const call = ["Search.search < app", "searchlayer.attempt < Search.search"]
      expect(spans.slice(1).map(({ name, parent }) => `${name} < ${parent.value.name}`)).toEqual([...call, ...call])
      expect(Object.fromEntries(spans[2].attributes)).toEqual({
        backend: "brave",
        operation: "search",
        outcome: "ok",
        keyless: false,
      })
      expect(metrics.map(({ id, attributes }) => [id, attributes.outcome])).toEqual([
        ["searchlayer_attempt_ms", "ok"],
        ["searchlayer_cost_usd", undefined],
        ["searchlayer_attempt_ms", "auth"],
      ])
      const told = spans.map(({ name, attributes, events, status: { exit } }) => [
        name,
        attributes,
        events,
        // An exporter sends a span's failure, and never its value.
        exit._tag === "Failure" && String(exit.cause),
      ])
      expect(inspect([told, metrics], { depth: null })).not.toMatch(/0123456789abcdef|zanzibar|quokka/)
      const headers = upstream.requests().flatMap((request) => Object.keys(request.headers))
      expect(headers.filter((name) => /trace|b3|baggage/.test(name))).toEqual([])
    }),
  )
})
