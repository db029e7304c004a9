import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { StoreFailure } from "../../src/domain/errors.ts"
import { results, scripted, slow } from "../../src/entries/testing/index.ts"
import { Store } from "../../src/services/Store.ts"
import { burst, found, keyed, keyless, refuse, search, searched } from "../support/scripts.ts"
import { run } from "./support.ts"

/** Searches every second, and gives the seconds that passed between the backend's requests. */
const gapsOver = Effect.fnUntraced(function* (backend, seconds, everySeconds = 1) {
  for (let at = 0; at < seconds; at += everySeconds) {
    yield* TestClock.setTime(at * 1000)
    yield* search()
  }
  return backend.calls.slice(1).map(({ at }, index) => (at - backend.calls[index].at) / 1000)
})

describe("cooldowns", () => {
  it.effect.each([
    ["a spent key is left for an hour", refuse("quota"), 7300, 100, [3600, 3600]],
    ["a stated wait is believed", refuse("rate-limited", 40_000), 100, 1, [40, 40]],
    ["an unstated wait doubles", refuse("rate-limited"), 20, 1, [1, 2, 4, 8]],
    [
      "three failures cost 30 s, doubling to five minutes",
      refuse("upstream"),
      1100,
      10,
      [10, 10, 30, 60, 120, 240, 300, 300],
    ],
    [
      "an unreachable route's cooldown doubles to an hour",
      refuse("unreachable"),
      7500,
      30,
      [30, 30, 30, 60, 120, 240, 480, 960, 1920, 3600],
    ],
    [
      "a refused key is left for ten minutes, doubling to a day",
      refuse("auth"),
      330_000,
      600,
      [600, 1200, 2400, 4800, 9600, 19_200, 38_400, 76_800, 86_400, 86_400],
    ],
    ["a bad request never counts", refuse("bad-request"), 6, 1, [1, 1, 1, 1, 1]],
  ])("%s", ([, step, seconds, every, gaps]) => {
    const a = keyed("a", step)
    return Effect.map(gapsOver(a, seconds, every), (seen) => expect(seen).toEqual(gaps)).pipe(
      run([a, keyed("b", found)]),
    )
  })

  it.effect("the user is told of a refused key every time, and a new one is used at once", () => {
    const variables = { A: "old", B: "key-b" }
    const a = keyed("a", [refuse("auth"), found])
    return Effect.gen(function* () {
      yield* searched()
      yield* TestClock.adjust("9 minutes")
      expect(yield* searched()).toMatchObject({ path: ["b ok"], notes: ["a refused access. Replace the key in A."] })
      variables.A = "new"
      expect(yield* searched()).toMatchObject({ path: ["a ok"], notes: [] })
    }).pipe(run([a, keyed("b", found)], {}, variables))
  })

  it.effect("a spent key of a pool cools down while the others serve", () => {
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

  it.effect("a cooldown holds when the store can be read but not written", () => {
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

  it.effect.each([
    ["a probe goes alone after an outage, and its answer ends the cooldown", Array(3).fill(refuse("upstream")), [1, 5]],
    ["every call may go when a vendor's own wait is over", [refuse("quota")], [5, 5]],
  ])("%s", ([, failures, expected]) =>
    Effect.gen(function* () {
      yield* Effect.forEach(failures, () => searched())
      yield* TestClock.adjust("1 hour")
      const answeredByA = (answers) => answers.filter(({ path }) => path[0] === "a ok").length
      expect([answeredByA(yield* burst(5)), answeredByA(yield* burst(5))]).toEqual(expected)
    }).pipe(run([keyed("a", [...failures, slow(100, found)]), keyed("b", found)])),
  )

  it.effect("a last resort that fails does not lengthen a cooldown", () =>
    Effect.gen(function* () {
      for (let index = 0; index < 2; index++) yield* searched({ use: ["a"] })
      yield* TestClock.adjust("30 seconds")
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", [...Array(6).fill(refuse("upstream")), found]), keyed("b", found)])),
  )

  it.effect("an answer to an earlier request does not end a rate limit", () =>
    Effect.gen(function* () {
      yield* searched({ timeoutSeconds: 0.1 })
      yield* TestClock.adjust(1000)
      yield* burst(2)
      expect((yield* searched()).path).toEqual(["b ok"])
    }).pipe(
      run([
        keyed("a", [refuse("rate-limited", 500), slow(200, found), slow(50, refuse("rate-limited", 60_000)), found]),
        keyed("b", found),
      ]),
    ),
  )

  it.effect("a shorter wait that comes later does not cut a longer one", () =>
    Effect.gen(function* () {
      yield* burst(2)
      yield* TestClock.adjust("10 seconds")
      expect((yield* searched()).path).toEqual(["b ok"])
    }).pipe(
      run([
        keyed("a", [slow(50, refuse("rate-limited", 60_000)), slow(100, refuse("rate-limited", 1000)), found]),
        keyed("b", found),
      ]),
    ),
  )

  it.effect("a deadline that gave a backend no fair chance does not count against it", () =>
    Effect.gen(function* () {
      for (let index = 0; index < 4; index++) yield* searched({ use: ["a"], timeoutSeconds: 0.2, hedge: false })
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", slow(500, found)), keyed("b", found)])),
  )

  it.effect("our own cooldowns never refuse a call, since the network may be back", () => {
    const down = Array(6).fill(refuse("unreachable"))
    return Effect.gen(function* () {
      expect([(yield* searched()).error._tag, (yield* searched()).error._tag]).toEqual(["Unreachable", "Unreachable"])
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", [...down, found])]))
  })

  it.effect("a clock that is set back ends a cooldown, and serves nothing from the future", () =>
    Effect.gen(function* () {
      yield* TestClock.adjust("30 days")
      yield* searched({}, "q")
      yield* TestClock.setTime(0)
      expect((yield* searched({}, "q")).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", [refuse("quota"), found]), keyed("b", found)])),
  )

  it.effect.each([
    [
      "a server that refuses without a key is asked again in 10 s",
      scripted("a", { search: refuse("auth") }),
      25,
      1,
      [10, 10],
    ],
    ["a wait of nothing is a quarter of a second", keyed("a", refuse("rate-limited", 0)), 0.6, 0.125, [0.25, 0.25]],
    [
      "a route that has only ever timed out is taken to be unreachable",
      keyed("a", refuse("timeout")),
      1100,
      30,
      [30, 30, 30, 60, 120, 240, 480],
    ],
  ])("%s", ([, a, seconds, every, gaps]) =>
    Effect.map(gapsOver(a, seconds, every), (seen) => expect(seen).toEqual(gaps)).pipe(run([a, keyed("b", found)])),
  )

  it.effect("of two last resorts, the one that has replied before goes first", () =>
    Effect.gen(function* () {
      yield* searched()
      expect((yield* searched()).path).toEqual(["b ok"])
    }).pipe(run([keyed("a", refuse("unreachable")), keyed("b", [...Array(3).fill(refuse("upstream")), found])])),
  )

  it.effect("an empty answer is not confirmed with a route that is cooling down", () =>
    Effect.gen(function* () {
      yield* searched({ use: ["b"] })
      expect((yield* searched()).path).toEqual(["a empty"])
    }).pipe(run([keyed("a", results()), keyed("b", refuse("upstream"))])),
  )

  it.effect("an error gives the wait that we will keep, when the vendor stated none", () =>
    Effect.map(searched(), ({ error }) => expect(error.retryAfterMs).toBe(120_000)).pipe(
      run([keyed("a", refuse("rate-limited"), { waitMs: 120_000 })]),
    ),
  )
})
