// What the page and the host half say to each other. The browser loads this, so it imports nothing but types.
import type { Shape } from "../../domain/input/shape.ts"
import type { Receipt, SearchResult } from "../../domain/results/results.ts"
import type { AuditPage, BackendStatus, KeyCheck, UsageReport } from "../../domain/usage/status.ts"
import type { TavilyUsage } from "../../domain/backend/tavily.ts"
import type { Problem } from "../../domain/problem.ts"
import type { Options, optionSections } from "./server/options.ts"

export const ROUTE = "/api/searchlayer.call"

/** In the state folder. */
export const SAVED_FILE = "page-settings.json"

export const AUDIT_PAGE_LINES = 12

export type OptionName = keyof Options

/** Where the page would store a backend's key. It never holds the key. */
export interface KeySlot {
  /** The credential's name, unless it looks like a key. */
  readonly name: string | undefined
  /** Where that credential's value comes from, if it has one. Only a `saved` one can be removed here. */
  readonly holder: "saved" | "environment" | "dotenv" | undefined
  /** Why a key saved here would not be used, or would do harm. */
  readonly lock: "environment" | "config" | "relay" | "model" | "no-service" | undefined
}

export interface BackendView extends BackendStatus {
  /** The row's config lets queries go there, so the page may switch it. */
  readonly permitted: boolean
  readonly slot: KeySlot
}

export interface Overview {
  readonly backends: ReadonlyArray<BackendView>
  /** Those that no backend's own state already shows. */
  readonly problems: ReadonlyArray<string>
  readonly order: ReadonlyArray<string>
  /** The order among the user's own backends, or among the fallbacks, varies with the query. */
  readonly varies: { readonly own: boolean; readonly fallback: boolean }
  /** The provider that DSH's `web_search` is pinned to. With none, DSH chooses. */
  readonly pinned: string | undefined
  readonly taken: ReadonlyArray<string>
  readonly options: {
    readonly saved: Options
    /** What holds where nothing is saved. */
    readonly inherited: { readonly [Name in OptionName]?: number | boolean | string | undefined }
    readonly sections: ReadonlyArray<{
      readonly id: keyof typeof optionSections
      readonly names: ReadonlyArray<OptionName>
    }>
    readonly shapes: Readonly<Record<string, Shape>>
  }
}

export interface Trial extends Receipt {
  readonly results: ReadonlyArray<SearchResult>
  readonly problem?: Problem
}

export type KeyOutcome = KeyCheck | { readonly verdict: "locked" }

/** Each call's arguments and its answer. */
export interface Calls {
  overview(): Overview
  usage(): UsageReport
  quota(args: { readonly fresh: boolean }): TavilyUsage
  audit(args: { readonly text: string; readonly failed: boolean; readonly page: number }): AuditPage
  trySearch(args: { readonly query: string }): Trial
  /** A key is stored if it is `good`; one that is `unknown` only when `unchecked` is given. */
  saveKey(args: { readonly backend: string; readonly key: string; readonly unchecked?: boolean }): KeyOutcome
  removeKey(args: { readonly backend: string }): void
  /** Takes values as they were typed. It saves all of them, or none and names those refused. */
  saveOptions(args: { readonly options: Readonly<Record<string, unknown>> }): {
    readonly refused: ReadonlyArray<string>
  }
  saveOrder(args: { readonly order: ReadonlyArray<string> }): void
  setEnabled(args: { readonly backend: string; readonly enabled: boolean }): void
  /** Forgets all that the page saved, but no key. */
  reset(): void
}

export type Reply<Name extends keyof Calls> = { readonly value: ReturnType<Calls[Name]> } | { readonly error: Problem }
