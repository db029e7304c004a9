import type * as Redacted from "effect/Redacted"
import type { KeyReference } from "./settings.ts"
import type { CommonSettings, GeneralSettings, SettingsOnly, VendorSettings } from "./types.generated.ts"

/** The id of a built-in backend. */
export type BackendId = keyof VendorSettings

/** Backends by id. An editor completes the built-in ones, and any other string may name one of the app's own. */
export type Use = ReadonlyArray<BackendId | (string & {})>

/** A built-in backend has its own typed options, and one of the app's own may have any. */
type ByBackend<Known, Common> = Known & {
  readonly [id: string]: (Common & Readonly<Record<string, unknown>>) | undefined
}

type Account<Secret> = CommonSettings & {
  /** A key, `"${NAME}"` for the key in that variable, or a list of either. Default: the usual variable. */
  readonly apiKey?: Secret | KeyReference | ReadonlyArray<Secret | KeyReference> | undefined
}

/** Settings as people write them. `Secret` is the type of a key and of the store's URL. */
export interface SettingsWith<Secret> extends GeneralSettings {
  /** Exactly these backends, in this order. */
  readonly use?: Use | undefined
  /** Where the cache, health and ledger live: "sqlite", "memory", or a redis:// or rediss:// URL. */
  readonly store?: Secret | undefined
  /** Each backend's own settings. */
  readonly backends?:
    | ByBackend<{ readonly [Id in BackendId]?: Account<Secret> & VendorSettings[Id] }, Account<Secret>>
    | undefined
}

/** Settings as people write them. In code, a key or the store's URL may already be `Redacted`. */
export type SettingsInput = SettingsWith<string | Redacted.Redacted>

/** The only settings of a backend, its own options aside, that a call may change. */
export const OPEN_TO_CALLS = ["timeoutSeconds", "allowKeyless"] as const
type Open = (typeof OPEN_TO_CALLS)[number]

type Closed<Names extends string> = { readonly [Name in Names]?: never }
type ForCall = Pick<CommonSettings, Open>

/** What a call may change of each backend's settings. The second part holds for every backend. */
export type BackendsForCall = ByBackend<
  { readonly [Id in BackendId]?: ForCall & Omit<VendorSettings[Id], SettingsOnly[Id]> & Closed<SettingsOnly[Id]> },
  ForCall & Closed<Exclude<keyof Account<never>, Open>>
>
