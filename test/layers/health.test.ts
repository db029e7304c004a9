import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { StoreFailure } from "../../src/domain/errors.ts"
import { hang, layerTest, memoryAudit, memorySecrets, results, slow } from "../../src/entries/testing/index.ts"
import { Store } from "../../src/services/Store.ts"
import { burst, found, keyed, keyless, refuse, search, searched } from "../support/scripts.ts"

const run = (backends, settings = {}, variables = { A: "key-a", B: "key-b" }, audit = undefined) =>
  Effect.provide(layerTest({ backends, settings, secrets: memorySecrets(variables), audit }))

/** Searches every second, and gives the seconds that passed between the backend's requests. */
const gapsOver = Effect.fnUntraced(function* (backend, seconds, everySeconds = 1) {
  for (let at = 0; at < seconds; at += everySeconds) {
    yield* TestClock.setTime(at * 1000)
    yield* search()
  }
  return backend.calls.slice(1).map(({ at }, index) => (at - backend.calls[index].at) / 1000)
})

/** A vendor that allows so many calls in any second. */
const limited = (perSecond, waitMs) => {
  const admitted = []
  return slow(20, (input, call) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      (admitted.filter((at) => now - at < 1000).length < perSecond && admitted.push(now)
        ? slow(100, found)
        : refuse("rate-limited", waitMs))(input, call),
    ),
  )
}

describe("rests", () => {
  it.effect.each([
    ["a spent key rests an hour", refuse("quota"), 7300, 100, [3600, 3600]],
    ["a stated wait is believed", refuse("rate-limited", 40_000), 100, 1, [40, 40]],
    ["an unstated wait doubles", refuse("rate-limited"), 20, 1, [1, 2, 4, 8]],
    [
      "three failures rest 30 s, doubling to five minutes",
      refuse("upstream"),
      1100,
      10,
      [10, 10, 30, 60, 120, 240, 300, 300],
    ],
    [
      "an unreachable route's rest doubles to an hour",
      refuse("unreachable"),
      7500,
      30,
      [30, 30, 30, 60, 120, 240, 480, 960, 1920, 3600],
    ],
    ["a bad request never counts", refuse("bad-request"), 6, 1, [1, 1, 1, 1, 1]],
  ])("%s", ([, step, seconds, every, gaps]) => {
    const a = keyed("a", step)
    return Effect.map(gapsOver(a, seconds, every), (seen) => expect(seen).toEqual(gaps)).pipe(
      run([a, keyed("b", found)]),
    )
  })

  it.effect("a refused key rests until it changes, and the user is told every time", () => {
    const variables = { A: "old", B: "key-b" }
    const a = keyed("a", [refuse("auth"), found])
    return Effect.gen(function* () {
      yield* searched()
      yield* TestClock.adjust("2 days")
      expect(yield* searched()).toMatchObject({ path: ["b ok"], notes: ["a refused access. Replace the key in A."] })
      variables.A = "new"
      expect(yield* searched()).toMatchObject({ path: ["a ok"], notes: [] })
    }).pipe(run([a, keyed("b", found)], {}, variables))
  })

  it.effect("a refused key from the settings is tried again after ten minutes", () => {
    const a = keyed("a", refuse("auth"))
    return Effect.map(gapsOver(a, 1300, 60), (gaps) => expect(gaps).toEqual([600, 600])).pipe(
      run([a, keyed("b", found)], { backends: { a: { apiKey: "k" } } }),
    )
  })

  it.effect("a spent key of a pool rests while the others serve", () => {
    const a = keyed("a", (input, call) => (a.calls.at(-1).key === "one" ? refuse("quota") : found)(input, call))
    return Effect.gen(function* () {
      for (let index = 0; index < 3; index++) yield* searched()
      expect(a.calls.map(({ key }) => key)).toEqual(["one", "two", "two", "two"])
    }).pipe(run([a, keyless("free", found)], { backends: { a: { apiKey: ["one", "two"] } } }))
  })

  it.effect("a pool's next key is tried after a failure, and every refused key is named", () => {
    const a = keyed("a", [refuse("upstream"), found, refuse("auth")])
    return Effect.gen(function* () {
      yield* searched()
      expect(a.calls.map(({ key }) => key)).toEqual(["one", "two"])
      expect((yield* searched()).error.message).toMatch(/apiKey\[0\].*apiKey\[1\]/)
    }).pipe(run([a], { backends: { a: { apiKey: ["one", "two"] } } }))
  })

  it.effect("a rest holds when the store can be read but not written", () => {
    const a = keyed("a", refuse("rate-limited", 30_000))
    return Effect.gen(function* () {
      Object.assign((yield* Store).accounts, {
        update: () => Effect.fail(new StoreFailure({ problem: "the disk is full" })),
      })
      expect(yield* searched()).toMatchObject({
        path: ["a rate-limited", "free ok"],
        notes: [expect.stringContaining("disk is full"), expect.any(String)],
      })
      expect((yield* searched()).path).toEqual(["free ok"])
    }).pipe(run([a, keyless("free", found)]))
  })

  it.effect("attempts in flight together count as one failure", () =>
    Effect.gen(function* () {
      yield* burst(8)
      expect((yield* searched()).path[0]).toBe("a upstream")
    }).pipe(run([keyed("a", slow(100, refuse("upstream"))), keyed("b", found)])),
  )

  it.effect("one call goes as the trial after a rest, and its answer ends the rest", () => {
    const a = keyed("a", [refuse("quota"), slow(100, found)])
    return Effect.gen(function* () {
      yield* searched()
      yield* TestClock.adjust("1 hour")
      const answeredByA = (answers) => answers.filter(({ path }) => path[0] === "a ok").length
      expect([answeredByA(yield* burst(5)), answeredByA(yield* burst(5))]).toEqual([1, 5])
    }).pipe(run([a, keyed("b", found)]))
  })

  it.effect("our own rests never refuse a call, since the network may be back", () => {
    const down = Array(4).fill(refuse("unreachable"))
    return Effect.gen(function* () {
      expect([(yield* searched()).error._tag, (yield* searched()).error._tag]).toEqual(["Unreachable", "Unreachable"])
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", [...down, found])]))
  })

  it.effect("a clock that is set back ends a rest, and serves nothing from the future", () =>
    Effect.gen(function* () {
      yield* TestClock.adjust("30 days")
      yield* searched({}, "q")
      yield* TestClock.setTime(0)
      expect((yield* searched({}, "q")).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", [refuse("quota"), found]), keyed("b", found)])),
  )
})

describe("hedging", () => {
  it.effect("gets past a backend that hangs, counts the loser's cost, and then stops asking it", () => {
    const a = keyed("a", hang)
    return Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ path: ["a cancelled", "b ok"], tookMs: 2100, costUsd: 0.02 })
      yield* Effect.all([searched(), searched()])
      expect(yield* searched()).toMatchObject({ path: ["b ok"], tookMs: 100 })
      expect(a.calls.map(({ interrupted }) => interrupted)).toEqual([true, true, true])
    }).pipe(run([a, keyed("b", slow(100, found))]))
  })

  it.effect("asks the user's own backend twice before any keyless one", () =>
    Effect.gen(function* () {
      expect((yield* searched()).path).toEqual(["a cancelled", "a ok"])
      expect(yield* searched()).toMatchObject({ path: ["a cancelled", "a cancelled", "free ok"], tookMs: 4000 })
    }).pipe(run([keyed("a", [hang, found, hang]), keyless("free", found)])),
  )

  it.effect.each([
    [50, 300],
    [700, 700],
    [9000, 5000],
  ])("adapts within twenty calls, between 0.3 and 5 s (%#)", ([latencyMs, patienceMs]) => {
    const a = keyed("a", [...Array(20).fill(slow(latencyMs, found)), hang, found])
    return Effect.gen(function* () {
      for (let index = 0; index < 20; index++) yield* searched({ hedge: false })
      expect((yield* searched()).tookMs).toBe(patienceMs)
    }).pipe(run([a]))
  })

  it.effect("hedges about one call in twenty, even when a faster route cuts every slow one short", () => {
    let seed = 7
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647
    const a = keyed("a", (input, call) => slow(Math.round(400 + 1200 * random() ** 2), found)(input, call))
    const b = keyed("b", found)
    return Effect.gen(function* () {
      for (let index = 0; index < 300; index++) yield* searched()
      expect(b.calls.length).toBeGreaterThan(3)
      expect(b.calls.length).toBeLessThan(30)
    }).pipe(run([a, b]))
  })

  it.effect("learns that a backend has become slower, rather than leave it for a keyless one", () => {
    const a = keyed("a", [...Array(20).fill(slow(120, found)), slow(1400, found)], { medianMs: 100 })
    return Effect.gen(function* () {
      for (let index = 0; index < 22; index++) yield* searched()
      expect(yield* searched()).toMatchObject({ path: ["a ok"], notes: [] })
    }).pipe(run([a, keyless("free", slow(500, found))]))
  })

  it.effect.each([
    ["was healthy", Array(20).fill(slow(200, found))],
    ["never answered", []],
  ])("leaves a backend that %s and now hangs within 5 s, at two requests a search", ([, before]) => {
    const a = keyed("a", [...before, hang], { medianMs: 450 })
    return Effect.gen(function* () {
      yield* Effect.forEach(before, () => searched())
      for (let index = 0; index < 6; index++) {
        const { tookMs, path } = yield* searched()
        expect(path).toEqual(["a cancelled", "a cancelled", "free ok"])
        expect(tookMs).toBeLessThanOrEqual(5000)
        // Past any rest, so that the later searches are trials.
        yield* TestClock.adjust("1 hour")
      }
    }).pipe(run([a, keyless("free", found)]))
  })

  it.effect("after an empty answer, passes over a route that refuses, and holds one slow reply against none", () =>
    Effect.gen(function* () {
      const use = ["a", "b", "x"]
      expect((yield* searched({ use })).path).toEqual(["a empty", "b quota", "x cancelled"])
      expect((yield* searched({ use })).path).toEqual(["a empty", "x ok"])
    }).pipe(run([keyed("a", results()), keyed("b", refuse("quota")), keyless("x", [hang, found])])),
  )

  it.effect("does not take a hedge's empty answer for the end", () =>
    Effect.gen(function* () {
      expect((yield* searched({ use: ["a", "b"] })).path).toEqual(["a ok", "b empty"])
      expect((yield* searched({ use: ["x", "b", "y"] })).path).toEqual(["x cancelled", "b empty", "y ok"])
    }).pipe(run([keyed("a", slow(2500, found)), keyed("b", results()), keyless("x", hang), keyless("y", found)])),
  )

  it.effect.each([
    [slow(2500, found), ["a ok"]],
    [hang, ["a cancelled", "free ok"]],
  ])("waits twice as long for an attempt whose hedge the cap refused (%#)", ([step, path]) =>
    Effect.map(searched(), (answer) => expect(answer.path).toEqual(path)).pipe(
      run([keyed("a", step), keyless("free", found)], { budget: { dailyUsd: 0.01 } }),
    ),
  )

  it.effect("without a hedge, a route that hangs still leaves time for the next", () =>
    Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ path: ["a timeout", "b ok"], tookMs: 10_000 })
    }).pipe(run([keyed("a", hang), keyed("b", found)], { hedge: false })),
  )

  it.effect("never hedges what must not be, and ends at the deadline", () => {
    const a = keyed("a", hang, { repeat: "after-failure" })
    return Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ error: { _tag: "TimedOut" }, tookMs: 25_000 })
      expect(a.calls).toHaveLength(1)
    }).pipe(run([a]))
  })

  it.effect("asks a known-good route again before one that has never connected", () =>
    Effect.gen(function* () {
      expect((yield* searched()).path).toEqual(["a upstream", "free cancelled", "a ok"])
      expect(yield* searched()).toMatchObject({ path: ["a upstream", "a ok"], tookMs: 100 })
    }).pipe(run([keyed("a", [refuse("upstream"), found, refuse("upstream"), found]), keyless("free", hang)])),
  )
})

describe("pacing", () => {
  it.effect("keeps a keyless route to its published rate, and sends the overflow on", () =>
    Effect.gen(function* () {
      expect((yield* burst(5)).map(({ path }) => path.join())).toEqual(["x ok", "x ok", "y ok", "y ok", "y ok"])
    }).pipe(
      run([keyless("x", limited(2), { keyless: { pace: { calls: 2, perMs: 1000 } } }), keyless("y", found)], {
        use: ["x", "y"],
      }),
    ),
  )

  it.effect("holds a paid key back only for ratePerSecond, and then waits rather than go keyless", () => {
    const [a, b] = [keyed("a", found), keyed("b", found)]
    return Effect.gen(function* () {
      yield* burst(3)
      expect(a.calls.map(({ at }) => at)).toEqual([0, 1050, 2100])
      yield* Effect.all(
        Array.from({ length: 50 }, () => search({ use: ["b"] })),
        { concurrency: "unbounded" },
      )
      expect(new Set(b.calls.map(({ at }) => at)).size).toBe(1)
    }).pipe(
      run([a, { ...b, key: { variable: "B", onlyWhenNamed: true } }, keyless("free", found)], {
        backends: { a: { ratePerSecond: 1 } },
      }),
    )
  })

  it.effect.each([1000, undefined])("answers five queries at once on a key that allows one a second (%#)", (waitMs) => {
    const a = keyed("a", limited(1, waitMs))
    return Effect.gen(function* () {
      expect((yield* burst(5)).map(({ path }) => path?.at(-1))).toEqual(Array(5).fill("a ok"))
      expect(new Set(a.calls.slice(5).map(({ at }) => at)).size).toBe(a.calls.length - 5)
    }).pipe(run([a]))
  })

  it.effect("falls back when ratePerSecond would hold a search past half its deadline", () =>
    Effect.gen(function* () {
      expect((yield* burst(2)).map(({ path }) => path)).toEqual([["a ok"], ["free ok"]])
    }).pipe(run([keyed("a", found), keyless("free", found)], { backends: { a: { ratePerSecond: 0.02 } } })),
  )

  it.effect("lets the calls that wait go together once three in a row were answered", () => {
    const a = keyed("a", [...Array(8).fill(slow(10, refuse("rate-limited", 1000))), slow(100, found)])
    return Effect.gen(function* () {
      yield* burst(8)
      expect(new Set(a.calls.slice(8).map(({ at }) => at)).size).toBe(4)
    }).pipe(run([a]))
  })

  it.effect("fails at once when the wait does not fit the deadline", () =>
    Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ error: { _tag: "RateLimited", retryAfterMs: 26_000 }, tookMs: 0 })
    }).pipe(run([keyed("a", refuse("rate-limited", 26_000))])),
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
})
