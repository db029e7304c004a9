import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Access, Backend, Cost } from "../../domain/backend/backend.ts"
import { applied, fitTo } from "../../domain/backend/filters.ts"
import {
  Charge,
  Figure,
  firstText,
  maybe,
  page,
  pageFailed,
  Rows,
  rowsReader,
  Text,
} from "../../domain/backend/rows.ts"
import { overHttp } from "../../domain/backend/http.ts"
import {
  type Refusal,
  refusalWithWait,
  unreadable,
  type WireReply,
  type WireRequest,
} from "../../domain/backend/wire.ts"
import { reader } from "../../domain/input/json.ts"
import { SECOND } from "../../domain/time.ts"

const CAPACITY = { included: 1, excluded: 100, results: 50 }
const USD_PER_CREDIT = 0.004

/** Without a key each path has a public twin, which wants to know the program that calls it. */
const at = (path: string, { key }: Access): WireRequest =>
  key ? { path } : { path: `${path}/public`, headers: { "x-keenable-title": "searchlayer" } }

const readUsage = reader(Schema.Struct({ usage: Schema.Struct({ credits: Charge, paid: Schema.Boolean }) }))

const reportedCost = (json: unknown): Cost | undefined => {
  const usage = readUsage(json)?.usage
  return usage && { credits: usage.credits, usd: usage.paid ? usage.credits * USD_PER_CREDIT : 0 }
}

// Searches give ISO 8601, and reads give Unix seconds.
const Published = maybe(Schema.Union([Schema.String, Schema.Finite]))
const timeOf = (published: string | number | undefined): string | undefined =>
  Predicate.isNumber(published) ? (new Date(published * SECOND).toJSON() ?? undefined) : published

const readSearch = reader(Schema.Struct({ results: Rows }))
const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, snippet: Text, description: Text, published_at: Published }),
  (row) => ({
    url: row.url,
    title: row.title,
    text: firstText(row.snippet, row.description),
    publishedAt: timeOf(row.published_at),
  }),
)
const readPage = reader(Schema.Struct({ content: Schema.String, title: Text, published_at: Published }))

// Its errors also hold `fix`, which tells an agent to sign up or pay. That is never read.
const readError = reader(Schema.Struct({ type: Text, code: Text, retry_after_seconds: Figure }))

const KINDS = new Map<string | undefined, Refusal["kind"]>([
  ["api_error", "upstream"],
  ["mode_requires_api_key", "bad-request"],
  ["credentials_forbidden", "auth"],
])

const refused = (reply: WireReply): Refusal => {
  const { type, code, retry_after_seconds: seconds } = readError(reply.json) ?? {}
  return refusalWithWait(reply, seconds, KINDS.get(type) ?? KINDS.get(code))
}

/** The page's own status is passed on, so a 403 or a 429 may say nothing of us. */
const readRefused = (reply: WireReply): Refusal => {
  const { type, code } = readError(reply.json) ?? {}
  const isThePage = type === "target_error" || code === "private_url_not_allowed" || code === "not_found"
  return isThePage ? pageFailed : refused(reply)
}

/** Keenable's search and fetch. It keeps what it is sent, so it is asked only with a key or when the settings name it. */
export const keenable: Backend = {
  id: "keenable",
  label: "Keenable",
  colour: "#ca8a04",
  baseUrl: "https://api.keenable.ai",
  signupUrl: "https://app.keenable.ai/signup",
  freeKey: "100,000 calls a month, no card",
  key: {
    variable: "KEENABLE_API_KEY",
    pattern: /(?<![A-Za-z])keen_(?=[\w-]{0,24}\d|[\w-]{24})[\w-]{8}[\w-]*/,
    header: "x-api-key",
    endpointVariables: ["KEENABLE_API_URL"],
  },
  keyless: {
    allowance: "1,000 searches and 1,000 pages an hour",
    offer:
      "For 1,000 more calls an hour with no key, set backends.keenable.enabled to true. Keenable keeps each query, " +
      "URL and result with your IP address, with no time limit, and may train AI models on them.",
    pace: { calls: 10, perMs: SECOND },
  },
  operations: {
    search: {
      keyless: true,
      price: () => ({ credits: 1, usd: USD_PER_CREDIT }),
      medianMs: () => 600,
      filters: (query) =>
        applied({ include: fitTo(query, CAPACITY).include, exclude: true, after: true, before: true }),
      run: overHttp({
        request: (query, call) => {
          const { text, count, include, exclude } = fitTo(query, CAPACITY)
          const body = {
            query: text,
            max_results: count,
            snippet_max_length: 3_000,
            // Its own fact cards have addresses that expire.
            disable_cards: true,
            site: include?.[0],
            exclude_domains: exclude,
            published_after: query.after,
            published_before: query.before,
          }
          return { ...at("/v1/search", call), body }
        },
        read: ({ json }) => readRows(readSearch(json)?.results, reportedCost(json)),
        refused,
      }),
    },
    read: {
      keyless: true,
      price: () => ({ credits: 1, usd: USD_PER_CREDIT }),
      medianMs: () => 2_500,
      run: overHttp({
        // Without `live`, only pages in its index can be had.
        request: ({ url }, call) => ({ ...at("/v1/fetch", call), params: { url, live: true, max_chars: 200_000 } }),
        read: ({ json }, { url }) => {
          const body = readPage(json)
          if (body === undefined) return unreadable
          return page(
            { url, title: body.title, text: body.content, publishedAt: timeOf(body.published_at) },
            reportedCost(json),
          )
        },
        refused: readRefused,
      }),
    },
  },
}
