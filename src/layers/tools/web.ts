import * as Effect from "effect/Effect"
import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"
import type { Found } from "../../domain/results/results.ts"
import { flatten } from "../../domain/text/clean.ts"
import { pageIdentity } from "../../domain/text/url.ts"
import { type PagesAnswer, Reader } from "../../services/Reader.ts"
import { Search, type SearchManyAnswer } from "../../services/Search.ts"
import { ResultCount } from "../../domain/settings/settings.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { document, failureLines, hitLines, howToGoOn, pageLines } from "./render.ts"
import type { Tool } from "../../services/Tools.ts"

// Every character here is in the model's context on every turn: `tools/list` must stay under 1,200.

const MaxTokens = Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 50_000 }))

const WebSearchArgs = Schema.Struct({
  query: Schema.Union([Schema.String, Schema.Array(Schema.String)]).annotate({ description: "One query, or up to 10" }),
  count: Schema.optionalKey(ResultCount.annotate({ description: "Results per query" })),
  max_tokens: Schema.optionalKey(MaxTokens.annotate({ description: "Budget for all result text" })),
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
        search.searchMany(Arr.ensure(query), { ...options, count, maxTokens: max_tokens, together: true }),
  ),
  render: ({ searches, failed }) => {
    const isList = searches.length + failed.length > 1
    const shown: Array<string> = []
    const linesOf = ({ query, results }: Found): Array<string> => {
      const earlier = results.map(({ url }) => shown.indexOf(pageIdentity(url)) + 1)
      const seen = earlier.flatMap((number) => (number > 0 ? `[${number}]` : []))
      return [
        ...(isList ? [`Query: ${JSON.stringify(flatten(query))}`] : []),
        ...(results.length === 0 ? ["No results. Try other words or fewer filters."] : []),
        ...(seen.length > 0 ? [`See above: ${seen.join(" ")}`] : []),
        ...results.flatMap((hit, at) => (earlier[at]! > 0 ? [] : hitLines(hit, shown.push(pageIdentity(hit.url)) - 1))),
      ]
    }
    const body = searches.flatMap(linesOf)
    return document([...body, ...failureLines(failed)], shown.length > 0)
  },
}

const WebReadArgs = Schema.Struct({
  url: Schema.String.annotate({ description: "Add #name for a section" }),
  query: Schema.optionalKey(
    Schema.String.annotate({ description: 'Return only passages that answer this; "quote" exact phrases' }),
  ),
  offset: Schema.optionalKey(Schema.Natural.annotate({ description: "Continue from here" })),
  max_tokens: Schema.optionalKey(MaxTokens),
})

export const renderPages = ({ pages, failed }: PagesAnswer): string =>
  document(
    [...pages.flatMap((page, index) => [...pageLines(page, index), ...howToGoOn(page)]), ...failureLines(failed)],
    pages.length > 0,
  )

export const webRead: Tool<typeof WebReadArgs.Type, PagesAnswer, Reader> = {
  name: "web_read",
  description: "Read a public web page: its start and outline, or with query its best passages.",
  parameters: parameters(WebReadArgs),
  readOnly: true,
  offeredBy: ["mcp", "library"],
  handler: Effect.map(
    Reader,
    (reader) =>
      ({ url, query, offset, max_tokens }, options) =>
        // Some models fill in every argument, and mean nothing by an offset of 0.
        reader.read(url, { ...options, query, offset: offset || undefined, maxTokens: max_tokens }),
  ),
  render: renderPages,
}

/** In a host, the name says whose tool it is. */
export const searchlayerRead: typeof webRead = { ...webRead, name: "searchlayer_read", offeredBy: ["openclaw", "dsh"] }
