import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { slow } from "../../src/entries/testing/index.ts"
import { burst, finished, found, keyed, keyless, refuse, search, searched } from "../support/scripts.ts"
import { run, timesOf } from "./support.ts"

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
      yield* burst(7)
      expect(timesOf(a)).toEqual([0, 1050, 2100, 3150, 4200, 5250, 6300])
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
      expect(timesOf(a).at(-1)).toBeLessThan(6000)
    }).pipe(run([a]))
  })

  it.effect("falls back when ratePerSecond would hold a search past half its deadline", () =>
    Effect.gen(function* () {
      expect((yield* burst(2)).map(({ path }) => path)).toEqual([["a ok"], ["free ok"]])
    }).pipe(run([keyed("a", found), keyless("free", found)], { backends: { a: { ratePerSecond: 0.02 } } })),
  )

  it.effect("lets every call that waits go when the wait is over", () => {
    const a = keyed("a", [...Array(8).fill(slow(10, refuse("rate-limited", 1000))), slow(100, found)])
    return Effect.gen(function* () {
      yield* burst(8)
      expect(new Set(a.calls.slice(8).map(({ at }) => at)).size).toBe(1)
    }).pipe(run([a]))
  })

  it.effect("fails at once when the wait does not fit the deadline", () =>
    Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ error: { _tag: "RateLimited", retryAfterMs: 26_000 }, tookMs: 0 })
    }).pipe(run([keyed("a", refuse("rate-limited", 26_000))])),
  )

  it.effect("names the pace when that is all that kept a route out", () =>
    Effect.map(burst(2), ([, { error }]) =>
      expect(error).toMatchObject({ _tag: "RateLimited", retryAfterMs: 52_500 }),
    ).pipe(run([keyed("a", found)], { backends: { a: { ratePerSecond: 0.02 } } })),
  )

  it.effect("serves the calls that wait for the pace in order, so that none is starved", () => {
    const x = keyless("x", found, { keyless: { pace: { calls: 10, perMs: 1000 } } })
    const worker = Effect.forEach(Array(10), () => search())
    return Effect.map(finished(Effect.all(Array(50).fill(worker), { concurrency: "unbounded" }), 1000), ({ value }) => {
      const waits = value.flat().map(({ attempts }) => attempts?.[0].startMs)
      expect(Math.max(...waits)).toBeLessThanOrEqual(6300)
    }).pipe(run([x]))
  })
})
