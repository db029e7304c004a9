import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { hang, memoryAudit, results, slow } from "../../src/entries/testing/index.ts"
import { Cache } from "../../src/services/Cache.ts"
import { finished, found, keyed, refuse, search, searched } from "../support/scripts.ts"
import { run } from "./support.ts"

describe("the cache", () => {
  it.effect("serves a reply while it is younger than the reader's own cache life, and never a failure", () => {
    const a = keyed("a", [refuse("bad-request"), found])
    return Effect.gen(function* () {
      const cached = (options) => Effect.map(searched(options, "q"), ({ cached }) => cached)
      expect([yield* cached(), yield* cached(), yield* cached({ maxTokens: 5, count: 3 })]).toEqual([
        undefined,
        false,
        true,
      ])
      yield* TestClock.adjust("2 minutes")
      expect([yield* cached(), yield* cached({ cacheTtlMinutes: 1 })]).toEqual([true, false])
      expect([
        yield* cached({ cacheTtlMinutes: 0 }),
        yield* cached({ count: 9 }),
        yield* cached({ use: ["b"] }),
      ]).toEqual([false, false, false])
      yield* TestClock.adjust("15 minutes")
      expect(yield* cached()).toBe(false)
    }).pipe(run([a, keyed("b", [refuse("bad-request"), found])]))
  })

  it.effect("serves a smaller count from a longer list", () =>
    Effect.gen(function* () {
      yield* searched({ count: 3 }, "q")
      expect(yield* searched({ count: 1 }, "q")).toMatchObject({
        cached: true,
        results: [{ url: "https://one.example/" }],
      })
    }).pipe(run([keyed("a", results("https://one.example/", "https://two.example/"))])),
  )

  it.effect.each([
    ["get", { error: { _tag: "TimedOut", message: expect.stringContaining("store") }, tookMs: 2700 }],
    ["set", { path: ["a ok"], tookMs: 250 }],
  ])("whose %s has stalled holds no call for long", ([method, expected]) =>
    Effect.gen(function* () {
      Object.assign(yield* Cache, { [method]: () => Effect.never })
      expect(yield* searched({ timeoutSeconds: 2 })).toMatchObject(expected)
    }).pipe(run([keyed("a", found)])),
  )
})

describe("identical calls in flight", () => {
  const start = Effect.forkChild(search({}, "q"), { startImmediately: true })

  it.effect("share one request, which one caller's cancel does not fail, and which is charged once", () => {
    const [a, audit] = [keyed("a", slow(500, found)), memoryAudit()]
    return Effect.gen(function* () {
      const [first, ...others] = yield* Effect.all([start, start, start])
      yield* Fiber.interrupt(first)
      yield* TestClock.adjust(500)
      expect((yield* Fiber.joinAll(others)).map(({ results }) => results.length)).toEqual([1, 1])
      expect(a.calls).toMatchObject([{ interrupted: false }])
      expect(audit.lines.map(({ status, cached, costUsd }) => [status, cached, costUsd])).toEqual([
        ["cancelled", false, 0],
        ["ok", false, 0.01],
        ["ok", true, 0],
      ])
    }).pipe(run([a], {}, { A: "a" }, audit))
  })

  it.effect("stop when the last caller leaves, which never counts against the route", () => {
    const a = keyed("a", [hang, hang, hang, hang, found])
    return Effect.gen(function* () {
      for (let round = 0; round < 4; round++) {
        const callers = yield* Effect.all([start, start])
        yield* TestClock.adjust(1000)
        yield* Fiber.interruptAll(callers)
      }
      expect(a.calls.map(({ interrupted }) => interrupted)).toEqual([true, true, true, true])
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([a, keyed("b", found)]))
  })

  it.effect("that fail together are no cache hits", () => {
    const audit = memoryAudit()
    return Effect.gen(function* () {
      const callers = yield* Effect.all([start, start, start])
      yield* finished(Fiber.joinAll(callers))
      expect(audit.lines.map(({ status, cached }) => [status, cached])).toEqual(Array(3).fill(["error", false]))
    }).pipe(run([keyed("a", slow(100, refuse("bad-request")))], {}, { A: "a" }, audit))
  })

  it.effect("leave their cost with the last to cancel", () => {
    const audit = memoryAudit()
    return Effect.gen(function* () {
      for (const caller of yield* Effect.all([start, start])) yield* Fiber.interrupt(caller)
      expect(audit.lines.map(({ costUsd }) => costUsd)).toEqual([0, 0.01])
    }).pipe(run([keyed("a", hang)], {}, { A: "a" }, audit))
  })

  it.effect("share nothing if one wants more results", () => {
    const a = keyed("a", slow(100, found))
    const both = Effect.all([search({ count: 1 }, "q"), search({ count: 5 }, "q")], { concurrency: 2 })
    return Effect.map(finished(both), () => expect(a.calls).toHaveLength(2)).pipe(run([a]))
  })
})
