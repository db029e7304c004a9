import * as Schema from "effect/Schema"
import type { Answer, Backend, Cost } from "../../domain/backend/backend.ts"
import { parseJson, reader } from "../../domain/input/json.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import type { Query } from "../../domain/query/query.ts"
import { setting, wholeBetween } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import { overHttp } from "../../domain/backend/http.ts"
import {
  refusal,
  type Refusal,
  refusalOfStatus,
  refusalWithWait,
  unreadable,
  type WireReply,
  type WireRequest,
} from "../../domain/backend/wire.ts"
import { flatten, shorten } from "../../domain/text/clean.ts"
import type { Hit } from "../../domain/results/results.ts"
import { applied, fitTo, type Fitted } from "../../domain/backend/filters.ts"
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

// Exa's default tool answers in unescaped text, where a page can pass for any other result. This one answers in JSON.
const SEARCH_TOOL = "web_search_advanced_exa"
const MOST_AGE_HOURS = 720
const PAGE_CHARACTERS = 200_000

const options = {
  type: setting(Schema.Literals(["auto", "lite", "fast", "instant"]), "Exa's kind of search."),
  maxAgeHours: setting(
    wholeBetween(-1, 8760),
    "Crawl a page anew when Exa's copy is older. 0: always; -1: never; over 720 counts as 720.",
  ),
}
type Options = Schema.Struct<typeof options>["Type"]

/** Each result past ten is charged for, so a search is widened to twenty and no further. */
const fitted = (query: Query): Fitted =>
  fitTo(query, { included: 1_200, excluded: 1_200, results: Math.max(query.count, 20) })

// Exa's own way to write a category into a query.
const CATEGORY = /(?:^| )category:(news|company|people|publication|personal site)(?= |$)/i

const searchRequest = (query: Query, { type, maxAgeHours }: Options): WireRequest => {
  const { text, count, include, exclude } = fitted(query)
  const args = {
    query: text.replace(CATEGORY, "").trim() || text,
    category: CATEGORY.exec(text)?.[1]?.toLowerCase(),
    numResults: count,
    type,
    maxAgeHours: type === "lite" ? undefined : maxAgeHours && Math.min(maxAgeHours, MOST_AGE_HOURS),
    includeDomains: include,
    excludeDomains: exclude,
    startPublishedDate: query.after,
    endPublishedDate: query.before,
    userLocation: query.country,
    // Excerpts only: without a limit on `text`, each page comes whole.
    enableHighlights: true,
    highlightsMaxCharacters: 3_000,
    textMaxCharacters: 1,
  }
  return { ...callTool(SEARCH_TOOL, args), params: { tools: SEARCH_TOOL } }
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

const readBody = reader(
  Schema.Struct({
    requestId: Text,
    notices: Texts,
    error: Schema.optionalKey(Schema.Null),
    results: Schema.optionalKey(Rows),
    costDollars: maybe(Schema.Struct({ total: maybe(Charge) })),
  }),
)
const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, publishedDate: Text, highlights: Texts, summary: Text, text: Text }),
  ({ url, title, publishedDate, highlights, summary, text = "" }) => ({
    url,
    title,
    publishedAt: publishedDate,
    text: firstText(joinExcerpts(highlights), summary, text.length > 2 ? text : ""),
  }),
)

const noteOf = (notice: string): string => `exa says of this search: "${shorten(flatten(notice.slice(0, 1_000)), 200)}"`

const readSearch = (whole: string): Answer<Hits> | Refusal => {
  // Notices come in the JSON, or as lines before a sentence.
  const [head = ""] = /^(?:Note: .*\n+){0,20}/.exec(whole) ?? []
  const text = whole.slice(head.length)
  const body = readBody(parseJson(text))
  // With no hits, `results` is missing.
  const isEmpty = Boolean(body?.requestId) || text.startsWith("No search results found")
  const usd = body?.costDollars?.total
  const result = readRows(body?.results ?? (isEmpty ? [] : undefined), usd === undefined ? undefined : { usd })
  const notices = [...head.split(/^Note: /m), ...(body?.notices ?? [])].flatMap((notice) => notice?.trim() || [])
  return "_tag" in result ? result : { ...result, value: { ...result.value, notes: notices.slice(0, 3).map(noteOf) } }
}

// A title now and then runs over a few lines.
const PAGE_HEAD = /^# ([^\n]*(?:\n(?!URL:)[^\n]+){0,3})\nURL: [^\n]*(?:\nPublished: ([^\n]*))?(?:\nAuthor:[^\n]*)?/

/** Only one page is ever asked for, so all that follows its header is its text. */
export const readPageText = (text: string, url: string): Hit | undefined => {
  const [head, title, publishedAt] = PAGE_HEAD.exec(text) ?? []
  if (head === undefined) return undefined
  return { url, title: title === "(no title)" ? undefined : title, publishedAt, text: text.slice(head.length) }
}

const searchPrice = (query: Query, { type }: Options): Cost => ({
  usd: (type === "lite" ? 0.004 : 0.007) + Math.max(0, fitted(query).count - 10) * 0.001,
})

/** Exa's hosted MCP server, with a key or without. */
export const exa: Backend<Options> = {
  id: "exa",
  label: "Exa",
  colour: "#14b8a6",
  baseUrl: "https://mcp.exa.ai/mcp",
  signupUrl: "https://dashboard.exa.ai/api-keys",
  freeKey: "$10 of credit a month, no card",
  key: {
    variable: "EXA_API_KEY",
    header: "x-api-key",
    endpointVariables: ["EXA_BASE_URL", "EXA_API_BASE"],
    otherHosts: ["api.exa.ai"],
  },
  keyless: { allowance: "about 50 calls a day", byDefault: true, pace: { calls: 2, perMs: SECOND } },
  options,
  operations: {
    search: {
      keyless: true,
      price: (query, { options }) => searchPrice(query, options),
      medianMs: (_, { options }) => (options.maxAgeHours === 0 ? 2_500 : 1_000),
      filters: (query) =>
        applied({ include: fitted(query).include, exclude: true, after: true, before: true, country: true }),
      run: overHttp({
        request: (query, { options }) => searchRequest(query, options),
        read: (reply) => readTool(reply, classify, ({ text, meta }) => freeLimit(text, meta) ?? readSearch(text)),
        refused,
      }),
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
