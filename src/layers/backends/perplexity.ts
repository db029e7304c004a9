import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import type { Query } from "../../domain/query/query.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusalOfStatus } from "../../domain/backend/wire.ts"
import { applied, fitTo, usDate } from "../../domain/backend/filters.ts"
import { Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const CAPACITY = { included: 20, excluded: 20, results: 20 }

const searchBody = (query: Query): object => {
  const { text, count, include, exclude } = fitTo(query, CAPACITY)
  return {
    query: text,
    max_results: count,
    // One list, which may not mix the two kinds.
    search_domain_filter: include ?? exclude?.map((domain) => `-${domain}`),
    ...(query.recency
      ? { search_recency_filter: query.recency }
      : {
          search_after_date_filter: query.after && usDate(query.after),
          search_before_date_filter: query.before && usDate(query.before),
        }),
    search_language_filter: query.languages.length > 0 ? query.languages : undefined,
    country: query.country,
  }
}

const readBody = reader(Schema.Struct({ results: Rows }))
const readRows = rowsReader(Schema.Struct({ url: Schema.String, title: Text, snippet: Text, date: Text }), (row) => ({
  url: row.url,
  title: row.title,
  text: row.snippet ?? "",
  publishedAt: row.date,
}))
const isOutOfCredit = Schema.is(Schema.Struct({ error: Schema.Struct({ type: Schema.Literal("insufficient_quota") }) }))

/** Perplexity's Search API. Its usual variable mostly holds a chat key, so it is used only when the settings name it. */
export const perplexity: Backend = {
  id: "perplexity",
  label: "Perplexity",
  colour: "#0e7490",
  baseUrl: "https://api.perplexity.ai",
  signupUrl: "https://console.perplexity.ai",
  key: {
    variable: "PERPLEXITY_API_KEY",
    pattern: /(?<![A-Za-z])pplx-(?=[\w-]{12}|[\w-]{0,9}\d{3})[\w-]+/,
    endpointVariables: ["PERPLEXITY_BASE_URL", "PERPLEXITY_API_BASE"],
    onlyWhenNamed: true,
  },
  operations: {
    search: {
      price: () => ({ usd: 0.005 }),
      medianMs: () => 360,
      filters: (query) =>
        applied({
          include: fitTo(query, CAPACITY).include,
          exclude: true,
          after: true,
          before: true,
          language: true,
          country: true,
        }),
      run: overHttp({
        request: (query) => ({ path: "/search", body: searchBody(query) }),
        read: ({ json }) => readRows(readBody(json)?.results),
        refused: (reply) => (isOutOfCredit(reply.json) ? refusalOfStatus(reply, "quota") : undefined),
      }),
    },
  },
}
