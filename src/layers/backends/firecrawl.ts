import * as Schema from "effect/Schema"
import type { Backend, Cost } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import type { Query } from "../../domain/query/query.ts"
import { MINUTE, SECOND } from "../../domain/time.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { type Refusal, refusalWithWait, unreadable, type WireReply } from "../../domain/backend/wire.ts"
import { applied, dateRange, fitTo, usDate } from "../../domain/backend/filters.ts"
import { Charge, Figure, maybe, page, pageFailed, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const CAPACITY = { included: 100, excluded: 100, results: 50, characters: 500 }

const credits = (count: number): Cost => ({ credits: count, usd: count * 0.0038 })

const timeFilter = (query: Query, now: number): string | undefined => {
  if (query.recency) return `qdr:${query.recency[0]}`
  const range = dateRange(query, now)
  return range && `cdr:1,cd_min:${usDate(range[0])},cd_max:${usDate(range[1])}`
}

const Success = { success: Schema.Literal(true) }
const readSearch = reader(
  Schema.Struct({
    ...Success,
    data: Schema.Union([Rows, Schema.Struct({ web: Schema.optionalKey(Rows) })]),
    creditsUsed: maybe(Charge),
  }),
)
const readRows = rowsReader(Schema.Struct({ url: Schema.String, title: Text, description: Text }), (row) => ({
  url: row.url,
  title: row.title,
  text: row.description ?? "",
}))
const readScrape = reader(
  Schema.Struct({
    ...Success,
    data: Schema.Struct({ markdown: Text, metadata: maybe(Schema.Struct({ title: Text, statusCode: Figure })) }),
  }),
)
const readFailure = reader(
  Schema.Struct({ success: Schema.Literal(false), code: Text, error: Text, retry_after_seconds: Figure }),
)

// The keyless limit has been seen under a 200 as well as a 429.
const keylessLimit = (reply: WireReply): Refusal | undefined => {
  const { retry_after_seconds: seconds, error } = readFailure(reply.json) ?? {}
  const isLimit = seconds !== undefined || error?.includes("keyless free tier rate limit")
  return isLimit ? refusalWithWait(reply, seconds, "rate-limited") : undefined
}

/** A page's own faults come under 200, 403, 408 and 500, and a scrape that failed has a code of its own. */
const scrapeRefused = (reply: WireReply): Refusal | undefined => {
  const { code, error } = readFailure(reply.json) ?? {}
  const isThePage =
    reply.status === 408 || code?.startsWith("SCRAPE_") || error?.includes("we do not support this site")
  if (!isThePage) return keylessLimit(reply)
  return code === "SCRAPE_DNS_RESOLUTION_ERROR" ? { ...pageFailed, detail: "its host has no address" } : pageFailed
}

/** Firecrawl's search and scrape. It is asked without a key only when the settings name it. */
export const firecrawl: Backend = {
  id: "firecrawl",
  label: "Firecrawl",
  colour: "#b45309",
  baseUrl: "https://api.firecrawl.dev",
  signupUrl: "https://www.firecrawl.dev/app/api-keys",
  freeKey: "1,000 credits a month",
  key: {
    variable: "FIRECRAWL_API_KEY",
    pattern: /(?<![A-Za-z])fc-(?=[\w-]{0,24}(?:[A-Za-z\d]{16}|\d{6}))[\w-]+/,
    endpointVariables: ["FIRECRAWL_API_URL", "FIRECRAWL_BASE_URL", "FIRECRAWL_API_BASE"],
  },
  selfHostable: true,
  keyless: { allowance: "about 45 searches a day", waitMs: 5 * MINUTE },
  waitMs: 6 * SECOND,
  operations: {
    search: {
      keyless: true,
      price: (query) => credits(2 * Math.ceil(fitTo(query, CAPACITY).count / 10)),
      medianMs: () => 2_200,
      filters: (query) =>
        applied({
          include: fitTo(query, CAPACITY).include,
          exclude: true,
          after: true,
          before: true,
          country: true,
        }),
      run: overHttp({
        request: (query, { now }) => {
          const { text, count, include, exclude } = fitTo(query, CAPACITY)
          return {
            path: "/v2/search",
            body: {
              query: text,
              limit: count,
              // It takes one list or the other.
              ...(include ? { includeDomains: include } : { excludeDomains: exclude }),
              tbs: timeFilter(query, now),
              country: query.country,
            },
          }
        },
        read: (reply) => {
          const body = readSearch(reply.json)
          if (body === undefined) return keylessLimit(reply) ?? unreadable
          const rows = Symbol.iterator in body.data ? body.data : (body.data.web ?? [])
          return readRows(rows, body.creditsUsed === undefined ? undefined : credits(body.creditsUsed))
        },
        refused: keylessLimit,
      }),
    },
    read: {
      keyless: true,
      price: () => credits(1),
      medianMs: () => 2_500,
      run: overHttp({
        request: ({ url }) => ({ path: "/v2/scrape", body: { url, formats: ["markdown"] } }),
        read: (reply, { url }) => {
          const data = readScrape(reply.json)?.data
          if (data === undefined) return scrapeRefused(reply) ?? unreadable
          // The status is the target page's own, and its error page costs a credit as any other does.
          const status = data.metadata?.statusCode ?? 200
          return status >= 400
            ? { ...pageFailed, reason: "junk", detail: `its site answered HTTP ${status}` }
            : page({ url, title: data.metadata?.title, text: data.markdown ?? "" })
        },
        refused: scrapeRefused,
      }),
    },
  },
}
