import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { SearchError } from "../domain/errors.ts"
import type { Filters } from "../domain/query/query.ts"
import type { Found, PartialFailure, Receipt } from "../domain/results/results.ts"
import type { CallOptions } from "../domain/settings/call-options.ts"

/** Filters for one search, and settings that it overrides, such as `count`, `maxTokens`, `use`, `merge` and `fresh`. */
export interface SearchOptions extends Filters, CallOptions {
  /** The most tokens of any one result's text. */
  readonly maxTokensPerResult?: number | undefined
}

/** As `SearchOptions`, for several queries. */
export interface SearchManyOptions extends SearchOptions {
  /**
   * Choose passages for all the queries at once, to show each page once: a page then has the same text in every search
   * that found it, and results without text may be left out.
   */
  readonly together?: boolean | undefined
}

/** A search's results, with how they were had. */
export interface SearchAnswer extends Found, Receipt {}

/** The results of several queries, in their order. */
export interface SearchManyAnswer extends Receipt {
  readonly searches: ReadonlyArray<Found>
  readonly failed: ReadonlyArray<PartialFailure>
}

/** Web search, with failover. */
export class Search extends Context.Service<
  Search,
  {
    /** The query may hold `site:`, `-site:`, `after:`, `before:` and `lang:`. No results is an answer, not an error. */
    readonly search: (query: string, options?: SearchOptions) => Effect.Effect<SearchAnswer, SearchError>
    /** Up to ten queries at once, within one token budget. It fails only when all of them do. */
    readonly searchMany: (
      queries: ReadonlyArray<string>,
      options?: SearchManyOptions,
    ) => Effect.Effect<SearchManyAnswer, SearchError>
  }
>()("searchlayer/Search") {}
