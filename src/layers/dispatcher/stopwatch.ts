import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"

/** Gives the milliseconds since it was started. */
export type Stopwatch = () => number

/** Starts a stopwatch, on a clock that never jumps. */
export const stopwatch: Effect.Effect<Stopwatch> = Clock.clockWith((clock) =>
  Effect.sync(() => {
    const start = clock.monotonicTimeNanosUnsafe()
    return () => Number((clock.monotonicTimeNanosUnsafe() - start) / 1000n) / 1000
  }),
)
