import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Answer, Backend, Cost, Operation } from "../../domain/backend/backend.ts"
import { parseJson, reader } from "../../domain/input/json.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import { filtersOf, type Query } from "../../domain/query/query.ts"
import { setting, wholeBetween } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import {
  overHttp,
  refusal,
  type Refusal,
  refusalOfStatus,
  refusalWithWait,
  unreadable,
  type WireReply,
  type WireRequest,
} from "../../domain/backend/wire.ts"
import { readPageText, readSearchText } from "./exa-layouts.ts"
import { excludedDomains, includedDomains } from "../../domain/backend/filters.ts"
import { callTool, readTool, reportedStatus, type ToolResult } from "../../domain/backend/mcp.ts"
import {
  Charge,
  firstText,
  joinExcerpts,
  maybe,
  page,
  pageFailed,
  Rows,
  rowsReader,
  Text,
  Texts,
} from "../../domain/backend/rows.ts"

const ADVANCED = "web_search_advanced_exa"
const PAGE_CHARACTERS = 200_000

const options = {
  type: setting(Schema.Literals(["auto", "lite", "fast", "instant"]), "Exa's kind of search."),
  maxAgeHours: setting(wholeBetween(-1, 8760), "Crawl a page anew when Exa's copy is older. 0: always; -1: never."),
}
type Options = Schema.Struct<typeof options>["Type"]

/** Filters and options exist only on the advanced tool. */
const isAdvanced = (query: Query, { type = "auto", maxAgeHours }: Options): boolean =>
  type !== "auto" || maxAgeHours !== undefined || filtersOf(query).some((filter) => filter !== "language")

const plainRequest = ({ words, count }: Query): WireRequest =>
  callTool("web_search_exa", { query: words, objective: words, numResults: count })

const advancedRequest = (query: Query, options: Options): WireRequest => {
  const args = {
    query: query.words,
    numResults: query.count,
    type: options.type,
    maxAgeHours: options.type === "lite" ? undefined : options.maxAgeHours,
    includeDomains: includedDomains(query, 1200),
    excludeDomains: excludedDomains(query, 1200),
    startPublishedDate: query.after,
    endPublishedDate: query.before,
    userLocation: query.country,
    // Excerpts only: without a limit on `text`, each page comes whole.
    enableHighlights: true,
    highlightsMaxCharacters: 3_000,
    textMaxCharacters: 1,
  }
  return { ...callTool(ADVANCED, args), params: { tools: ADVANCED } }
}

// The keyless limit may come with no error flag at all. Only the very start counts: a result may quote it.
const freeLimit = (text: string, meta: ToolResult["meta"]): Refusal | undefined =>
  meta["ai.exa/rateLimited"] === true || text.startsWith("You've hit Exa's free MCP rate limit")
    ? refusal("rate-limited")
    : undefined

const classify = (error: string, meta: ToolResult["meta"]): Refusal | undefined => {
  if (error.startsWith("Error fetching URL")) return pageFailed
  if (error.startsWith("Authentication required")) return refusal("auth")
  return freeLimit(error, meta) ?? reportedStatus(/^[\w ]{1,40} error \((\d{3})\)/.exec(error)?.[1])
}

const refused = (reply: WireReply): Refusal =>
  reply.status === 406
    ? refusalOfStatus(reply, "bad-request")
    : refusalWithWait(reply, (Number(reply.headers["x-ratelimit-reset"]) - reply.receivedAt) / SECOND)

const readAdvancedBody = reader(
  Schema.Struct({
    requestId: Text,
    error: Schema.optionalKey(Schema.Null),
    results: Schema.optionalKey(Rows),
    costDollars: maybe(Schema.Struct({ total: maybe(Charge) })),
  }),
)
const readAdvancedRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, publishedDate: Text, highlights: Texts, summary: Text, text: Text }),
  ({ url, title, publishedDate, highlights, summary, text = "" }) => ({
    url,
    title,
    publishedAt: publishedDate,
    text: firstText(joinExcerpts(highlights), summary, text.length > 2 ? text : ""),
  }),
)

const readSearch = ({ text }: ToolResult): Answer<Hits> | Refusal => {
  const body = text.startsWith("{") ? readAdvancedBody(parseJson(text)) : undefined
  if (body !== undefined) {
    const usd = body.costDollars?.total
    // With no hits, `results` is missing.
    return readAdvancedRows(body.results ?? (body.requestId ? [] : undefined), usd === undefined ? undefined : { usd })
  }
  const hits = readSearchText(text)
  return hits ? { value: { hits } } : unreadable
}

const searchPrice = ({ count }: Query, { type }: Options): Cost => ({
  usd: (type === "lite" ? 0.004 : 0.007) + Math.max(0, count - 10) * 0.001,
})

const searchWith = (request: (query: Query, options: Options) => WireRequest): Operation<Query, Hits, Options>["run"] =>
  overHttp({
    request: (query, { options }) => request(query, options),
    read: (reply) => readTool(reply, classify, (result) => freeLimit(result.text, result.meta) ?? readSearch(result)),
    refused,
  })

const search: Operation<Query, Hits, Options>["run"] = Effect.fnUntraced(function* (query, call) {
  if (isAdvanced(query, call.options)) return yield* searchWith(advancedRequest)(query, call)
  const plain = yield* searchWith(plainRequest)(query, call)
  // More records than were asked for: some page imitates the layout, and only the advanced tool's JSON can tell which.
  // With a key the second call would be paid for with no reservation, and any page could make us pass a cap.
  const isForged = plain.value.hits.length > query.count
  return isForged && call.key === undefined ? yield* searchWith(advancedRequest)(query, call) : plain
})

/** Exa's hosted MCP server, with a key or without. */
export const exa: Backend<Options> = {
  id: "exa",
  label: "Exa",
  colour: "#14b8a6",
  baseUrl: "https://mcp.exa.ai/mcp",
  signupUrl: "https://dashboard.exa.ai/api-keys",
  freeKey: "$10 of credit a month, no card",
  key: { variable: "EXA_API_KEY", header: "x-api-key" },
  keyless: { allowance: "about 50 calls a day", byDefault: true, pace: { calls: 2, perMs: SECOND } },
  options,
  operations: {
    search: {
      keyless: true,
      price: (query, { options }) => searchPrice(query, options),
      medianMs: (_, { options }) => (options.maxAgeHours === 0 ? 2_500 : 1_000),
      filters: () => ["include", "exclude", "after", "before", "country"],
      run: search,
    },
    read: {
      keyless: true,
      price: () => ({ usd: 0.001 }),
      medianMs: () => 1_000,
      run: overHttp({
        request: ({ url }) => callTool("web_fetch_exa", { urls: [url], maxCharacters: PAGE_CHARACTERS }),
        read: (reply, { url }) =>
          readTool(reply, classify, ({ text, meta }) => {
            const hit = readPageText(text, url)
            const failed = /^(?:No content found|Error fetching )/.test(text.trimStart())
            return freeLimit(text, meta) ?? (hit || failed ? page(hit) : unreadable)
          }),
        refused,
      }),
    },
  },
}
