import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { applied, dateRange, fitTo } from "../../domain/backend/filters.ts"
import { firstText, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusal, type Refusal, statedWait, type WireReply } from "../../domain/backend/wire.ts"
import { reader } from "../../domain/input/json.ts"

const CAPACITY = { included: 20, excluded: 5, results: 50, characters: 100 }
const TIME_RANGE = { day: "OneDay", week: "OneWeek", month: "OneMonth", year: "OneYear" }

const readBody = reader(
  Schema.Struct({ Result: Schema.Struct({ WebResults: Schema.optionalKey(Schema.NullOr(Rows)) }) }),
)
const readUrl = reader(Schema.Struct({ Url: Schema.optionalKey(Schema.Unknown) }))
const readRows = rowsReader(
  Schema.Struct({ Url: Schema.String, Title: Text, Summary: Text, Content: Text, Snippet: Text, PublishTime: Text }),
  (row) => ({
    url: row.Url,
    title: row.Title,
    text: firstText(row.Summary, row.Content, row.Snippet),
    publishedAt: row.PublishTime?.startsWith("1970-01-01") ? undefined : row.PublishTime,
  }),
)
const readError = reader(
  Schema.Struct({ ResponseMetadata: Schema.Struct({ Error: Schema.Struct({ CodeN: Schema.Finite }) }) }),
)

const REFUSALS: ReadonlyArray<readonly [ReadonlyArray<number>, Refusal]> = [
  [[700901, 10401, 100013], refusal("auth")],
  [[10403], refusal("auth", { cure: "Switch on Doubao Search for this account in Volcengine's console." })],
  [[10409], refusal("auth", { detail: "the key is of the wrong kind; an Ark chat key does not work" })],
  [[10406, 10407, 10410, 10412], refusal("quota")],
  [[700429], refusal("rate-limited")],
  [[10400, 10402], refusal("bad-request")],
]

/** Its errors come under a 200. */
const refused = (reply: WireReply): Refusal | undefined => {
  const code = readError(reply.json)?.ResponseMetadata.Error.CodeN
  if (code === undefined) return undefined
  const known = REFUSALS.find(([codes]) => codes.includes(code))?.[1]
  return { ...(known ?? refusal("upstream", { detail: `it reported error ${code}` })), waitMs: statedWait(reply) }
}

/** Volcengine's Doubao Search, in its Custom edition. */
export const doubao: Backend = {
  id: "doubao",
  label: "Doubao",
  colour: "#fb7185",
  baseUrl: "https://open.feedcoopapi.com",
  signupUrl: "https://console.volcengine.com/search-infinity/api-key",
  freeKey: "500 searches a month",
  // Volcengine's own name for it, WEB_SEARCH_API_KEY, could hold any vendor's key.
  key: { variable: "VOLCENGINE_SEARCH_API_KEY" },
  operations: {
    search: {
      // ¥20 a thousand.
      price: () => ({ usd: 0.0028 }),
      medianMs: () => 1_000,
      filters: (query) =>
        applied({ include: fitTo(query, CAPACITY).include, exclude: true, after: true, before: true }),
      run: overHttp({
        request: (query, { now }) => {
          const { text, count, include, exclude } = fitTo(query, CAPACITY)
          const body = {
            Query: text,
            SearchType: "web",
            Count: count,
            Filter: { NeedUrl: true, Sites: include?.join("|"), BlockHosts: exclude?.join("|") },
            TimeRange: query.recency ? TIME_RANGE[query.recency] : dateRange(query, now)?.join(".."),
          }
          return { path: "/search_api/web_search", body }
        },
        read: (reply) => {
          const result = readBody(reply.json)?.Result
          // The vendor's own cards have no address.
          return refused(reply) ?? readRows(result && (result.WebResults ?? []).filter((row) => readUrl(row)?.Url))
        },
        refused,
      }),
    },
  },
}
