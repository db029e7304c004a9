import * as Effect from "effect/Effect"
import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"
import type { Found } from "../../domain/results/results.ts"
import { flatten } from "../../domain/text/clean.ts"
import { type PagesAnswer, Reader } from "../../services/Reader.ts"
import { Search, type SearchManyAnswer } from "../../services/Search.ts"
import { ResultCount } from "../../domain/settings/settings.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { document, failureLines, hitLines, howToGoOn, pageLines } from "./render.ts"
import type { Tool } from "../../services/Tools.ts"

// Every character here is in the model's context on every turn: `tools/list` must stay under 1,070.

const WebSearchArgs = Schema.Struct({
  query: Schema.Union([Schema.String, Schema.Array(Schema.String)]).annotate({ description: "One query, or up to 10" }),
  count: Schema.optionalKey(ResultCount.annotate({ description: "Results per query" })),
  max_tokens: Schema.optionalKey(
    Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 50_000 })).annotate({
      description: "Budget for all result text",
    }),
  ),
})

export const webSearch: Tool<typeof WebSearchArgs.Type, SearchManyAnswer, Search> = {
  name: "web_search",
  description:
    "Search the web; returns URLs with the most relevant passages. Operators: site: -site: after:YYYY-MM-DD before: lang:",
  parameters: parameters(WebSearchArgs),
  readOnly: true,
  offeredBy: ["mcp", "library"],
  handler: Effect.map(
    Search,
    (search) =>
      ({ query, count, max_tokens }, options) =>
        search.searchMany(Arr.ensure(query), { ...options, count, maxTokens: max_tokens }),
  ),
  render: ({ searches, failed }) => {
    const isList = searches.length + failed.length > 1
    let shown = 0
    const linesOf = ({ query, results }: Found): Array<string> => [
      ...(isList ? [`Query: ${JSON.stringify(flatten(query))}`] : []),
      ...(results.length === 0
        ? ["No results. Try other words or fewer filters."]
        : results.flatMap((hit) => hitLines(hit, shown++))),
    ]
    const body = searches.flatMap(linesOf)
    return document([...body, ...failureLines(failed)], shown > 0)
  },
}

const WebReadArgs = Schema.Struct({
  url: Schema.String,
  query: Schema.optionalKey(Schema.String.annotate({ description: "Return only passages that answer this" })),
  offset: Schema.optionalKey(Schema.Natural.annotate({ description: "Continue from here" })),
})

export const renderPages = ({ pages, failed }: PagesAnswer): string =>
  document(
    [...pages.flatMap((page, index) => pageLines(page, index, howToGoOn)), ...failureLines(failed)],
    pages.length > 0,
  )

export const webRead: Tool<typeof WebReadArgs.Type, PagesAnswer, Reader> = {
  name: "web_read",
  description: "Read a public web page as text: its start, or with query its most relevant passages.",
  parameters: parameters(WebReadArgs),
  readOnly: true,
  offeredBy: ["mcp", "library"],
  handler: Effect.map(
    Reader,
    (reader) =>
      ({ url, query, offset }, options) =>
        reader.read(url, { ...options, query, offset }),
  ),
  render: renderPages,
}

/** In a host, the name says whose tool it is. */
export const searchlayerRead: typeof webRead = { ...webRead, name: "searchlayer_read", offeredBy: ["openclaw", "dsh"] }
