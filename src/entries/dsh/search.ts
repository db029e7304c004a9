import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { InvalidSettings } from "../../domain/errors.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { withinCharacters } from "../../domain/results/cut.ts"
import { Search, type SearchAnswer, type SearchOptions } from "../../services/Search.ts"
import type { Tool } from "../../services/Tools.ts"
import { LONGEST_SEARCH_SECONDS } from "../../ui/dsh/server/options.ts"
import type { DshSettings } from "../../ui/dsh/server/settings.ts"
import { splitBy, TAVILY_SEARCH_SECONDS, tavilyOptions } from "./compat.ts"
import type { ProviderId } from "./host.ts"

/** What the audit calls each provider. */
export const providerNames = { searchlayer: "web_search", tavily: "web_search:tavily" } as const

const Request = Schema.Struct({ query: Schema.String, maxResults: Schema.optionalKey(Schema.Finite) })

const optionsOf = (id: ProviderId, { policy, tavily, isSplit }: DshSettings, query: string): SearchOptions =>
  id === "tavily"
    ? { ...tavilyOptions(tavily), timeoutSeconds: tavily.requestSeconds ?? TAVILY_SEARCH_SECONDS, merge: false }
    : { use: isSplit && policy.use ? splitBy(query, policy.use) : undefined }

/** A provider, as a tool that answers one query of the host's `web_search`. */
export const providerTool = (
  id: ProviderId,
  current: (scope: ProviderId, maxResults?: number) => Effect.Effect<DshSettings, InvalidSettings>,
): Tool<typeof Request.Type, Pick<SearchAnswer, "query" | "results">, Search> => ({
  name: providerNames[id],
  description: "Search the web.",
  parameters: parameters(Request),
  readOnly: true,
  offeredBy: ["dsh"],
  handler: Effect.map(Search, ({ search }) =>
    Effect.fnUntraced(function* ({ query, maxResults }, given) {
      const settings = yield* current(id, maxResults)
      const { policy, charactersPerResult: limit } = settings
      const options = optionsOf(id, settings, query)
      const { results } = yield* search(query, {
        ...given,
        ...options,
        count: Math.min(options.count ?? policy.count, maxResults ?? Infinity),
        timeoutSeconds: Math.min(options.timeoutSeconds ?? policy.timeoutSeconds, LONGEST_SEARCH_SECONDS),
      })
      return { query, results: limit ? results.flatMap((each) => withinCharacters([each], query, limit)) : results }
    }),
  ),
  // The host writes the model's text itself, from the results.
  render: () => "",
})
