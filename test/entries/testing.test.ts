import { assert, describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { QuotaExceeded } from "../../src/domain/errors.ts"
import { refusal } from "../../src/domain/backend/wire.ts"
import {
  answer,
  failWith,
  hang,
  layerTest,
  memoryAudit,
  memoryCache,
  memorySecrets,
  results,
  scripted,
  slow,
} from "../../src/entries/testing/index.ts"
import { serper } from "../../src/layers/backends/serper.ts"
import { Reader } from "../../src/services/Reader.ts"
import { Search } from "../../src/services/Search.ts"
import { Tavily } from "../../src/services/Tavily.ts"

const search = (query) => Search.use((it) => it.search(query))
const urlsFor = (query) => Effect.map(search(query), (found) => found.results.map(({ url }) => url))

describe("scripted", () => {
  it.effect("takes its steps in turn, repeats the last, and records each call", () => {
    const one = scripted("one", { search: [results("https://a.example/"), results(), results("https://b.example/")] })
    return Effect.gen(function* () {
      expect(yield* urlsFor("first")).toEqual(["https://a.example/"])
      expect(yield* urlsFor("second")).toEqual([])
      yield* TestClock.adjust("5 seconds")
      expect(yield* urlsFor("third")).toEqual(["https://b.example/"])
      expect(yield* urlsFor("fourth")).toEqual(["https://b.example/"])
      expect(one.calls).toHaveLength(4)
      expect(one.calls[2]).toMatchObject({
        operation: "search",
        input: { words: "third" },
        key: undefined,
        at: 5000,
        interrupted: false,
      })
    }).pipe(Effect.provide(layerTest({ backends: [one] })))
  })

  it.effect("fails with the very error, or with the one that a refusal stands for", () => {
    const error = new QuotaExceeded({ backend: "one" })
    const failureOf = (given) =>
      Effect.provide(Effect.flip(search("q")), layerTest({ backends: [scripted("one", { search: failWith(given) })] }))
    return Effect.gen(function* () {
      assert.strictEqual(yield* failureOf(error), error)
      expect(yield* failureOf(refusal("auth"))).toMatchObject({ _tag: "InvalidApiKey", backend: "one" })
    })
  })

  it.effect("hangs and is slow by the test's clock, and records an interruption", () => {
    const stuck = scripted("stuck", { search: hang })
    const late = scripted("late", { search: slow("300 millis", results("https://a.example/")) })
    return Effect.gen(function* () {
      const fiber = yield* Effect.forkChild(search("q"))
      yield* TestClock.adjust("20 seconds")
      const { attempts } = yield* Fiber.join(fiber)
      expect(attempts.at(-1)).toMatchObject({ backend: "late", outcome: "ok", ms: 300 })
      expect([stuck.calls[0].interrupted, late.calls[0].interrupted]).toEqual([true, false])
    }).pipe(Effect.provide(layerTest({ backends: [stuck, late] })))
  })

  it.effect("serves reading and Tavily's operations too", () => {
    const tavily = scripted("tavily", {
      read: ({ url }, call) => answer({ url, text: "A page." })(url, call),
      map: results("https://example.com/a"),
    })
    return Effect.gen(function* () {
      expect((yield* (yield* Reader).read("https://example.com/")).pages[0].text).toBe("A page.")
      expect((yield* (yield* Tavily).map({ url: "https://example.com/" })).urls).toEqual(["https://example.com/a"])
      expect(tavily.calls.map(({ operation }) => operation)).toEqual(["read", "map"])
    }).pipe(Effect.provide(layerTest({ backends: [tavily] })))
  })

  it("refuses an empty script", () => {
    expect(() => scripted("one", { search: [] })).toThrow("needs at least one step")
  })
})

describe("layerTest", () => {
  it.effect("reads keys at each call, charges the price or the reported cost, and audits", () => {
    const variables = { PAID_KEY: "first" }
    const audit = memoryAudit()
    const reported = answer({ hits: [{ url: "https://a.example/", text: "a" }] }, { usd: 0.5 })
    const paid = scripted(
      "paid",
      { search: [results("https://a.example/"), reported] },
      { key: { variable: "PAID_KEY" }, usd: 0.01 },
    )
    return Effect.gen(function* () {
      yield* search("one")
      variables.PAID_KEY = "second"
      yield* search("two")
      expect(paid.calls.map(({ key }) => key)).toEqual(["first", "second"])
      expect(audit.lines).toMatchObject([
        { target: "one", costUsd: 0.01 },
        { target: "two", costUsd: 0.5 },
      ])
    }).pipe(Effect.provide(layerTest({ backends: [paid], secrets: memorySecrets(variables), audit })))
  })

  it.effect("shares a cache only between programs that are given the same one", () =>
    Effect.gen(function* () {
      const backends = [scripted("one", { search: results("https://a.example/") })]
      const cachedWith = (cache) =>
        Effect.provide(search("q"), layerTest({ backends, cache })).pipe(Effect.map(({ cached }) => cached))
      const cache = memoryCache()
      const seen = yield* Effect.forEach([cache, cache, memoryCache(), undefined, undefined], cachedWith)
      expect(seen).toEqual([false, true, false, false, false])
      yield* TestClock.adjust("16 minutes")
      expect(yield* cachedWith(cache)).toBe(false)
    }),
  )

  it.effect("lets a real backend send nothing", () =>
    Effect.gen(function* () {
      const fiber = yield* Effect.forkChild(Effect.flip(search("q")))
      yield* TestClock.adjust("1 minute")
      expect(yield* Fiber.join(fiber)).toMatchObject({ _tag: "Unreachable", detail: "layerTest has no network" })
    }).pipe(Effect.provide(layerTest({ backends: [serper], secrets: memorySecrets({ SERPER_API_KEY: "key" }) }))),
  )
})
