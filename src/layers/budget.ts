import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { Cost } from "../domain/backend/backend.ts"
import { BudgetExceeded, StoreFailure } from "../domain/errors.ts"
import { documentCodec } from "../domain/input/json.ts"
import {
  capPassed,
  capPredates,
  type Caps,
  emptyLedger,
  Entry,
  entryOf,
  Ledger,
  spendingOf,
  withEntry,
} from "../domain/usage/ledger.ts"
import { dayOf } from "../domain/time.ts"
import { Budget } from "../services/Budget.ts"
import { Calls } from "../services/Calls.ts"
import { Store } from "../services/Store.ts"

const ledgers = documentCodec(Ledger)
const tasks = documentCodec(Schema.Union([Entry, Schema.Literal("closed")]))

const monthOfEntry = ({ day }: Entry): string => day.slice(0, 7)
const unreadable = (month: string): StoreFailure =>
  new StoreFailure({ problem: `the ledger's record of ${month} cannot be read` })
const isCapped = (entry: Entry, { dailyUsd, monthlyUsd }: Caps): boolean =>
  entry.microUsd > 0 && (dailyUsd ?? monthlyUsd) !== undefined

const unchecked = (backend: string, why: string, cure = "Fix that, or remove the cap."): BudgetExceeded =>
  new BudgetExceeded({ backend, detail: `the spending cap cannot be checked, since ${why}`, cure })

export const layerBudget: Layer.Layer<Budget, never, Store | Calls> = Layer.effect(
  Budget,
  Effect.gen(function* () {
    const { ledger: records, checkpoints } = yield* Store
    const { noteFailure } = yield* Calls

    /** Changes a month's record atomically. One that cannot be read is left as it is. */
    const change = Effect.fnUntraced(function* <A>(month: string, apply: (ledger: Ledger) => readonly [A, Ledger]) {
      const now = yield* Clock.currentTimeMillis
      const changed = yield* records.update(`month:${month}`, Infinity, (text) => {
        const before = text === undefined ? emptyLedger(now) : ledgers.read(text)
        if (before === undefined) return [undefined, undefined]
        const [result, after] = apply(before)
        return [{ result, ledger: after }, after === before && text !== undefined ? undefined : ledgers.write(after)]
      })
      return changed ?? (yield* unreadable(month))
    })

    const enter = Effect.fnUntraced(function* (backend: string, cost: Cost, caps: Caps, dryRun: boolean) {
      const now = yield* Clock.currentTimeMillis
      const entry = entryOf(backend, dayOf(now), cost)
      const month = monthOfEntry(entry)
      const capped = isCapped(entry, caps)
      const seen = capped ? yield* checkpoints.get(month) : []

      const refusal = (ledger: Ledger): BudgetExceeded | undefined => {
        const lost = capPredates(ledger, entry.day, caps) ? seen.find(({ since }) => since !== ledger.since) : undefined
        if (lost) return unchecked(backend, "this month's ledger was lost", lost.cure)
        const cap = capPassed(ledger, entry, caps)
        const cure = `Raise it, or wait for the next UTC ${cap === "dailyUsd" ? "day" : "month"}.`
        return (
          cap && new BudgetExceeded({ backend, detail: `this call would pass budget.${cap} ($${caps[cap]})`, cure })
        )
      }
      const changed = yield* change(month, (stored) => {
        // A record that was put back to an earlier state is as good as lost, and goes on as a new one.
        const isBehind = seen.some(({ since, paidCalls }) => since === stored.since && paidCalls > stored.paidCalls)
        const ledger = isBehind ? { ...stored, since: Math.max(now, stored.since + 1) } : stored
        const refused = capped ? refusal(ledger) : undefined
        return [refused, refused || dryRun ? ledger : withEntry(ledger, entry)]
      }).pipe(
        Effect.catch((failure) =>
          capped ? unchecked(backend, failure.problem) : Effect.as(noteFailure(failure), undefined),
        ),
      )

      if (changed?.result) return yield* changed.result
      if (changed && !dryRun && entry.microUsd > 0) yield* checkpoints.set(month, changed.ledger)
      return changed && entry
    })

    const settle = (reserved: Entry, cost: Cost | undefined): Effect.Effect<void> => {
      const entry = entryOf(reserved.backend, reserved.day, cost)
      if (entry.calls === reserved.calls && entry.microUsd === reserved.microUsd && entry.credits === reserved.credits)
        return Effect.void
      return change(monthOfEntry(entry), (ledger) => [undefined, withEntry(ledger, entry, reserved)]).pipe(
        Effect.catch(noteFailure),
        Effect.asVoid,
      )
    }

    return Budget.of({
      reserve: (backend, cost, caps) => enter(backend, cost, caps, false),
      check: (backend, cost, caps) => Effect.asVoid(enter(backend, cost, caps, true)),
      settle,
      openTask: (taskId, reserved) =>
        Effect.catch(records.set(`task:${taskId}`, tasks.write(reserved), Infinity), noteFailure),
      closeTask: Effect.fnUntraced(
        function* (taskId, cost) {
          const was = yield* records.update(`task:${taskId}`, Infinity, (text) => [
            text && tasks.read(text),
            tasks.write("closed"),
          ])
          if (typeof was === "object") yield* settle(was, cost)
          return was !== "closed"
        },
        Effect.catch((failure) => Effect.as(noteFailure(failure), true)),
      ),
      spending: Effect.fnUntraced(function* (month) {
        const [text] = yield* records.get([`month:${month}`])
        const ledger = text === undefined ? emptyLedger(0) : ledgers.read(text)
        return ledger === undefined ? yield* unreadable(month) : spendingOf(ledger)
      }),
    })
  }),
)
