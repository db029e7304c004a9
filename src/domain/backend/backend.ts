import type * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type * as Schema from "effect/Schema"
import type { BackendError } from "../errors.ts"
import type { PageNetwork, Watcher } from "./network.ts"
import type { InputOf, OperationName, OutputOf } from "./operations.ts"
import type { Filter } from "../query/query.ts"
import type { Refusal, WireReply, WireRequest } from "./wire.ts"

/** A vendor's own options, from `backends.<id>` in the settings. */
export type VendorOptions = Readonly<Record<string, unknown>>

/** What one call costs. */
export interface Cost {
  readonly usd: number
  readonly credits?: number | undefined
}

/** So many calls in so much time. */
export interface Pace {
  readonly calls: number
  readonly perMs: number
}

/** The key and options with which a backend is asked. */
export interface Access<Options = VendorOptions> {
  /** Absent on a keyless call. */
  readonly key: Redacted.Redacted | undefined
  readonly endpoint: string
  readonly options: Options
}

/** What an operation is given for one attempt. */
export interface Call<Options = VendorOptions> extends Access<Options> {
  readonly now: number
  /** Sends to the endpoint with the key in its header. Redirects are refused, and the reply is bounded. */
  readonly send: (request: WireRequest) => Effect.Effect<WireReply, Refusal>
  /** For the built-in `direct`, which opens pages itself. */
  readonly pages?: (PageNetwork & { readonly watcher: Watcher }) | undefined
}

/** A backend's answer. */
export interface Answer<Output> {
  readonly value: Output
  /** What the vendor says that it cost. Without it the list price counts. */
  readonly cost?: Cost | undefined
  /** For work that is paid for when it ends: the reservation stays open until the task is done. */
  readonly task?: { readonly id: string; readonly done: boolean } | undefined
}

/** One thing that a backend can do. It holds no retry, cache, timeout or audit logic. */
export interface Operation<Input, Output, Options = VendorOptions> {
  run(input: Input, call: Call<Options>): Effect.Effect<Answer<Output>, BackendError | Refusal>
  /** The most likely cost with a key. An operation without a price stays out of the ledger. */
  price?(input: Input, access: Access<Options>): Cost
  /** The documented median latency. Requests with different figures have their latency recorded apart. */
  medianMs(input: Input, access: Access<Options>): number
  /** The filters that the vendor itself applies to this query. */
  filters?(input: Input, access: Access<Options>): ReadonlyArray<Filter>
  /** It works without a key. */
  readonly keyless?: boolean
  /** By default it may be hedged and retried. `after-failure` forbids the hedge, and `never` both. */
  readonly repeat?: "after-failure" | "never"
}

/** A vendor, as a plain record. */
export interface Backend<Options = VendorOptions> {
  /** In lower case. */
  readonly id: string
  /** The name that people know it by. */
  readonly label?: string
  /** Its colour in charts, as `#rrggbb`. It must show on a light ground and on a dark one. */
  readonly colour?: string
  /** The vendor's endpoint. A self-hosted backend has none. */
  readonly baseUrl?: string
  /** The user runs it: it needs `baseUrl` in the settings, and is their own without a key. */
  readonly selfHosted?: boolean
  /** The vendor's software can also be run by the user. At another `baseUrl` it needs no key. */
  readonly selfHostable?: boolean
  /** It is no vendor: it opens the page itself. */
  readonly direct?: boolean
  readonly signupUrl?: string
  /** What a key from `signupUrl` gives free of charge, as a short phrase: "1,000 credits a month, no card". */
  readonly freeKey?: string
  readonly key?: {
    /** The usual environment variable. */
    readonly variable?: string
    /** Other usual names, read in this order when `variable` is not set. */
    readonly otherVariables?: ReadonlyArray<string>
    /** A sentence that follows the advice to set a key. */
    readonly hint?: string
    /** What its keys look like, unless `maskKeys` knows that shape already. Built-in backends' are masked wherever they stand. */
    readonly pattern?: RegExp
    /** The header that carries it bare. By default it goes in `Authorization`, after `Bearer`. */
    readonly header?: string
    /** The variables that point the vendor's own clients elsewhere. When one names another host, a found key is left alone. */
    readonly endpointVariables?: ReadonlyArray<string>
    /** The vendor's hosts beside that of `baseUrl`. A variable that names one of them points nowhere else. */
    readonly otherHosts?: ReadonlyArray<string>
    /** In a host, a key that was found counts as one given in the settings. */
    readonly preferredInHost?: boolean
    /** A key found in the usual variable is used only when the settings name this backend. */
    readonly onlyWhenNamed?: boolean
  }
  readonly keyless?: {
    /** Asked without a key even when the settings do not name it. */
    readonly byDefault?: boolean
    /** How much the vendor gives without a key, as a short phrase: "about 50 calls a day". */
    readonly allowance?: string
    /** How to choose it and what that means, for a user whose other allowances are spent. */
    readonly offer?: string
    /** The vendor's published keyless rate. */
    readonly pace?: Pace
    /** The usual wait after a keyless rate limit that states none. */
    readonly waitMs?: number
  }
  /** The usual wait after a rate limit that states none; a second by default. */
  readonly waitMs?: number
  /** A call that timed out is not charged. */
  readonly timeoutsAreFree?: boolean
  /** The Schema fields of its own options. */
  readonly options?: Readonly<Record<string, Schema.optionalKey<Schema.Codec<unknown, unknown>>>>
  /** Those of its options that one call may not change, since they decide where a key or a request may go. */
  readonly settingsOnly?: ReadonlyArray<string>
  /** For a vendor with several sites: the endpoint and the key that its options choose. */
  variant?(options: Options): Pick<Backend, "baseUrl" | "signupUrl" | "key">
  readonly operations: { readonly [Name in OperationName]?: Operation<InputOf<Name>, OutputOf<Name>, Options> }
}
