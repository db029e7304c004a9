import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Ref from "effect/Ref"
import type { InvalidArguments, InvalidSettings, StoreFailure } from "../domain/errors.ts"
import type { Receipt } from "../domain/results/results.ts"
import type { CallOptions } from "../domain/settings/call-options.ts"
import type { Overrides, Policy } from "../domain/settings/settings.ts"
import type { CallLog } from "../domain/usage/call-log.ts"

/** The audit's `caller` for the calls that an effect makes, unless a call gives its own. */
export const Caller = Context.Reference<string | undefined>("searchlayer/Caller", { defaultValue: () => undefined })

/** The running call: its settings, its log and its line in the audit. */
export class Calls extends Context.Service<
  Calls,
  {
    /**
     * Runs one call, adds its receipt to the answer, and writes its audit line however it ends. It takes a method's
     * own arguments, which may not be decoded yet. A call made within another shares that one's settings, log and line.
     */
    readonly audited: (
      tool: string,
      spanName?: string,
    ) => <A extends object, E extends { readonly _tag: string }, R>(
      effect: Effect.Effect<A, E, R>,
      input?: unknown,
      options?: Pick<CallOptions, "caller">,
    ) => Effect.Effect<A & Receipt, E | InvalidSettings, R>
    /** The settings, under an operation's own defaults, under the call's options. */
    readonly policy: (
      options?: CallOptions,
      defaults?: Overrides,
    ) => Effect.Effect<Policy, InvalidSettings | InvalidArguments>
    /** Adds to the log. */
    readonly record: (more: Partial<CallLog>) => Effect.Effect<void>
    /** Tells the user something, beside the answer. */
    readonly note: (text: string) => Effect.Effect<void>
    /** A broken store or audit file costs a note, not the call. */
    readonly noteFailure: (failure: Pick<StoreFailure, "problem" | "lasting">) => Effect.Effect<void>
    /** Writes an audit line at once, so that the id of a task that is paid for outlives the process. */
    readonly taskStarted: (requestId: string) => Effect.Effect<void>
    /** Runs an effect with a log of its own, which outlives a failure or a cancel as a return value would not. */
    readonly loggingTo: (log: Ref.Ref<CallLog>) => <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
  }
>()("searchlayer/Calls") {}
