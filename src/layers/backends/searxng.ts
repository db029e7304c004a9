import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend.ts"
import { reader } from "../../domain/json.ts"
import { FREE } from "../../domain/ledger.ts"
import { fitQuery, siteOperators } from "../../domain/operators.ts"
import { setting, wholeBetween } from "../../domain/settings.ts"
import { MINUTE } from "../../domain/time.ts"
import { overHttp, refusal, refusalOfStatus } from "../../domain/wire.ts"
import { maybe, recencyOf, Rows, rowsReader, Text } from "./rows.ts"

const options = {
  categories: setting(Schema.String, "Categories to search, joined by commas."),
  safesearch: setting(wholeBetween(0, 2), "0 off, 1 moderate, 2 strict."),
}
type Options = Schema.Struct<typeof options>["Type"]

// Servers in front of it refuse a request line of 8 KB, and a Chinese character takes nine bytes there.
const QUERY_CHARACTERS = 800

/** A word that starts with `!`, `:`, `?` or `<` would pick an engine, a language or a timeout, or redirect. In quotes it is a word. */
const asPlainWords = (words: string): string => words.replace(/(?<=^| )[!:?<][^ "]*/g, '"$&"')

const readBody = reader(Schema.Struct({ results: Rows, unresponsive_engines: maybe(Rows) }))
const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, content: Text, publishedDate: Text }),
  (row) => ({
    url: row.url,
    title: row.title,
    text: row.content ?? "",
    publishedAt: row.publishedDate,
  }),
)

/** A SearXNG or searx server of the user's own. A key, if given, is sent as a bearer token for a proxy in front of it. */
export const searxng: Backend<Options> = {
  id: "searxng",
  label: "SearXNG",
  selfHosted: true,
  signupUrl: "https://docs.searxng.org/admin/installation.html",
  keyless: { waitMs: MINUTE },
  options,
  operations: {
    search: {
      price: () => FREE,
      medianMs: () => 1_500,
      filters: ({ recency, languages }) => [
        "include",
        "exclude",
        ...(recency ? (["after"] as const) : []),
        ...(languages.length === 1 ? (["language"] as const) : []),
      ],
      run: overHttp({
        request: (query, { options, now }) => ({
          path: "/search",
          params: {
            q: fitQuery(asPlainWords(query.words), siteOperators(query), QUERY_CHARACTERS),
            format: "json",
            time_range: recencyOf(query, now),
            language: query.languages.length === 1 ? query.languages[0] : undefined,
            ...options,
          },
        }),
        read: ({ json }) => {
          const body = readBody(json)
          const enginesFailed = body?.results.length === 0 && body.unresponsive_engines?.length
          return enginesFailed ? refusal("upstream", { detail: "its engines did not answer" }) : readRows(body?.results)
        },
        refused: (reply) =>
          reply.status === 403
            ? {
                ...refusalOfStatus(reply, "auth"),
                cure: "Its operator must add json to search.formats in settings.yml.",
              }
            : undefined,
      }),
    },
  },
}
