import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { hang, slow } from "../../src/entries/testing/index.ts"
import { Store } from "../../src/services/Store.ts"
import { found, keyed, keyless, refuse, searched } from "../support/scripts.ts"
import { run, timesOf } from "./support.ts"

describe("the user's own backends", () => {
  const cases = [1, 2, 3, 4].flatMap((keys) => [true, false].map((hedge) => ({ keys, hedge })))

  it.effect.each(cases)(
    "all hang: each is asked, keyless waits 5 s, and later searches do not wait (%j)",
    ({ keys, hedge }) => {
      const own = [..."abcd"].slice(0, keys).map((id) => keyed(id, hang, { medianMs: 1350 }))
      const free = keyless("free", slow(200, found))
      return Effect.gen(function* () {
        expect(yield* searched()).toMatchObject({
          tookMs: 5200,
          notes: [expect.stringContaining("a timed out: no reply in 5.2 s")],
        })
        for (const backend of own) expect(timesOf(backend)[0]).toBeLessThan(5000)
        const later = yield* Effect.forEach(Array(3), () => searched())
        expect(Math.max(...later.map(({ tookMs }) => tookMs))).toBeLessThanOrEqual(5200)
        expect(later.at(-1)).toMatchObject({ path: ["free ok"], tookMs: 200 })
      }).pipe(run([...own, free], { hedge }))
    },
  )

  it.effect.each([
    [
      "two requests at most while it hangs",
      keyed("a", hang, { medianMs: 100 }),
      {},
      ["a cancelled", "a cancelled", "free ok"],
      5000,
    ],
    [
      "twice its usual time, if that is longer",
      keyed("a", hang, { medianMs: 4000 }),
      { hedge: false },
      ["a cancelled", "free ok"],
      8000,
    ],
    [
      "half the deadline at most",
      keyed("a", hang),
      { timeoutSeconds: 4, hedge: false },
      ["a cancelled", "free ok"],
      2000,
    ],
    [
      "its time, when a cap allows no hedge",
      keyed("a", hang),
      { budget: { dailyUsd: 0.01 } },
      ["a cancelled", "free ok"],
      5000,
    ],
    ["two failures", keyed("a", refuse("upstream")), {}, ["a upstream", "a upstream", "free ok"], 100],
    ["no time once it is spent", keyed("a", refuse("quota")), {}, ["a quota", "free ok"], 0],
    ["no time once it is over the cap", keyed("a", found), { budget: { dailyUsd: 0 } }, ["free ok"], 0],
    [
      "no time when its wait does not fit",
      keyed("a", refuse("rate-limited", 6000)),
      {},
      ["a rate-limited", "free ok"],
      0,
    ],
    [
      "any number of waits that fit",
      keyed("a", [...Array(4).fill(refuse("rate-limited", 1000)), found]),
      {},
      [...Array(4).fill("a rate-limited"), "a ok"],
      4000,
    ],
  ])("one gets %s", ([, a, settings, path, tookMs]) =>
    Effect.map(searched(), (answer) => expect(answer).toMatchObject({ path, tookMs })).pipe(
      run([a, keyless("free", found)], settings),
    ),
  )

  it.effect("one that is slow by nature still gets no more than half the deadline", () => {
    const free = keyless("free", found)
    const a = keyed("a", [slow(3000, refuse("upstream")), hang], { medianMs: 4000 })
    return Effect.map(searched({ timeoutSeconds: 10 }), () => expect(timesOf(free)).toEqual([5000])).pipe(
      run([a, free]),
    )
  })

  it.effect("the note says when it was the cap", () =>
    Effect.map(searched(), ({ notes }) =>
      expect(notes.at(-1)).toBe("Asked keyless free, since the spending cap stopped paid calls."),
    ).pipe(run([keyed("a", found), keyless("free", found)], { budget: { dailyUsd: 0 } })),
  )

  it.effect("the note does not blame the cap for a hedge that it refused", () =>
    Effect.map(searched(), ({ notes }) =>
      expect(notes).toEqual(["Asked keyless free, since a timed out: no reply in 5 s."]),
    ).pipe(run([keyed("a", hang), keyless("free", found)], { budget: { dailyUsd: 0.01 } })),
  )

  it.effect("one whose cooldown ends within its time is asked rather than a keyless vendor", () =>
    Effect.gen(function* () {
      for (let index = 0; index < 2; index++) yield* searched()
      yield* TestClock.adjust("20 seconds")
      expect((yield* searched()).path).toEqual(["free ok"])
      yield* TestClock.adjust("7 seconds")
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", [...Array(3).fill(refuse("upstream")), found]), keyless("free", found)])),
  )

  it.effect("the time in our own store is not theirs", () =>
    Effect.gen(function* () {
      const { ledger } = yield* Store
      const { update } = ledger
      Object.assign(ledger, { update: (...args) => Effect.delay(update(...args), 4000) })
      expect((yield* searched({ hedge: false })).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", slow(3000, found)), keyless("free", found)], { budget: { dailyUsd: 1 } })),
  )

  it.effect("one that begins late still leaves half the deadline to the fallbacks", () => {
    const [a, free] = [keyed("a", [found, hang]), keyless("free", found)]
    return Effect.gen(function* () {
      yield* searched()
      yield* searched({ timeoutSeconds: 10 })
      expect([timesOf(a)[1], timesOf(free)[0]]).toEqual([4200, 5000])
    }).pipe(run([a, free], { backends: { a: { ratePerSecond: 0.25 } } }))
  })

  it.effect("one that is spent is not waited for, even in its last second", () =>
    Effect.gen(function* () {
      yield* searched()
      yield* TestClock.adjust("3599 seconds")
      expect(yield* searched()).toMatchObject({ path: ["free ok"], tookMs: 0 })
    }).pipe(run([keyed("a", refuse("quota")), keyless("free", found)])),
  )

  it.effect("with no fallback, the next is still asked in time, and retries keep their distance", () => {
    const [a, b] = [keyed("a", hang, { medianMs: 2400 }), keyed("b", hang, { medianMs: 2400 })]
    return Effect.map(searched(), () => {
      expect([timesOf(a), timesOf(b)]).toEqual([
        [0, 5000, 14_600],
        [3750, 9800, 19_400],
      ])
    }).pipe(run([a, b]))
  })
})

describe("the note on a keyless vendor", () => {
  const notesOf = (own, free, settings?, variables?) =>
    Effect.map(searched(), ({ notes }) => notes).pipe(run([own, keyless("free", free)], settings, variables))

  it.effect("is given even if the user's own backend answers first in the end", () =>
    Effect.map(notesOf(keyed("a", slow(5500, found)), hang), (notes) =>
      expect(notes).toEqual(["Asked keyless free, since a had not answered yet."]),
    ),
  )

  it.effect.each([{ use: ["a", "free"] }, { backends: { a: { enabled: true } } }])(
    "is given when %j names a backend whose key is missing",
    (settings) =>
      Effect.map(notesOf(keyed("a", found), found, settings, {}), (notes) =>
        expect(notes).toEqual(["Asked keyless free, since a has no API key."]),
      ),
  )

  it.effect("is not given for one missing key of a pool that answers", () =>
    Effect.map(notesOf(keyed("a", found), found, { backends: { a: { apiKey: ["$A", "$GONE"] } } }), (notes) =>
      expect(notes).toEqual([expect.stringMatching(/^One of a's keys is left out: .*GONE is not set/)]),
    ),
  )
})
