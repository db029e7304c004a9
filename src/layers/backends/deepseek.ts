import { isIP } from "node:net"
import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import { FREE } from "../../domain/usage/ledger.ts"
import { fitQuery, keepsToSites, siteOperators } from "../../domain/query/operators.ts"
import type { Query } from "../../domain/query/query.ts"
import { setting } from "../../domain/settings/settings.ts"
import { flatten, headOf } from "../../domain/text/clean.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusalOfStatus, unreadable } from "../../domain/backend/wire.ts"
import { applied } from "../../domain/backend/filters.ts"
import { firstText, page, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const QUERY_CHARACTERS = 128
const PRICE = { usd: 0.00075 }

export const deepseekOptions = {
  needContent: setting(Schema.Boolean, "Ask for each page's text, not only its summary."),
  localization: setting(
    Schema.Trim.check(
      Schema.makeFilter((text) => text === "" || isIP(text) !== 0, { message: "must be an IP address, not a locale" }),
    ),
    "An IP address whose region the results should suit.",
  ),
}
/** `oriQuestion` is the user's own question, a ranking hint that one call may add. */
type Options = Schema.Struct<typeof deepseekOptions>["Type"] & { readonly oriQuestion?: string }

const asTyped = ({ typed }: Query): string | undefined =>
  typed && typed.length <= QUERY_CHARACTERS ? typed : undefined

const fitted = (query: Query): string => {
  const { words, after, before, languages } = query
  const short = [after && `after:${after}`, before && `before:${before}`, languages[0] && `lang:${languages.join(",")}`]
  return fitQuery(words, [...short.flatMap((operator) => operator || []), ...siteOperators(query)], QUERY_CHARACTERS)
}

const readSearch = reader(Schema.Struct({ results: Rows }))
const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, snippet: Text, summary: Text, content: Text, date: Text }),
  (row) => ({
    url: row.url,
    title: row.title,
    text: firstText(row.content, row.summary, row.snippet),
    publishedAt: row.date,
  }),
)
const readPage = reader(Schema.Struct({ content: Schema.String, title: Text }))

/** DeepSeek's Search and Fetch APIs, on the chat key. */
export const deepseek: Backend<Options> = {
  id: "deepseek",
  label: "DeepSeek",
  colour: "#4d6bfe",
  baseUrl: "https://api.deepseek.com",
  signupUrl: "https://platform.deepseek.com/api_keys",
  key: {
    variable: "DEEPSEEK_API_KEY",
    endpointVariables: ["DEEPSEEK_BASE_URL", "DEEPSEEK_API_BASE"],
    preferredInHost: true,
  },
  timeoutsAreFree: true,
  options: deepseekOptions,
  operations: {
    search: {
      price: () => PRICE,
      // No figure is published for page text; it is taken to be about twice as slow.
      medianMs: (_, { options }) => (options.needContent ? 1_000 : 450),
      filters: (query) =>
        applied({
          include: asTyped(query) ?? keepsToSites(fitted(query), query),
          exclude: true,
          after: true,
          before: true,
          language: true,
        }),
      run: overHttp({
        request: (query, { options }) => ({
          path: "/v1/tools/search",
          body: {
            query: asTyped(query) ?? fitted(query),
            count: query.count,
            need_content: options.needContent || undefined,
            ori_question: headOf(flatten(options.oriQuestion ?? ""), QUERY_CHARACTERS) || undefined,
            localization: options.localization || undefined,
          },
        }),
        read: ({ json }) => {
          const rows = readSearch(json)?.results
          return readRows(rows, rows?.length === 0 ? FREE : undefined)
        },
      }),
    },
    read: {
      price: () => PRICE,
      medianMs: () => 4_000,
      run: overHttp({
        request: ({ url }) => ({ path: "/v1/tools/fetch", body: { url } }),
        read: ({ json }, { url }) => {
          const body = readPage(json)
          return body === undefined ? unreadable : page({ url, title: body.title, text: body.content })
        },
        refused: (reply) =>
          reply.status === 403 || reply.status === 404 ? refusalOfStatus(reply, "page-failed") : undefined,
      }),
    },
  },
}
