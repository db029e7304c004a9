import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { StoreFailure } from "../domain/errors.ts"

/** Texts by key. A text is gone once its `ttlMs` has passed; `Infinity` keeps it. */
export interface KeyValueStore {
  /** The texts of these keys, in their order. */
  readonly get: (keys: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string | undefined>, StoreFailure>
  readonly set: (key: string, text: string, ttlMs: number) => Effect.Effect<void, StoreFailure>
  /**
   * Changes one text atomically, across processes. `change` must be pure, as it may run more than once.
   * It gives the result and the new text, or `undefined` to write nothing.
   */
  readonly update: <A>(
    key: string,
    ttlMs: number,
    change: (text: string | undefined) => readonly [result: A, text: string | undefined],
  ) => Effect.Effect<A, StoreFailure>
}

/** The parts of a store. One key names a different text in each. */
export interface Namespaces {
  /** Replies. Any of them may be dropped early. */
  readonly cache: KeyValueStore
  /** Health and pacing of keys, which every machine shares. */
  readonly accounts: KeyValueStore
  /** Health and pacing that depend on this machine. */
  readonly machine: KeyValueStore
  /** Spending. Nothing here may be dropped. */
  readonly ledger: KeyValueStore
}

/** A month's ledger as this machine last saw it. */
export interface LedgerCheckpoint {
  /** When that ledger was begun, which tells it from any that took its place. */
  readonly since: number
  readonly paidCalls: number
}

/** Kept apart from the ledger, so that a ledger that was lost or rolled back is noticed. A month is `YYYY-MM`. */
export interface LedgerCheckpoints {
  /** One for each `since`. Its `cure` is a sentence that says how to accept the loss of that ledger. */
  readonly get: (month: string) => Effect.Effect<ReadonlyArray<LedgerCheckpoint & { readonly cure: string }>>
  readonly set: (month: string, checkpoint: LedgerCheckpoint) => Effect.Effect<void>
}

/** The state behind the cache, health, pacing and the ledger. */
export class Store extends Context.Service<
  Store,
  Namespaces & {
    readonly checkpoints: LedgerCheckpoints
    /** Which store it is and where, for people. It holds no password. */
    readonly description: Effect.Effect<string>
  }
>()("searchlayer/Store") {}
