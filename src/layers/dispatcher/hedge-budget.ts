import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import { SECOND } from "../../domain/time.ts"

/** Each call earns a share of a hedge, so that a burst cannot double the bill. Time earns a little too, for a lone call. */
const EARNED = { perCall: 0.08, perMs: 1 / (2 * SECOND), most: 10 }

export interface HedgeBudget {
  readonly hasOne: Effect.Effect<boolean>
  readonly earn: Effect.Effect<unknown>
  readonly spend: Effect.Effect<unknown>
}

export const makeHedgeBudget: Effect.Effect<HedgeBudget> = Effect.map(
  Ref.make({ left: EARNED.most, at: 0 }),
  (saved) => {
    const add = (hedges: number): Effect.Effect<number> =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        Ref.modify(saved, ({ left: before, at }) => {
          const earned = Math.min(before + Math.max(0, now - at) * EARNED.perMs, EARNED.most)
          const left = Math.min(Math.max(earned + hedges, 0), EARNED.most)
          return [left, { left, at: now }]
        }),
      )
    return { hasOne: Effect.map(add(0), (left) => left >= 1), earn: add(EARNED.perCall), spend: add(-1) }
  },
)
