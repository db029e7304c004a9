import type { Activity } from "./activity.ts"
import type { AuditLine } from "./audit.ts"
import type { Cooldown } from "../routing/circuit.ts"
import type { Group } from "../routing/plan.ts"
import type { Spending } from "./ledger.ts"
import type { Attempt } from "../results/results.ts"

/** One way to a backend: with one of its keys, or keyless. It never holds the key. */
export interface RouteStatus {
  readonly backend: string
  /** Where its key comes from. Absent when it is keyless. */
  readonly keySource?: string | undefined
  /** It draws on a vendor's keyless allowance. */
  readonly keyless: boolean
  /** Asked only once the user's own routes have had their time. */
  readonly fallback: boolean
  /** The user's order holds only inside a group. */
  readonly group: Group
  /** Its place in its group varies with the query. */
  readonly takesTurns: boolean
  /** The next call starts with it. Under `merge` several do. */
  readonly isNext: boolean
  /** `resting` is a cooldown. Only `direct` is ever `behind-proxy`. */
  readonly state: "ready" | "resting" | "key-refused" | "over-budget" | "behind-proxy"
  /** Why it is cooling down, and until when in ISO 8601. */
  readonly rest?: { readonly kind: Cooldown["kind"]; readonly until?: string | undefined } | undefined
  /** What is left of that cooldown. */
  readonly cooldownMs?: number | undefined
  /** What is wrong and what to do about it. */
  readonly problem?: string | undefined
  /** The median of its recent answers. */
  readonly latencyMs?: number | undefined
  /** The price of one call. */
  readonly usd: number
}

export interface BackendStatus {
  readonly id: string
  readonly label: string
  readonly colour?: string | undefined
  /** What it was judged by: search, unless it can only read. */
  readonly operation: "search" | "read"
  /** The best of its routes' states. With no route: it lacks a key, is switched off, or the settings leave it out. */
  readonly state: RouteStatus["state"] | "no-key" | "off" | "unused"
  readonly routes: ReadonlyArray<RouteStatus>
  /** Where its keys come from, whether or not it is in use. */
  readonly keySources: ReadonlyArray<string>
  readonly keyVariable?: string | undefined
  readonly signupUrl?: string | undefined
  readonly selfHosted: boolean
  /** It is no vendor: it opens pages itself. */
  readonly direct: boolean
  readonly canRead: boolean
  /** The settings name it. */
  readonly named: boolean
  /** What it would be asked with if they did: its keyless allowance, or the key in its usual variable. */
  readonly onceNamed?: "keyless" | "key" | undefined
  /** What the vendor gives without a key, and what with a free one. */
  readonly allowance?: string | undefined
  readonly freeKey?: string | undefined
  /** What checking a key costs. */
  readonly checkUsd: number
}

export interface StatusReport {
  /** The routes of a search, in the order in which they are tried. */
  readonly routes: ReadonlyArray<RouteStatus>
  /** The same for reading a page. */
  readonly readRoutes: ReadonlyArray<RouteStatus>
  /** Once the keyless allowances are spent, the backends that the user could still choose, and on what terms. */
  readonly offers: ReadonlyArray<{ readonly backend: string; readonly text: string }>
  /** Every backend: those in use in their order, then the others. */
  readonly backends: ReadonlyArray<BackendStatus>
  readonly store: string
  /** Each says what is wrong and what to do about it. */
  readonly problems: ReadonlyArray<string>
}

export interface LiveReport {
  /** One for each backend and key. */
  readonly checks: ReadonlyArray<{
    readonly backend: string
    readonly keySource?: string | undefined
    readonly ms: number
    readonly problem?: string | undefined
  }>
  readonly attempts: ReadonlyArray<Attempt>
  readonly costUsd: number
}

/** `malformed`: no request could carry it, so no vendor was asked. `unknown`: the vendor could not be asked, or would not say. */
export interface KeyCheck {
  readonly verdict: "good" | "refused" | "malformed" | "unknown"
  readonly problem?: string | undefined
}

export interface UsageReport {
  /** The UTC month, as `YYYY-MM`. */
  readonly month: string
  readonly today: string
  readonly spending: ReadonlyArray<Spending>
  /** False under `audit: "off"`. */
  readonly recording: boolean
  /** Counted from the audit, so it covers only the time in which that was recording. */
  readonly activity: Activity
  /** By day, as in `activity`. */
  readonly cacheHits: Readonly<Record<string, number>>
  readonly totals: {
    readonly calls: number
    readonly cacheHits: number
    readonly credits: number
    readonly costUsd: number
    readonly todayUsd: number
  }
  readonly budget: { readonly dailyUsd?: number | undefined; readonly monthlyUsd?: number | undefined }
  readonly problems: ReadonlyArray<string>
}

export interface AuditFilter {
  /** Epoch milliseconds. Without it, the current month and the one before. */
  readonly since?: number | undefined
  /** Only calls that ended in an error. */
  readonly failed?: boolean | undefined
  /** Only calls in which an attempt failed, however they ended. With `failed`, calls of either kind. */
  readonly failedOver?: boolean | undefined
  /** Text that the tool, the target or a backend's name must hold, in any letter case. */
  readonly text?: string | undefined
  readonly offset?: number | undefined
  readonly limit: number
}

export interface AuditPage {
  /** Newest first. */
  readonly lines: ReadonlyArray<AuditLine>
  /** How many lines pass the filter. */
  readonly total: number
}

export interface AuditReport extends AuditPage {
  /** False under `audit: "off"`. */
  readonly recording: boolean
}
