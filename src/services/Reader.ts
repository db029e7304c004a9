import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { SearchError } from "../domain/errors.ts"
import type { Page, PartialFailure, Receipt } from "../domain/results/results.ts"
import type { CallOptions } from "../domain/settings/call-options.ts"

/** What to keep of the pages, and settings that the call overrides. `maxTokens` is 4,000 unless given. */
export interface ReadOptions extends Omit<CallOptions, "count" | "merge"> {
  /** Keep the passages that answer this. A phrase in quotes is found exactly. Without it, the page's start comes back. */
  readonly query?: string | undefined
  /** Go on from this character, as given by `nextOffset`. It sets `query` aside. */
  readonly offset?: number | undefined
}

/** The pages that could be had, and the URLs that could not. */
export interface PagesAnswer extends Receipt {
  readonly pages: ReadonlyArray<Page>
  readonly failed: ReadonlyArray<PartialFailure>
}

/** Reads pages, through a vendor or with the backend `direct`. */
export class Reader extends Context.Service<
  Reader,
  {
    /** Up to twenty URLs, within one token budget. A `#fragment` names a section. It fails only when none can be read. */
    readonly read: (
      urls: string | ReadonlyArray<string>,
      options?: ReadOptions,
    ) => Effect.Effect<PagesAnswer, SearchError>
  }
>()("searchlayer/Reader") {}
