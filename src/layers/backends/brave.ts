import { decodeHTMLStrict } from "entities/decode"
import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend.ts"
import { reader } from "../../domain/json.ts"
import { fitQuery, siteOperators } from "../../domain/operators.ts"
import type { Query } from "../../domain/query.ts"
import { SECOND } from "../../domain/time.ts"
import { overHttp, type Refusal, refusalOfStatus, type WireReply } from "../../domain/wire.ts"
import { dateRange, joinExcerpts, Rows, rowsReader, Text, Texts } from "./rows.ts"

const MOST_WORDS = 50
const LANGUAGES: Readonly<Record<string, string>> = { zh: "zh-hans", ja: "jp", pt: "pt-br" }

const queryText = (query: Query): string => {
  const wordsIn = (operators: ReadonlyArray<string>): number =>
    operators.flatMap((operator) => operator.split(" ")).length
  const operators = siteOperators(query).filter((_, index, all) => wordsIn(all.slice(0, index + 1)) <= MOST_WORDS / 2)
  return fitQuery(query.words.split(" ", MOST_WORDS - wordsIn(operators)).join(" "), operators, 400)
}

const plain = (html = ""): string => decodeHTMLStrict(html.replace(/<\/?strong>/g, ""))

const readBody = reader(
  Schema.Struct({
    type: Schema.Literal("search"),
    web: Schema.optionalKey(Schema.NullOr(Schema.Struct({ results: Rows }))),
  }),
)
const readRows = rowsReader(
  Schema.Struct({
    url: Schema.String,
    title: Text,
    description: Text,
    extra_snippets: Texts,
    page_age: Text,
    age: Text,
  }),
  (row) => ({
    url: row.url,
    title: plain(row.title),
    text: plain(joinExcerpts([...new Set([row.description, ...(row.extra_snippets ?? [])])])),
    publishedAt: row.page_age ?? row.age,
  }),
)
const readError = reader(Schema.Struct({ error: Schema.Struct({ code: Schema.String }) }))

const refused = (reply: WireReply): Refusal | undefined => {
  const code = readError(reply.json)?.error.code
  if (code === "SUBSCRIPTION_TOKEN_INVALID") return refusalOfStatus(reply, "auth")
  if (code === "QUOTA_LIMITED") return refusalOfStatus(reply, "quota")
  // The header has two figures: for this second, and for the month.
  const seconds = Number.parseInt(reply.headers["x-ratelimit-reset"] ?? "")
  return reply.status === 429 && seconds > 0 ? { ...refusalOfStatus(reply), waitMs: seconds * SECOND } : undefined
}

/** The Brave Search API. */
export const brave: Backend = {
  id: "brave",
  label: "Brave",
  baseUrl: "https://api.search.brave.com",
  signupUrl: "https://api-dashboard.search.brave.com",
  key: { variable: "BRAVE_API_KEY", header: "x-subscription-token" },
  operations: {
    search: {
      price: () => ({ usd: 0.005 }),
      medianMs: () => 510,
      filters: ({ languages }) => [
        "include",
        "exclude",
        "after",
        "before",
        "country",
        ...(languages.length === 1 ? (["language"] as const) : []),
      ],
      run: overHttp({
        request: (query, { now }) => ({
          path: "/res/v1/web/search",
          params: {
            q: queryText(query),
            count: Math.min(query.count, 20),
            text_decorations: false,
            extra_snippets: true,
            freshness: query.recency ? `p${query.recency[0]}` : dateRange(query, now)?.join("to"),
            search_lang:
              query.languages.length === 1 ? query.languages.map((code) => LANGUAGES[code] ?? code)[0] : undefined,
            country: query.country,
          },
        }),
        read: ({ json }) => {
          const body = readBody(json)
          // With no hits, `web` is missing.
          return readRows(body && (body.web?.results ?? []))
        },
        refused,
      }),
    },
  },
}
