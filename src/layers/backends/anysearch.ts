import * as Schema from "effect/Schema"
import type { Access, Backend } from "../../domain/backend/backend.ts"
import { applied, fitTo, soleLanguage } from "../../domain/backend/filters.ts"
import { firstText, maybe, page, pageFailed, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusal, type Refusal, refusalOfStatus, unreadable, type WireReply } from "../../domain/backend/wire.ts"
import { reader } from "../../domain/input/json.ts"
import type { Query } from "../../domain/query/query.ts"
import { DAY } from "../../domain/time.ts"

const CAPACITY = { included: 0, excluded: 0, results: 10, characters: 8_000 }
const PRICE = { usd: 0.003 }
const headers = { "x-anysearch-client": "searchlayer" }

const languageOf = (query: Query): string | undefined => query.locale ?? soleLanguage(query)?.replace("zh", "zh-CN")

const Success = { code: Schema.Literal(0) }
const readSearch = reader(Schema.Struct({ ...Success, data: Schema.Struct({ results: Rows }) }))
// Some rows have a URL that is empty, cut short or mixed with markup.
const WholeUrl = Schema.String.check(Schema.makeFilter((url) => !/^$|[\s<>"]|\]\(|(?:\.\.\.|…)$/.test(url)))
const readRows = rowsReader(Schema.Struct({ url: WholeUrl, title: Text, snippet: Text, content: Text }), (row) => ({
  url: row.url,
  title: row.title,
  text: firstText(row.content, row.snippet),
}))
const readPage = reader(Schema.Struct({ ...Success, data: Schema.Struct({ title: Text, content: Text }) }))

const readError = reader(
  Schema.Struct({
    code: Schema.Finite,
    message: Text,
    error_code: Text,
    data: maybe(Schema.Struct({ auto_registered: Schema.Unknown })),
  }),
)

const KINDS = new Map<string, Refusal["kind"]>([
  ["invalid_api_key", "auth"],
  ["rate_limit_exceeded", "rate-limited"],
  ["extract_proxy_unavailable", "upstream"],
])

/**
 * Any `code` but 0 is a failure, even under a 200. When the keyless allowance ends, AnySearch opens an account and
 * puts its password and key in the reply, so nothing of a failure's `message` or `data` may leave this function.
 */
const refused = (reply: WireReply, { key }: Access): Refusal => {
  const error = readError(reply.json)
  const code = error?.error_code ?? ""
  const hasAccount = error?.data !== undefined || error?.message?.startsWith("Your account and API key")
  if (reply.status === 402 || code.endsWith("quota_exhausted") || hasAccount) {
    if (key) return refusal("quota", { status: 402 })
    const waitMs = DAY - (reply.receivedAt % DAY)
    return refusal("rate-limited", { status: 402, waitMs, detail: "today's keyless allowance is used up" })
  }
  const kind = KINDS.get(code) ?? (reply.status === 403 && error ? "auth" : undefined)
  return reply.status < 300 && kind === undefined ? unreadable : refusalOfStatus(reply, kind)
}

const readRefused = (reply: WireReply, call: Access): Refusal => {
  const error = readError(reply.json)
  const code = error?.error_code ?? ""
  // A private address gets a 403 with an HTML page.
  const isThePage = error ? /^(?:invalid_)?extract_/.test(code) || reply.status === 422 : reply.status === 403
  return isThePage && !KINDS.has(code) ? pageFailed : refused(reply, call)
}

/** AnySearch's search and extract. It is asked only with a key or when the settings name it. */
export const anysearch: Backend = {
  id: "anysearch",
  label: "AnySearch",
  colour: "#64748b",
  baseUrl: "https://api.anysearch.com",
  signupUrl: "https://www.anysearch.com/console/api-keys",
  freeKey: "1,000 calls a day",
  key: { variable: "ANYSEARCH_API_KEY", pattern: /as_sk_[\w-]+/, endpointVariables: ["ANYSEARCH_API_BASE_URL"] },
  keyless: { allowance: "a daily cap, not published" },
  operations: {
    search: {
      keyless: true,
      price: () => PRICE,
      medianMs: () => 2_500,
      filters: (query) => applied({ exclude: true, language: languageOf(query) }),
      run: overHttp({
        request: (query) => {
          const { text, count } = fitTo(query, CAPACITY)
          return { path: "/v1/search", headers, body: { query: text, max_results: count, language: languageOf(query) } }
        },
        read: (reply, _, call) => {
          const rows = readSearch(reply.json)?.data.results
          return rows ? readRows(rows) : refused(reply, call)
        },
        refused,
      }),
    },
    read: {
      keyless: true,
      price: () => PRICE,
      medianMs: () => 3_000,
      run: overHttp({
        request: ({ url }) => ({ path: "/v1/extract", headers, body: { url } }),
        read: (reply, { url }, call) => {
          const data = readPage(reply.json)?.data
          return data ? page({ url, title: data.title, text: data.content ?? "" }) : readRefused(reply, call)
        },
        refused: readRefused,
      }),
    },
  },
}
