// The bundle writes these out in full, so that they need no `effect`.
import type { SearchError } from "../../domain/errors.ts"
import type { SettingsWith, Use } from "../../domain/settings/input.ts"
import type * as Reader from "../../services/Reader.ts"
import type * as Search from "../../services/Search.ts"

export type { Page, SearchResult } from "../../domain/results/results.ts"
export type { PagesAnswer } from "../../services/Reader.ts"
export type { SearchAnswer, SearchManyAnswer } from "../../services/Search.ts"

/** The settings of `createSearchlayer`. */
export interface Settings extends SettingsWith<string> {
  /** Exactly these backends, in this order. It is required, so that an app's queries go only where it says. */
  readonly use: Use
}

/** The app's own parts. */
export interface SearchlayerOptions {
  /** Where the SQLite store and the audit files go. Without it nothing is written. */
  readonly stateFolder?: string | undefined
  /** What sends each request to a vendor; by default the process's `fetch`. It must not follow redirects or retry. */
  readonly fetch?: ((input: string | URL | Request, init?: RequestInit) => Promise<Response>) | undefined
}

interface Cancellable {
  /** Cancels the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined
}

/** Filters for one search, and settings that it overrides. */
export interface SearchOptions extends Search.SearchOptions, Cancellable {}

/** As `SearchOptions`, for several queries. */
export interface SearchManyOptions extends Search.SearchManyOptions, Cancellable {}

/** What to keep of the pages, and settings that the call overrides. `maxTokens` is 4,000 unless given. */
export interface ReadOptions extends Reader.ReadOptions, Cancellable {}

/** A tool for a model, in no framework's terms. */
export interface Tool {
  readonly name: string
  readonly description: string
  /** The arguments, as JSON Schema. */
  readonly inputSchema: { type: "object"; properties: Record<string, object>; required?: Array<string> }
  /** Takes a model's arguments as they come, and gives the text for it. An error's `message` is for the model too. */
  readonly execute: (args: unknown, options?: Cancellable & Pick<SearchOptions, "caller">) => Promise<string>
}

/** What a call rejects with, unless it was cancelled. Its `message` names the cause and the cure. */
export interface SearchlayerError extends Error {
  readonly _tag: SearchError["_tag"]
  /** The backend that failed. */
  readonly backend?: string
  /** For `RateLimited`: the wait that the backend asked for. */
  readonly retryAfterMs?: number
  /** For `AllBackendsFailed`: each backend's own error. */
  readonly causes?: ReadonlyArray<SearchlayerError>
}

/** A running searchlayer. A call that fails rejects with a `SearchlayerError`. */
export interface Searchlayer {
  /** The query may hold `site:`, `-site:`, `after:`, `before:` and `lang:`. No results is an answer, not an error. */
  readonly search: (query: string, options?: SearchOptions) => Promise<Search.SearchAnswer>
  /** Up to ten queries at once, within one token budget. It fails only when all of them do. */
  readonly searchMany: (queries: ReadonlyArray<string>, options?: SearchManyOptions) => Promise<Search.SearchManyAnswer>
  /** Up to twenty URLs, within one token budget. It fails only when none can be read. */
  readonly read: (urls: string | ReadonlyArray<string>, options?: ReadOptions) => Promise<Reader.PagesAnswer>
  /** `web_search` and `web_read`. */
  readonly tools: ReadonlyArray<Tool>
  /** Cancels the calls that are under way, and closes the store. */
  readonly close: () => Promise<void>
}
