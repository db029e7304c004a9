import * as Effect from "effect/Effect"
import type { InvalidSettings, SearchError } from "../../domain/errors.ts"
import { withinCharacters } from "../../domain/results/cut.ts"
import { Calls } from "../../services/Calls.ts"
import { Search, type SearchAnswer, type SearchOptions } from "../../services/Search.ts"
import { TAVILY_TIMEOUT_SECONDS } from "../../services/Tavily.ts"
import type { Program } from "../../layers/app/program.ts"
import type { SearchRequest } from "./host.ts"
import { splitBy, tavilyOptions } from "./compat.ts"
import type { ProviderId } from "./providers.ts"
import { LONGEST_SEARCH_SECONDS } from "./saved.ts"
import type { DshSettings } from "./settings.ts"

export const optionsOf = (id: ProviderId, { policy, tavily, isSplit }: DshSettings, query: string): SearchOptions =>
  id === "tavily"
    ? {
        ...tavilyOptions(tavily, false),
        use: ["tavily"],
        merge: false,
        timeoutSeconds: tavily.requestSeconds ?? TAVILY_TIMEOUT_SECONDS.search,
      }
    : { use: isSplit && policy.use ? splitBy(query, policy.use) : undefined }

/** One query of the host's `web_search`, through one of our two providers. */
export const providerSearch = (
  current: Effect.Effect<DshSettings, InvalidSettings>,
  id: ProviderId,
  { query, maxResults = Infinity, fresh }: SearchRequest & { readonly fresh?: boolean },
  caller: string | undefined,
): Effect.Effect<SearchAnswer, SearchError, Program> =>
  Calls.use((calls) =>
    calls.audited(id === "tavily" ? "web_search:tavily" : "web_search")(
      Effect.gen(function* () {
        const settings = yield* current
        const { policy } = settings
        const options = optionsOf(id, settings, query)
        const { results } = yield* (yield* Search).search(query, {
          ...options,
          fresh,
          count: Math.min(options.count ?? policy.count, maxResults),
          timeoutSeconds: Math.min(options.timeoutSeconds ?? policy.timeoutSeconds, LONGEST_SEARCH_SECONDS),
        })
        const limit = id === "searchlayer" ? settings.charactersPerResult : undefined
        return { query, results: limit ? results.flatMap((each) => withinCharacters([each], query, limit)) : results }
      }),
      query,
      { caller },
    ),
  )
