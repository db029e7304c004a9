import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { StoreFailure } from "../domain/errors.ts"
import type { Ledger } from "../domain/usage/ledger.ts"

/** Texts by key. A text is gone once its `ttlMs` has passed; `Infinity` keeps it. */
export interface KeyValueStore {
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

/** The shelves of one store. */
export interface Namespaces {
  /** Replies. Bounded in size: the oldest go first. */
  readonly cache: KeyValueStore
  /** Health and pacing of keys, which every machine shares. */
  readonly accounts: KeyValueStore
  /** Health and pacing that depend on this machine. */
  readonly machine: KeyValueStore
  /** Spending. Nothing here is ever evicted. */
  readonly ledger: KeyValueStore
}

/** Notes, apart from the ledger, of which ledger records this machine has paid into. They reveal that one was lost. */
export interface Witness {
  readonly seen: (month: string) => Effect.Effect<ReadonlyArray<Sighting & { readonly cure: string }>>
  readonly note: (month: string, sighting: Sighting) => Effect.Effect<void>
}

/** A month's record as it was last seen. `cure` is the way to accept its loss, as a sentence. */
export type Sighting = Pick<Ledger, "since" | "paidCalls">

/** The state behind the cache, health, pacing and the ledger. */
export class Store extends Context.Service<
  Store,
  Namespaces & {
    readonly witness: Witness
    /** Which store it is and where, for people. It holds no password. */
    readonly description: Effect.Effect<string>
  }
>()("searchlayer/Store") {}
