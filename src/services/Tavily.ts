import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { SearchError } from "../domain/errors.ts"
import type { Receipt, SearchResult } from "../domain/results/results.ts"
import type { CallOptions } from "../domain/settings/call-options.ts"
import type {
  ResearchTask,
  TavilyCrawlInput,
  TavilyExtractInput,
  TavilyResearchInput,
  TavilySearchInput,
  TavilyUsage,
} from "../domain/backend/tavily.ts"
import type { PagesAnswer } from "./Reader.ts"

/** Each operation's deadline, unless the call gives `timeoutSeconds`. Tavily itself gives a crawl 150 s. */
export const TAVILY_TIMEOUT_SECONDS = {
  search: 45,
  extract: 45,
  crawl: 160,
  map: 160,
  research: 180,
  usage: 10,
} as const

/** Settings that one Tavily call overrides. */
export type TavilyOptions = Pick<CallOptions, "count" | "timeoutSeconds" | "fresh" | "backends" | "caller">

/** A Tavily search's results, with their scores. */
export interface TavilySearchAnswer extends Receipt {
  readonly query: string
  readonly answer?: string
  readonly results: ReadonlyArray<SearchResult & { readonly score?: number | undefined }>
  /** Text was cut to the token budget. */
  readonly truncated: boolean
}

/** A crawl's pages. */
export interface CrawlAnswer extends PagesAnswer {
  /** Pages left out to keep to the token budget. */
  readonly omitted: number
}

/** A site's URLs. */
export interface MapAnswer extends Receipt {
  readonly urls: ReadonlyArray<string>
  /** URLs left out to keep to the token budget. */
  readonly omitted: number
}

/** A research task, completed or still running. A running one is not an error: look again with its `requestId`. */
export interface ResearchAnswer extends ResearchTask, Receipt {}

/** As `TavilyOptions`, with a way to follow the task. */
export interface ResearchOptions extends TavilyOptions {
  /** Called as soon as the task has an id, and after each look at it. */
  readonly onProgress?:
    | ((progress: { readonly requestId: string; readonly elapsedMs: number }) => Effect.Effect<void>)
    | undefined
}

/** Tavily's whole API. It never reaches another vendor. Only `search` and `extract` work without a key. */
export class Tavily extends Context.Service<
  Tavily,
  {
    readonly search: (
      input: TavilySearchInput,
      options?: TavilyOptions,
    ) => Effect.Effect<TavilySearchAnswer, SearchError>
    readonly extract: (input: TavilyExtractInput, options?: TavilyOptions) => Effect.Effect<PagesAnswer, SearchError>
    readonly crawl: (input: TavilyCrawlInput, options?: TavilyOptions) => Effect.Effect<CrawlAnswer, SearchError>
    readonly map: (input: TavilyCrawlInput, options?: TavilyOptions) => Effect.Effect<MapAnswer, SearchError>
    /** A task costs up to 250 credits, and is never created twice. */
    readonly research: (
      input: TavilyResearchInput,
      options?: ResearchOptions,
    ) => Effect.Effect<ResearchAnswer, SearchError>
    /** Kept for a few minutes, since Tavily allows ten looks in ten minutes. It is not audited. */
    readonly usage: (options?: TavilyOptions) => Effect.Effect<TavilyUsage, SearchError>
  }
>()("searchlayer/Tavily") {}
