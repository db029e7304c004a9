import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Ref from "effect/Ref"
import { emptyLog } from "../domain/usage/call-log.ts"
import { Calls } from "../services/Calls.ts"
import { problemOf } from "../domain/problem.ts"

/** Runs effects for code that speaks Promise and AbortSignal. */
export interface Bridge<Services> {
  /** An abort interrupts the effect, and rejects with the signal's own reason. A typed error rejects as itself. */
  readonly run: <A, E>(effect: Effect.Effect<A, E, Services>, signal?: AbortSignal) => Promise<A>
  /** As `run`, for a model's tool call: any other failure rejects with words that the model may be shown. */
  readonly runTool: <A, E>(effect: Effect.Effect<A, E, Services>, signal?: AbortSignal) => Promise<A>
  /** Interrupts what is running, and closes the stores and sockets. */
  readonly dispose: () => Promise<void>
}

/** The host replaced the plugin during the call, as it does when the settings are edited. */
class Reloaded extends Data.TaggedError("Reloaded") {
  override readonly message = "searchlayer was reloaded; call again."
}

/** `disposed` makes the error of a call that `dispose` cut short, or that came after it. */
export const makeBridge = <Services>(
  layer: Layer.Layer<Services | Calls>,
  disposed: () => Error = () => new Reloaded(),
): Bridge<Services | Calls> => {
  const runtime = ManagedRuntime.make(layer)
  let isDisposed = false

  const run: Bridge<Services | Calls>["run"] = async (effect, signal) => {
    signal?.throwIfAborted()
    if (isDisposed) throw disposed()
    const exit = await runtime.runPromiseExit(effect, { signal })
    if (Exit.isSuccess(exit)) return exit.value
    signal?.throwIfAborted()
    throw Cause.hasInterruptsOnly(exit.cause) ? disposed() : Cause.squash(exit.cause)
  }

  return {
    run,
    runTool: async (effect, signal) => {
      const log = Ref.makeUnsafe(emptyLog)
      try {
        return await run(
          Calls.use((calls) => calls.loggingTo(log)(effect)),
          signal,
        )
      } catch (error) {
        signal?.throwIfAborted()
        const { requestId } = Ref.getUnsafe(log)
        const isTaskLeft = error instanceof Reloaded && requestId !== undefined
        const resume = isTaskLeft ? ` The research goes on: send request_id "${requestId}", not the input.` : ""
        throw new Error(problemOf(error).message + resume)
      }
    },
    dispose: () => {
      isDisposed = true
      return runtime.dispose()
    },
  }
}
