import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"

/** How long an answer waits for what must be stored about it. */
const BRIEF_MS = 250

/** Work that a slow store could hold up. It outlives its call, but not the program. */
export interface Background {
  readonly fork: <A, E>(work: Effect.Effect<A, E>) => Effect.Effect<Fiber.Fiber<A, E>>
  /** Starts work, and waits for its end only briefly. */
  readonly briefly: (work: Effect.Effect<unknown>) => Effect.Effect<void>
}

export const makeBackground: Effect.Effect<Background, never, Scope.Scope> = Effect.map(Effect.scope, (scope) => {
  const fork: Background["fork"] = (work) => Effect.forkIn(work, scope, { startImmediately: true })
  return {
    fork,
    briefly: (work) =>
      Effect.flatMap(fork(work), (fiber) =>
        fiber.pollUnsafe() ? Effect.void : Effect.asVoid(Effect.timeoutOption(Fiber.await(fiber), BRIEF_MS)),
      ),
  }
})
