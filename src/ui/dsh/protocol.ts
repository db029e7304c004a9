// What the page and the host half say to each other. The browser loads this, so it imports nothing but types.
import type { Shape } from "../../domain/input/shape.ts"
import type { Receipt, SearchResult } from "../../domain/results/results.ts"
import type { AuditReport, BackendStatus, KeyCheck, StatusReport, UsageReport } from "../../domain/usage/status.ts"
import type { TavilyUsage } from "../../domain/backend/tavily.ts"
import type { Problem } from "../../domain/problem.ts"
import type { Shown } from "../view/calls.ts"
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

export interface Overview extends StatusReport {
  readonly backends: ReadonlyArray<BackendView>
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
export interface PageCalls {
  overview(): Overview
  usage(): UsageReport
  quota(args: { readonly fresh: boolean }): TavilyUsage
  audit(args: { readonly text: string; readonly shown: Shown; readonly page: number }): AuditReport
  trySearch(args: { readonly query: string }): Trial
  /** A key is stored if it is `good`; one that is `unknown` only when `unchecked` is given. */
  saveKey(args: { readonly backend: string; readonly key: string; readonly unchecked?: boolean }): KeyOutcome
  removeKey(args: { readonly backend: string }): void
  /** Takes the changed values as they were typed, and `""` for one to forget. It saves all, or none and names those refused. */
  saveOptions(args: {
    readonly options: Readonly<Record<string, unknown>>
  }): { readonly saved: Options } | { readonly refused: ReadonlyArray<string> }
  /** Puts a backend just ahead of another of its group. */
  move(args: { readonly backend: string; readonly before: string }): void
  setEnabled(args: { readonly backend: string; readonly enabled: boolean }): void
  /** Forgets all that the page saved, but no key. */
  reset(): void
}

export type Reply<Name extends keyof PageCalls> =
  | { readonly value: ReturnType<PageCalls[Name]> }
  | { readonly error: Problem }
