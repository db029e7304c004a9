import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Str from "effect/String"
import * as Struct from "effect/Struct"
import { MissingApiKey } from "../../domain/errors.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { problemOf } from "../../domain/problem.ts"
import type { Found } from "../../domain/results/results.ts"
import { ResultCount, wholeBetween } from "../../domain/settings/settings.ts"
import { Search, type SearchOptions } from "../../services/Search.ts"
import type { Tool } from "../../services/Tools.ts"
import { HOST_ROWS } from "../../ui/openclaw/answers/rows.ts"
import type { ProviderId } from "./host.ts"

const text = Schema.optionalKey(Schema.String)
const tokens = Schema.optionalKey(wholeBetween(0, 1_000_000))

/** The short forms are Brave's, which models have learnt from the host's own provider. */
const RECENCY = {
  day: "day",
  week: "week",
  month: "month",
  year: "year",
  pd: "day",
  pw: "week",
  pm: "month",
  py: "year",
} as const

/** The host's fixed arguments of `web_search`, and the old plugin's two. `ui_lang` filters nothing, so it is ignored. */
const SearchArgs = Schema.Struct({
  query: Schema.String,
  count: Schema.optionalKey(ResultCount),
  country: text,
  language: text,
  search_lang: text,
  ui_lang: text,
  freshness: Schema.optionalKey(Schema.Literals(Struct.keys(RECENCY))),
  date_after: text,
  date_before: text,
  domain_filter: Schema.optionalKey(Schema.Array(Schema.String)),
  max_tokens: tokens,
  max_tokens_per_page: tokens,
  need_content: Schema.optionalKey(Schema.Boolean),
  ori_question: text,
})

export const searchParameters = parameters(SearchArgs)

export const optionsOf = (args: typeof SearchArgs.Type): SearchOptions => {
  const domains = args.domain_filter?.map((domain) => domain.trim()) ?? []
  const deepseek = { needContent: args.need_content, oriQuestion: args.ori_question }
  return {
    country: args.country,
    language: args.language ?? args.search_lang,
    recency: args.freshness && RECENCY[args.freshness],
    after: args.date_after,
    before: args.date_before,
    includeDomains: domains.filter((domain) => !domain.startsWith("-")),
    excludeDomains: domains.filter((domain) => domain.startsWith("-")).map((domain) => domain.slice(1)),
    // A model fills a field that it does not want with 0.
    maxTokens: args.max_tokens || undefined,
    maxTokensPerResult: args.max_tokens_per_page || undefined,
    backends: { deepseek },
  }
}

/** A provider, as a tool that answers the host's `web_search`. */
export const providerTool = (id: ProviderId): Tool<typeof SearchArgs.Type, Found, Search> => ({
  name: id,
  description: "Search the web.",
  parameters: searchParameters,
  readOnly: true,
  offeredBy: ["openclaw"],
  handler: Effect.map(Search, ({ search }) => (args, options) => {
    // Rows that the model will not see would still take their share of the token budget.
    const count = id === "searchlayer" && args.count ? Math.min(args.count, HOST_ROWS) : args.count
    return search(args.query, { ...options, ...optionsOf(args), count })
  }),
  // The host writes the model's text itself, from the results.
  render: () => "",
})

/** A failure as a value, since the host hides the text of one that is thrown. */
export const failureOf = (error: unknown): { error: string; message: string } => {
  const { _tag, message } = problemOf(error)
  // The host knows this form, and tries its next provider when none is pinned.
  if (Schema.is(MissingApiKey)(error)) return { error: `missing_${error.backend}_api_key`, message }
  return { error: Str.pascalToSnake(_tag), message: _tag === "TimedOut" ? `Search timed out: ${message}` : message }
}
