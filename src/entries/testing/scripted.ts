import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Backend, Operation } from "../../domain/backend/backend.ts"
import type { InputOf, OperationName, OutputOf } from "../../domain/backend/operations.ts"
import type { Filter } from "../../domain/query/query.ts"
import { SECOND } from "../../domain/time.ts"
import type { Step } from "./steps.ts"

/** For each operation, one step or a list of them. They are used in turn, and the last repeats. */
export type Scripts = {
  readonly [Name in OperationName]?:
    | Step<InputOf<Name>, OutputOf<Name>>
    | ReadonlyArray<Step<InputOf<Name>, OutputOf<Name>>>
}

/** Any of a backend's own fields, and what holds for each of its operations. */
export interface ScriptedFacts extends Omit<Backend, "id" | "operations"> {
  /** The list price of a call. Only a call with a key is charged, so give `key` too. */
  readonly usd?: number
  /** The usual latency, which sets when a hedge starts; a second by default. */
  readonly medianMs?: number
  /** The filters that it claims to apply. */
  readonly filters?: ReadonlyArray<Filter>
  /** By default it may be hedged and retried. `after-failure` forbids the hedge, and `never` both. */
  readonly repeat?: "after-failure" | "never"
  /** Although it takes a key, it works without one. */
  readonly worksKeyless?: boolean
}

/** One request that a scripted backend got. Narrowing `operation` gives `input` its type. */
export type ScriptedCall = {
  readonly [Name in OperationName]: {
    readonly operation: Name
    readonly input: InputOf<Name>
    readonly key: string | undefined
    /** When it began, by the `Clock`. */
    readonly at: number
    /** It was cut short by a winner, a deadline or a cancel. */
    readonly interrupted: boolean
  }
}[OperationName]

/** A backend that follows a script, and records its calls. */
export interface ScriptedBackend extends Backend {
  /** In the order in which they began. */
  readonly calls: ReadonlyArray<ScriptedCall>
}

/** Makes a backend that follows a script. Unless `facts` give it a `key`, it needs none. */
export const scripted = (id: string, scripts: Scripts, facts: ScriptedFacts = {}): ScriptedBackend => {
  const { usd, medianMs = SECOND, filters = [], repeat, worksKeyless = false, ...fields } = facts
  const calls: Array<ScriptedCall> = []

  const operationOf = (operation: string, script: unknown): Operation<unknown, unknown> => {
    const steps = Arr.ensure(script) as Array<Step<unknown, unknown>>
    const last = steps.at(-1)
    if (last === undefined) throw new RangeError(`The ${operation} script of ${id} needs at least one step.`)
    let turn = 0
    return {
      run: (input, call) =>
        Effect.suspend(() => {
          const key = call.key && Redacted.value(call.key)
          const record = { operation, input, key, at: call.now, interrupted: false }
          calls.push(record as ScriptedCall)
          const step = steps[turn++] ?? last
          return Effect.onInterrupt(step(input, call), () => Effect.sync(() => (record.interrupted = true)))
        }),
      medianMs: () => medianMs,
      filters: () => filters,
      keyless: worksKeyless,
      ...(usd !== undefined && { price: () => ({ usd }) }),
      ...(repeat && { repeat }),
    }
  }

  const operations = Object.entries(scripts).map(([name, script]) => [name, operationOf(name, script)])
  return { ...fields, id, operations: Object.fromEntries(operations), calls }
}
