import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Cost } from "../domain/backend/backend.ts"
import type { BudgetExceeded, StoreFailure } from "../domain/errors.ts"
import type { Caps, Entry, Spending } from "../domain/usage/ledger.ts"

/** The ledger of calls, credits and dollars, and the caps on it. */
export class Budget extends Context.Service<
  Budget,
  {
    /** Enters a call's likely cost before it is made. Only a cap makes it wait for a slow store. */
    readonly reserve: (backend: string, cost: Cost, caps: Caps) => Effect.Effect<Entry, BudgetExceeded>
    /** Puts the real cost in a reservation's place, or takes it out when the call was refused. */
    readonly settle: (reserved: Entry, cost: Cost | undefined) => Effect.Effect<void>
    /** Keeps a reservation open for a task, which any process may later see end. */
    readonly openTask: (taskId: string, reserved: Entry) => Effect.Effect<void>
    /** Settles a task's reservation. False when that was done before. */
    readonly closeTask: (taskId: string, cost: Cost) => Effect.Effect<boolean>
    /** Spending by day and backend in a UTC month, given as `YYYY-MM`. */
    readonly spending: (month: string) => Effect.Effect<ReadonlyArray<Spending>, StoreFailure>
    /** Why a paid call of this cost would be refused now, if it would. It enters nothing. */
    readonly check: (backend: string, cost: Cost, caps: Caps) => Effect.Effect<void, BudgetExceeded>
  }
>()("searchlayer/Budget") {}
