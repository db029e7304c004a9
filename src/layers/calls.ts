import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Ref from "effect/Ref"
import * as Result from "effect/Result"
import { targetOf } from "../domain/input/parameters.ts"
import { overridesDecoder } from "../domain/settings/call-options.ts"
import { override, type Policy } from "../domain/settings/settings.ts"
import {
  auditLineOf,
  type CallFacts,
  type CallLog,
  combineLogs,
  emptyLog,
  type Ending,
  receiptOf,
} from "../domain/usage/call-log.ts"
import { Audit } from "../services/Audit.ts"
import { Backends } from "../services/Backends.ts"
import { Caller, Calls } from "../services/Calls.ts"
import { Settings } from "../services/Settings.ts"

interface Running {
  readonly log: Ref.Ref<CallLog>
  /** Only an audited call has these. It has no policy while the settings are wrong. */
  readonly facts?: CallFacts & { readonly startedAt: number }
  readonly policy?: Policy | undefined
}

const Running = Context.Reference<Running | undefined>("searchlayer/Calls/Running", { defaultValue: () => undefined })

const endingOf = (exit: Exit.Exit<unknown, { readonly _tag: string }>): Ending => {
  if (Exit.isSuccess(exit)) return { status: "ok" }
  if (Cause.hasInterruptsOnly(exit.cause)) return { status: "cancelled" }
  return { status: "error", errorCode: Option.getOrUndefined(Cause.findErrorOption(exit.cause))?._tag ?? "Defect" }
}

const addTo = (call: Running | undefined, more: Partial<CallLog>): Effect.Effect<void> =>
  call === undefined ? Effect.void : Ref.update(call.log, (log) => combineLogs(log, more))

const record: Calls["Service"]["record"] = (more) => Effect.flatMap(Running, (call) => addTo(call, more))

const noteFailure: Calls["Service"]["noteFailure"] = ({ problem, lasting }) =>
  lasting ? Effect.void : record({ notes: [`Some state was not kept: ${problem}.`] })

export const layerCalls: Layer.Layer<Calls, never, Settings | Audit | Backends> = Layer.effect(
  Calls,
  Effect.gen(function* () {
    const settings = yield* Settings
    const audit = yield* Audit
    const decodeOverrides = overridesDecoder(yield* Backends)

    const writeLine = Effect.fnUntraced(function* ({ log, facts, policy }: Running, ending: Ending) {
      if (facts === undefined || policy?.audit === "off") return
      // While the settings are wrong, nobody knows whether queries may be recorded.
      const shown = policy?.audit === "full" ? facts : { ...facts, target: "" }
      const line = auditLineOf(shown, yield* Ref.get(log), ending, yield* Clock.currentTimeMillis)
      yield* Effect.catch(audit.write(line), noteFailure)
    })

    const audited: Calls["Service"]["audited"] = (tool, spanName) =>
      Effect.fnUntraced(function* (method, input, options) {
        const effect = spanName ? Effect.withSpan(method, spanName, { captureStackTrace: false }) : method
        const outer = yield* Running
        if (outer?.facts !== undefined) return { ...(yield* effect), ...receiptOf(yield* Ref.get(outer.log)) }

        const caller = typeof options?.caller === "string" ? options.caller : yield* Caller
        const facts = { tool, target: targetOf(input), caller, startedAt: yield* Clock.currentTimeMillis }
        const current = yield* Effect.result(settings.current)
        const call = { log: yield* Ref.make(emptyLog), facts, policy: Result.getOrUndefined(current) }
        const answer = yield* Effect.andThen(Effect.fromResult(current), effect).pipe(
          Effect.onExit((exit) =>
            writeLine(call, endingOf(exit)).pipe(
              Effect.andThen(Ref.get(call.log)),
              Effect.flatMap((log) => addTo(outer, log)),
            ),
          ),
          Effect.provideService(Running, call),
        )
        return { ...answer, ...receiptOf(yield* Ref.get(call.log)) }
      })

    return Calls.of({
      audited,
      policy: Effect.fnUntraced(function* (options, defaults) {
        const current = (yield* Running)?.policy ?? (yield* settings.current)
        return override(override(current, defaults), yield* Effect.fromResult(decodeOverrides(options ?? {})))
      }),
      record,
      note: (text) => record({ notes: [text] }),
      noteFailure,
      taskStarted: Effect.fnUntraced(function* (requestId) {
        const call = yield* Running
        yield* addTo(call, { requestId })
        if (call !== undefined) yield* writeLine(call, { status: "started" })
      }),
      loggingTo: (log) => Effect.provideService(Running, { log }),
    })
  }),
)
