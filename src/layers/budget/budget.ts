import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { Cost } from "../../domain/backend/backend.ts"
import { BudgetExceeded } from "../../domain/errors.ts"
import { documentCodec } from "../../domain/input/json.ts"
import { dayOf } from "../../domain/time.ts"
import {
  capPassed,
  capPredates,
  type Caps,
  Entry,
  entryOf,
  isSane,
  type Ledger,
  monthOfEntry,
  plus,
  reversed,
  spendingOf,
  withEntry,
} from "../../domain/usage/ledger.ts"
import { Budget } from "../../services/Budget.ts"
import { Calls } from "../../services/Calls.ts"
import { type LedgerCheckpoints, Store } from "../../services/Store.ts"
import { makeMonths } from "./months.ts"

const tasks = documentCodec(Schema.Union([Entry, Schema.Literal("closed")]))

type Checkpoints = Effect.Success<ReturnType<LedgerCheckpoints["get"]>>

const isCapped = (entry: Entry, { dailyUsd, monthlyUsd }: Caps): boolean =>
  entry.microUsd > 0 && (dailyUsd ?? monthlyUsd) !== undefined

const unchecked = (backend: string, why: string, cure = "Fix that, or remove the cap."): BudgetExceeded =>
  new BudgetExceeded({ backend, detail: `the spending cap cannot be checked, since ${why}`, cure })

/** A record that was put back to an earlier state is as good as lost, and goes on as a new one. */
const renewedIfBehind = (ledger: Ledger, checkpoints: Checkpoints, now: number): Ledger =>
  checkpoints.some(({ since, paidCalls }) => since === ledger.since && paidCalls > ledger.paidCalls)
    ? { ...ledger, since: Math.max(now, ledger.since + 1) }
    : ledger

const refusalOf = (ledger: Ledger, checkpoints: Checkpoints, entry: Entry, caps: Caps): BudgetExceeded | undefined => {
  const { backend } = entry
  const lost = capPredates(ledger, entry.day, caps) && checkpoints.find(({ since }) => since !== ledger.since)
  if (lost) return unchecked(backend, "some or all of this month's ledger was lost", lost.cure)
  const cap = capPassed(ledger, entry, caps)
  const cure = `Raise it, or wait for the next UTC ${cap === "dailyUsd" ? "day" : "month"}.`
  return cap && new BudgetExceeded({ backend, detail: `this call would pass budget.${cap} ($${caps[cap]})`, cure })
}

export const layerBudget: Layer.Layer<Budget, never, Store | Calls> = Layer.effect(
  Budget,
  Effect.gen(function* () {
    const store = yield* Store
    const { noteFailure } = yield* Calls
    const months = yield* makeMonths

    const entryNow = (backend: string, cost: Cost): Effect.Effect<Entry, BudgetExceeded> =>
      isSane(cost)
        ? Effect.map(Clock.currentTimeMillis, (now) => entryOf(backend, dayOf(now), cost))
        : new BudgetExceeded({ backend, detail: "this call's price is not an amount", cure: "Check its settings." })

    /** Checks the caps and, if they allow it, makes the change in the same transaction. */
    const underCaps = Effect.fnUntraced(function* (entry: Entry, caps: Caps, allowed: typeof withEntry) {
      const [now, month] = [yield* Clock.currentTimeMillis, monthOfEntry(entry)]
      const decide = Effect.map(store.checkpoints.get(month), (checkpoints) => (stored: Ledger) => {
        const ledger = renewedIfBehind(stored, checkpoints, now)
        const refusal = refusalOf(ledger, checkpoints, entry, caps)
        return [refusal, refusal ? ledger : allowed(ledger, entry)] as const
      })
      const refusal = yield* Effect.mapError(months.change(month, decide), ({ problem }) =>
        unchecked(entry.backend, problem),
      )
      if (refusal) return yield* refusal
    })

    const settle = (reserved: Entry, cost: Cost | undefined): Effect.Effect<void> =>
      cost === undefined || isSane(cost)
        ? Effect.catch(months.add(plus(entryOf(reserved.backend, reserved.day, cost), reversed(reserved))), noteFailure)
        : Effect.void

    return Budget.of({
      reserve: Effect.fnUntraced(function* (backend, cost, caps) {
        const entry = yield* entryNow(backend, cost)
        yield* isCapped(entry, caps) ? underCaps(entry, caps, withEntry) : Effect.catch(months.add(entry), noteFailure)
        return entry
      }),
      check: Effect.fnUntraced(function* (backend, cost, caps) {
        const entry = yield* entryNow(backend, cost)
        if (isCapped(entry, caps)) return yield* underCaps(entry, caps, (ledger) => ledger)
        // Only a write shows that the ledger is locked or read-only.
        yield* Effect.catch(months.flush(monthOfEntry(entry)), noteFailure)
      }),
      settle,
      openTask: (taskId, reserved) =>
        Effect.catch(store.ledger.set(`task:${taskId}`, tasks.write(reserved), Infinity), noteFailure),
      closeTask: Effect.fnUntraced(
        function* (taskId, cost) {
          const was = yield* store.ledger.update(`task:${taskId}`, Infinity, (text) => [
            text && tasks.read(text),
            tasks.write("closed"),
          ])
          if (typeof was === "object") yield* settle(was, cost)
          return was !== "closed"
        },
        Effect.catch((failure) => Effect.as(noteFailure(failure), true)),
      ),
      spending: (month) => Effect.map(months.read(month), spendingOf),
    })
  }),
)
