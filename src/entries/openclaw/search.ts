import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Str from "effect/String"
import * as Struct from "effect/Struct"
import { MissingApiKey, type SearchError } from "../../domain/errors.ts"
import { readOperators } from "../../domain/query/operators.ts"
import { parseQuery } from "../../domain/query/query.ts"
import type { SearchResult } from "../../domain/results/results.ts"
import { type Policy, ResultCount, sitesOf, wholeBetween } from "../../domain/settings/settings.ts"
import { withinCharacters } from "../../domain/results/cut.ts"
import { quote } from "../../domain/text/mask.ts"
import { Calls } from "../../services/Calls.ts"
import { Search, type SearchOptions } from "../../services/Search.ts"
import { problemOf } from "../../domain/problem.ts"
import type { Program } from "../../layers/app/program.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { largestWithin, shownSize } from "./allowance.ts"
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

const optionsOf = (args: typeof SearchArgs.Type): SearchOptions => {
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

/** The old plugin ignored the host's filters, so one that cannot be read must not fail a search that used to work. */
const withoutUnreadable = Effect.fnUntraced(function* (
  raw: unknown,
  policy: Policy,
): Effect.fn.Return<unknown, never, Calls> {
  if (!Predicate.isObject(raw)) return raw
  const { note } = yield* Calls
  const context = { count: 1, sites: sitesOf(policy), now: yield* Clock.currentTimeMillis }
  const isReadable = ([name, value]: readonly [string, unknown]): Effect.Effect<boolean> =>
    searchParameters.decode({ [name]: value, query: "any" }).pipe(
      Effect.flatMap(({ args }) => Effect.fromResult(parseQuery(args.query, { ...context, filters: optionsOf(args) }))),
      Effect.as(true),
      Effect.catch(({ message }) => Effect.as(note(`Ignored ${quote(name)}: ${message}`), false)),
    )
  return Object.fromEntries(yield* Effect.filter(Object.entries(raw), isReadable))
})

/** The host shows a model no more rows than this. */
const HOST_ROWS = 10
/** One longer URL would make the host give up on the whole reply's shape. */
const HOST_URL_CHARACTERS = 2_048
/** The host's 20,000 characters, less what it writes around the rows and around each row. */
const ROWS_ALLOWANCE = 18_500
const ROW_FRAME = 480

// The host's tool writes the rows as JSON, so behind `tool_call` they are escaped twice.
const rowsSize = (results: ReadonlyArray<SearchResult>): number =>
  results.reduce((sum, { url, title, text }) => sum + ROW_FRAME + shownSize(JSON.stringify(url + title + text)), 0)

/** The host spends its allowance in row order, so a long first row would leave nothing for the others. */
const withinAllowance = (results: ReadonlyArray<SearchResult>, query: string): ReadonlyArray<SearchResult> =>
  largestWithin(
    ROWS_ALLOWANCE,
    (characters) => withinCharacters(results, readOperators(query).words, characters),
    rowsSize,
  )

const rowOf = ({ url, title, text, publishedAt, backends }: SearchResult): object => ({
  // A row without a title would also lose the reply its shape.
  title: title ?? "",
  url,
  snippet: text,
  ...(publishedAt && { published: publishedAt }),
  backends,
})

/** What the host normalises to `kind: "results"`. `openclaw infer` prints all of it. */
export interface Payload {
  readonly query: string
  readonly provider: ProviderId
  readonly count: number
  readonly results: ReadonlyArray<object>
  readonly cached: boolean
  readonly notes: ReadonlyArray<string>
}

/** One call of a provider, as one line in the audit. */
export const search = (
  provider: ProviderId,
  raw: unknown,
  caller: string | undefined,
): Effect.Effect<Payload, SearchError, Program> =>
  Calls.use((calls) =>
    calls.audited(provider)(
      Effect.gen(function* () {
        const policy = yield* calls.policy()
        const { args } = yield* searchParameters.decode(
          provider === "searchlayer" ? raw : yield* withoutUnreadable(raw, policy),
        )
        // Rows that the model will not see would still take their share of the token budget.
        const count = provider === "searchlayer" ? Math.min(args.count ?? policy.count, HOST_ROWS) : args.count
        const { query, results } = yield* (yield* Search).search(args.query, { ...optionsOf(args), count })
        const usable = results.filter(({ url }) => new URL(url).href.length <= HOST_URL_CHARACTERS)
        const rows = Arr.chunksOf(usable, HOST_ROWS).flatMap((shown) => withinAllowance(shown, query).map(rowOf))
        return { query, provider, count: rows.length, results: rows }
      }),
      raw,
      { caller },
    ),
  )

/** A failure as a value, since the host hides the text of one that is thrown. */
export const failureOf = (provider: ProviderId, error: unknown): { error: string; message: string } => {
  const { _tag, message } = problemOf(error)
  // The host knows this form, and tries its next provider when none is pinned.
  if (Schema.is(MissingApiKey)(error)) {
    const forOldBlock = provider === "deepseek-search" ? message.replace("backends.deepseek.", "webSearch.") : message
    return { error: `missing_${error.backend}_api_key`, message: forOldBlock }
  }
  return { error: Str.pascalToSnake(_tag), message: _tag === "TimedOut" ? `Search timed out: ${message}` : message }
}
