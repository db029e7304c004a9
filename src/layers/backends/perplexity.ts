import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import { overHttp, refusalOfStatus } from "../../domain/backend/wire.ts"
import { applied, excludedDomains, includedDomains, usDate } from "../../domain/backend/filters.ts"
import { Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const MOST_DOMAINS = 20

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
  key: { variable: "PERPLEXITY_API_KEY", onlyWhenNamed: true },
  operations: {
    search: {
      price: () => ({ usd: 0.005 }),
      medianMs: () => 360,
      filters: (query) =>
        applied({
          include: includedDomains(query, MOST_DOMAINS),
          exclude: true,
          after: true,
          before: true,
          language: true,
          country: true,
        }),
      run: overHttp({
        request: (query) => ({
          path: "/search",
          body: {
            query: query.words,
            max_results: Math.min(query.count, 20),
            // One list, which may not mix the two kinds.
            search_domain_filter:
              includedDomains(query, MOST_DOMAINS) ??
              excludedDomains(query, MOST_DOMAINS)?.map((domain) => `-${domain}`),
            ...(query.recency
              ? { search_recency_filter: query.recency }
              : {
                  search_after_date_filter: query.after && usDate(query.after),
                  search_before_date_filter: query.before && usDate(query.before),
                }),
            search_language_filter: query.languages.length > 0 ? query.languages : undefined,
            country: query.country,
          },
        }),
        read: ({ json }) => readRows(readBody(json)?.results),
        refused: (reply) => (isOutOfCredit(reply.json) ? refusalOfStatus(reply, "quota") : undefined),
      }),
    },
  },
}
