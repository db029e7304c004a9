import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { answer, hang, layerTest, memoryAudit, memorySecrets, slow } from "../../src/entries/testing/index.ts"
import { StoreFailure } from "../../src/domain/errors.ts"
import { Budget } from "../../src/services/Budget.ts"
import { Store } from "../../src/services/Store.ts"
import { burst, finished, found, keyed, keyless, refuse, search, searched } from "../support/scripts.ts"

const run = (backends, settings = {}, audit = undefined) =>
  Effect.provide(layerTest({ backends, settings, secrets: memorySecrets({ A: "key-a", B: "key-b" }), audit }))
const spending = Budget.use((budget) => budget.spending("1970-01"))
const costing = (usd) => answer({ hits: [{ url: "https://example.com/", text: "x" }] }, { usd })

describe("the ledger", () => {
  it.effect("takes the reported cost, else the list price; a refused or keyless call costs nothing", () =>
    Effect.gen(function* () {
      const costs = []
      for (let index = 0; index < 3; index++) costs.push((yield* searched()).costUsd)
      expect(costs).toEqual([0.01, 0.003, 0])
      expect(yield* spending).toEqual([
        { day: "1970-01-01", backend: "a", calls: 2, credits: 0, costUsd: 0.013 },
        { day: "1970-01-01", backend: "free", calls: 1, credits: 0, costUsd: 0 },
      ])
    }).pipe(run([keyed("a", [found, costing(0.003), refuse("quota")]), keyless("free", costing(5))])),
  )

  it.effect("takes the user's own price over both", () =>
    Effect.map(searched(), ({ costUsd }) => expect(costUsd).toBe(0.002)).pipe(
      run([keyed("a", costing(1))], { backends: { a: { usdPerThousand: 2 } } }),
    ),
  )

  it.effect.each([
    [false, [{ costUsd: 0.01 }]],
    [true, []],
  ])("counts a call that timed out, unless the vendor does not (%#)", ([timeoutsAreFree, expected]) =>
    Effect.gen(function* () {
      yield* searched({ hedge: false })
      expect(yield* spending).toMatchObject(expected)
    }).pipe(run([keyed("a", hang, { timeoutsAreFree })])),
  )
})

describe("a slow ledger", () => {
  const capped = { budget: { dailyUsd: 1 } }
  const slowLedger = Effect.map(Store, ({ ledger }) => {
    const { update } = ledger
    Object.assign(ledger, { update: (...args) => Effect.delay(update(...args), 1500) })
  })

  it.effect("starts no hedge", () =>
    Effect.gen(function* () {
      yield* slowLedger
      expect(yield* searched()).toMatchObject({ path: ["a ok"], costUsd: 0.01 })
    }).pipe(run([keyed("a", slow(1000, found))], capped)),
  )

  it.effect("that uses up the deadline sends nothing, and costs nothing", () => {
    const a = keyed("a", found)
    return Effect.gen(function* () {
      yield* slowLedger
      expect((yield* searched({ timeoutSeconds: 1 })).error.message).toMatch(/timed out.*own store/)
      yield* TestClock.adjust("3 seconds")
      expect([a.calls, yield* spending]).toEqual([[], []])
    }).pipe(run([a], capped))
  })

  it.effect("holds up no call that has no cap, is named, and gets the cost in the end", () =>
    Effect.gen(function* () {
      yield* slowLedger
      expect(yield* searched({ timeoutSeconds: 0.5 })).toMatchObject({
        path: ["a ok"],
        notes: [expect.stringContaining("the ledger (memory) is locked or slow")],
      })
      yield* TestClock.adjust("3 seconds")
      expect(yield* spending).toMatchObject([{ calls: 1, costUsd: 0.01 }])
    }).pipe(run([keyed("a", found)])),
  )
})

it.effect("costs that an outage kept out of the ledger go in once it ends, and count towards a cap", () =>
  Effect.gen(function* () {
    const { ledger } = yield* Store
    const { update } = ledger
    Object.assign(ledger, { update: () => Effect.fail(new StoreFailure({ problem: "it is away" })) })
    expect((yield* searched()).notes.join()).toContain("it is away")
    yield* Effect.replicateEffect(searched(), 2)
    Object.assign(ledger, { update })
    const refusal = yield* Effect.flip((yield* Budget).reserve("a", { usd: 0.01 }, { dailyUsd: 0.02 }))
    expect(refusal.detail).toContain("would pass budget.dailyUsd")
    expect(yield* spending).toMatchObject([{ calls: 2, costUsd: 0.013 }])
  }).pipe(run([keyed("a", [found, costing(0.003), refuse("bad-request")])])),
)

describe("an amount that is not finite", () => {
  it.effect.each([{ usd: NaN }, { usd: Infinity }, { usd: -1 }, { usd: 1e300 }, { usd: 0, credits: NaN }])(
    "is never stored (%o)",
    (cost) =>
      Effect.gen(function* () {
        const budget = yield* Budget
        expect((yield* Effect.flip(budget.reserve("a", cost, {})))._tag).toBe("BudgetExceeded")
        const reserved = yield* budget.reserve("a", { usd: 0.01 }, {})
        yield* budget.settle(reserved, cost)
        yield* budget.openTask("task", reserved)
        yield* budget.closeTask("task", cost)
        expect(yield* spending).toMatchObject([{ calls: 1, credits: 0, costUsd: 0.01 }])
      }).pipe(run([])),
  )

  it.effect("in an old record stops a daily cap on its day alone, and a monthly cap all month", () =>
    Effect.gen(function* () {
      const days = { "1970-01-02": { a: { calls: 2, credits: null, microUsd: null } } }
      const text = JSON.stringify({ version: 1, since: 0, paidCalls: 0, days })
      yield* (yield* Store).ledger.set("month:1970-01", text, Infinity)
      const reserve = (caps) => Effect.isSuccess(Budget.use((budget) => budget.reserve("a", { usd: 0.01 }, caps)))
      yield* TestClock.adjust("25 hours")
      expect(yield* reserve({ dailyUsd: 1 })).toBe(false)
      yield* TestClock.adjust("1 day")
      expect([yield* reserve({ dailyUsd: 1 }), yield* reserve({ monthlyUsd: 1 })]).toEqual([true, false])
      expect(yield* spending).toMatchObject([{ calls: 2, costUsd: 0 }, { calls: 1 }])
    }).pipe(run([])),
  )
})

describe("a cap", () => {
  it.effect("is not passed by calls at once, and free routes go on with a note", () => {
    const a = keyed("a", slow(100, found))
    return Effect.gen(function* () {
      const answers = yield* burst(12)
      expect(a.calls).toHaveLength(5)
      expect(answers.at(-1)).toMatchObject({
        path: ["free ok"],
        notes: [expect.stringContaining("budget.dailyUsd ($0.05)"), expect.any(String)],
      })
    }).pipe(run([a, keyless("free", found)], { budget: { dailyUsd: 0.05 } }))
  })

  it.effect("with no free route is BudgetExceeded, until the day or the month turns", () =>
    Effect.gen(function* () {
      const outcomes = []
      for (const day of [0, 0, 1, 2, 31]) {
        yield* TestClock.setTime(day * 86_400_000)
        outcomes.push((yield* searched()).error?.detail ?? "ok")
      }
      expect(outcomes).toEqual([
        "ok",
        expect.stringContaining("dailyUsd"),
        "ok",
        expect.stringContaining("monthlyUsd"),
        "ok",
      ])
    }).pipe(run([keyed("a", found)], { budget: { dailyUsd: 0.01, monthlyUsd: 0.02 } })),
  )

  it.effect("that cannot be checked stops paid calls, and leaves the record as it is", () =>
    Effect.gen(function* () {
      const { ledger } = yield* Store
      yield* ledger.set("month:1970-01", '{"version":2}', Infinity)
      expect(yield* searched()).toMatchObject({
        path: ["free ok"],
        notes: expect.arrayContaining([expect.stringContaining("cannot be checked")]),
      })
      expect(yield* ledger.get(["month:1970-01"])).toEqual(['{"version":2}'])
    }).pipe(run([keyed("a", found), keyless("free", found)], { budget: { dailyUsd: 1 } })),
  )

  it.effect("is not passed when the ledger is put back to an earlier state", () =>
    Effect.gen(function* () {
      const { ledger } = yield* Store
      yield* searched()
      const [snapshot] = yield* ledger.get(["month:1970-01"])
      yield* searched()
      yield* ledger.set("month:1970-01", snapshot, Infinity)
      expect((yield* searched()).error.message).toContain("ledger was lost")
    }).pipe(run([keyed("a", found)], { budget: { dailyUsd: 0.02 } })),
  )

  it.effect("of a day holds again the day after the ledger was lost", () =>
    Effect.gen(function* () {
      yield* searched()
      yield* (yield* Store).ledger.set("month:1970-01", "", 1)
      yield* TestClock.adjust("1 hour")
      expect((yield* searched()).error.message).toContain("ledger was lost")
      yield* TestClock.adjust("1 day")
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", found)], { budget: { dailyUsd: 1 } })),
  )
})

describe("random schedules of faults and cancels", () => {
  const seeds = Array.from({ length: Number(process.env.SCHEDULES ?? 40) }, (_, index) => index + 1)

  it.effect.each(seeds)(
    "end by their deadline, leave nothing running, and keep to the cap and the pin (seed %i)",
    (seed) => {
      let state = seed * 7919
      const random = () => (state = (state * 48271) % 2147483647) / 2147483647
      const pick = (items) => items[Math.floor(random() * items.length)]
      const kinds = ["upstream", "unreachable", "rate-limited", "rate-limited", "bad-request", "timeout"]
      let [running, billed] = [0, 0]
      const erratic = (input, call) =>
        Effect.suspend(() => {
          const isRefused = random() < 0.4
          const step = isRefused
            ? refuse(random() < 0.03 ? pick(["auth", "quota"]) : pick(kinds), pick([undefined, 0, 700, 9000]))
            : pick([found, found, found, hang, answer({ hits: [] })])
          running++
          if (call.key && !isRefused) billed++
          return Effect.ensuring(
            slow(Math.floor(random() ** 3 * 4000), step)(input, call),
            Effect.sync(() => running--),
          )
        })
      const backends = [
        keyed("a", erratic),
        keyless("b", erratic),
        keyless("free", erratic, { keyless: { pace: { calls: 2, perMs: 1000 } } }),
      ]
      const audit = memoryAudit()
      const settings = {
        timeoutSeconds: 6,
        hedge: random() < 0.8,
        budget: { dailyUsd: 0.2 },
        backends: { a: { apiKey: ["one", "two"] } },
      }

      const call = Effect.gen(function* () {
        yield* Effect.sleep(Math.floor(random() * 20_000))
        const pinned = random() < 0.3
        const query = `${pinned ? "pinned" : "open"} ${Math.floor(random() * 12)}`
        const fiber = yield* Effect.forkChild(search(pinned ? { use: ["b"] } : { merge: random() < 0.3 }, query), {
          startImmediately: true,
        })
        if (random() < 0.25) yield* Effect.delay(Fiber.interrupt(fiber), Math.floor(random() * 3000))
        yield* Fiber.await(fiber)
      })
      return Effect.gen(function* () {
        yield* finished(Effect.all(Array(30).fill(call), { concurrency: "unbounded" }), 30_000)
        expect(audit.lines).toHaveLength(30)
        expect(audit.lines.filter(({ latencyMs, errorCode }) => latencyMs > 6000 || errorCode === "Defect")).toEqual([])
        expect(running).toBe(0)
        expect(billed).toBeLessThanOrEqual(20)
        expect((yield* spending).reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeLessThan(0.20001)
        expect(
          [...backends[0].calls, ...backends[2].calls].filter(({ input }) => input.words.startsWith("pinned")),
        ).toEqual([])
      }).pipe(run(backends, settings, audit))
    },
  )
})
