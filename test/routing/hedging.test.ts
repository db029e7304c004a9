import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { hang, scripted, slow } from "../../src/entries/testing/index.ts"
import { Reader } from "../../src/services/Reader.ts"
import { burst, finished, found, keyed, keyless, refuse, search, searched } from "../support/scripts.ts"
import { run } from "./support.ts"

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

  it.effect.each([
    [50, 300],
    [800, 1000],
    [9000, 5000],
  ])("adapts within twenty calls, between 0.3 and 5 s (%#)", ([latencyMs, delayMs]) => {
    const a = keyed("a", [...Array(20).fill(slow(latencyMs, found)), hang, found])
    return Effect.gen(function* () {
      for (let index = 0; index < 20; index++) yield* searched({ hedge: false })
      expect((yield* searched()).tookMs).toBe(delayMs)
    }).pipe(run([a]))
  })

  it.effect("hedges few calls, even when a faster route cuts every slow one short", () => {
    let seed = 7
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647
    const a = keyed("a", (input, call) => slow(Math.round(400 + 1200 * random() ** 2), found)(input, call))
    const b = keyed("b", found)
    return Effect.gen(function* () {
      for (let index = 0; index < 300; index++) yield* searched()
      expect(b.calls.length).toBeLessThan(15)
    }).pipe(run([a, b]))
  })

  it.effect("does not let one slow reply set the delay", () => {
    const a = keyed("a", [...Array(19).fill(slow(200, found)), slow(4000, found), hang, found])
    return Effect.gen(function* () {
      for (let index = 0; index < 20; index++) yield* searched({ hedge: false })
      expect((yield* searched()).tookMs).toBe(300)
    }).pipe(run([a]))
  })

  it.effect("finds out that a backend has become slower, rather than leave it for the next", () => {
    const a = keyed("a", [...Array(20).fill(slow(120, found)), slow(1400, found)], { medianMs: 100 })
    return Effect.gen(function* () {
      for (let index = 0; index < 23; index++) yield* searched()
      expect(yield* searched()).toMatchObject({ path: ["a ok"] })
    }).pipe(run([a, keyed("b", slow(500, found))]))
  })

  it.effect("holds nothing against a backend that answered its own hedge", () => {
    const a = keyed("a", [hang, found, hang, found])
    return Effect.gen(function* () {
      expect([(yield* searched()).tookMs, (yield* searched()).tookMs]).toEqual([2000, 2000])
    }).pipe(run([a]))
  })

  it.effect("spends its budget in a burst, and earns it back with calls that need no hedge", () => {
    const a = keyed("a", (input, call) => (input.words.startsWith("quick") ? found : slow(2100, found))(input, call))
    return Effect.gen(function* () {
      yield* burst(30)
      expect(a.calls).toHaveLength(40)
      for (let index = 0; index < 50; index++) yield* searched({}, `quick ${index}`)
      const hedged = (yield* burst(30)).filter(({ path }) => path.length > 1)
      expect(hedged.length).toBeGreaterThanOrEqual(6)
    }).pipe(run([a]))
  })

  it.effect("loses no call that hangs while the budget is spent", () =>
    Effect.map(burst(14), (answers) => expect(answers.filter(({ error }) => error)).toEqual([])).pipe(
      run([keyed("a", [...Array(14).fill(hang), found])]),
    ),
  )

  it.effect("gives the next backend its chance within a short deadline", () =>
    Effect.map(searched({ timeoutSeconds: 2, use: ["x", "y"] }), ({ tookMs }) =>
      expect(tookMs).toBeLessThanOrEqual(800),
    ).pipe(run([keyless("x", hang), keyless("y", found)])),
  )

  it.effect("without a hedge, a route that hangs still leaves time for the next", () =>
    Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ path: ["a cancelled", "b ok"], tookMs: 10_000 })
    }).pipe(run([keyed("a", hang), keyed("b", found)], { hedge: false })),
  )

  it.effect("never hedges what must not be, and ends at the deadline", () => {
    const a = keyed("a", hang, { repeat: "after-failure" })
    return Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ error: { _tag: "TimedOut" }, tookMs: 25_000 })
      expect(a.calls).toHaveLength(1)
    }).pipe(run([a]))
  })

  it.effect("asks a known-good route again before one that has never replied", () => {
    const failsTwice = [refuse("upstream"), refuse("upstream"), found]
    return Effect.gen(function* () {
      expect((yield* searched()).path).toEqual(["a upstream", "a upstream", "free cancelled", "free cancelled", "a ok"])
      expect(yield* searched()).toMatchObject({ path: ["a upstream", "a upstream", "a ok"], tookMs: 500 })
    }).pipe(run([keyed("a", [...failsTwice, ...failsTwice]), keyless("free", hang)]))
  })

  it.effect("loses nothing on a bad day, at under 1.25 requests a search", () => {
    let seed = 11
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647
    const faults = [hang, refuse("rate-limited", 1000), refuse("upstream")]
    const step = (input, call) =>
      slow(Math.round(100 + 150 * random()), faults[Math.floor(random() / 0.05)] ?? found)(input, call)
    const backends = [keyed("a", step), keyed("b", step)]
    const searches = Array.from({ length: 300 }, (_, index) => Effect.delay(search(), 100 * index))
    return Effect.map(finished(Effect.all(searches, { concurrency: "unbounded" }), 1000), ({ value }) => {
      expect(value.filter(({ error }) => error)).toEqual([])
      expect(backends.flatMap(({ calls }) => calls).length).toBeLessThan(375)
    }).pipe(run(backends))
  })

  it.effect("asks a vendor beside our own reader without drawing on the budget", () => {
    const page = ({ url }) => Effect.succeed({ value: { url, text: "Tides." } })
    const urls = Array.from({ length: 20 }, (_, index) => `example.com/${index}`)
    return Effect.gen(function* () {
      yield* burst(12)
      expect((yield* finished(Reader.use((reader) => reader.read(urls)))).tookMs).toBe(3000)
    }).pipe(
      run([
        scripted("own", { read: hang }, { direct: true, medianMs: 1500 }),
        scripted("a", { search: slow(2500, found), read: page }, { key: { variable: "A" } }),
      ]),
    )
  })
})
