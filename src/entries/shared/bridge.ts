import * as Cause from "effect/Cause"
import type * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"

/** Runs effects for code that speaks Promise and AbortSignal. */
export interface Bridge<Services> {
  /** An abort interrupts the effect, and rejects with the signal's own reason. A typed error rejects as itself. */
  readonly run: <A, E>(effect: Effect.Effect<A, E, Services>, signal?: AbortSignal) => Promise<A>
  /** Interrupts what is running, and closes the stores and sockets. */
  readonly dispose: () => Promise<void>
}

export const makeBridge = <Services>(layer: Layer.Layer<Services>): Bridge<Services> => {
  const runtime = ManagedRuntime.make(layer)
  return {
    run: async (effect, signal) => {
      signal?.throwIfAborted()
      const exit = await runtime.runPromiseExit(effect, { signal })
      if (Exit.isSuccess(exit)) return exit.value
      throw signal?.aborted ? signal.reason : Cause.squash(exit.cause)
    },
    dispose: () => runtime.dispose(),
  }
}
