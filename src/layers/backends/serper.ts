import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Backend, Cost } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import { fitQuery, keepsToSites, siteOperators } from "../../domain/query/operators.ts"
import type { Query } from "../../domain/query/query.ts"
import { overHttp, refusal, type Refusal, refusalOfStatus, type WireReply } from "../../domain/backend/wire.ts"
import { applied, recencyOf, soleLanguage } from "../../domain/backend/filters.ts"
import { Charge, maybe, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const credits = (count: number): Cost => ({ credits: count, usd: count * 0.001 })

const readBody = reader(Schema.Struct({ organic: Rows, credits: maybe(Charge) }))
const readRows = rowsReader(Schema.Struct({ link: Schema.String, title: Text, snippet: Text, date: Text }), (row) => ({
  url: row.link,
  title: row.title,
  text: row.snippet ?? "",
  publishedAt: row.date,
}))
const readError = reader(Schema.Struct({ message: Schema.String }))

const notOnFreeAccounts = refusal("bad-request", {
  status: 400,
  detail: "free accounts may not use quotes, site:, OR or -word",
})

const refused = (reply: WireReply): Refusal | undefined => {
  const message = readError(reply.json)?.message
  if (reply.status === 403 && message !== undefined) return refusalOfStatus(reply, "auth")
  if (message?.startsWith("Not enough credits")) return refusalOfStatus(reply, "quota")
  return message?.startsWith("Query pattern not allowed") ? notOnFreeAccounts : undefined
}

const queryText = (query: Query): string => fitQuery(query.words, siteOperators(query), 2_048)

const search = overHttp<Query, Hits, unknown>({
  request: (query, { now }) => {
    const recency = recencyOf(query, now)
    return {
      path: "/search",
      body: {
        q: queryText(query),
        num: query.count,
        tbs: recency && `qdr:${recency[0]}`,
        hl: soleLanguage(query)?.replace("zh", "zh-cn"),
        gl: query.country?.toLowerCase(),
      },
    }
  },
  read: ({ json }) => {
    const body = readBody(json)
    return readRows(body?.organic, body?.credits === undefined ? undefined : credits(body.credits))
  },
  refused,
})

/** Serper's Google results. */
export const serper: Backend = {
  id: "serper",
  label: "Serper",
  colour: "#84cc16",
  baseUrl: "https://google.serper.dev",
  signupUrl: "https://serper.dev",
  freeKey: "2,500 searches, once",
  key: { variable: "SERPER_API_KEY", header: "x-api-key" },
  operations: {
    search: {
      price: () => credits(1),
      medianMs: () => 2_100,
      filters: (query) =>
        applied({
          include: keepsToSites(queryText(query), query),
          exclude: true,
          after: query.recency,
          language: soleLanguage(query),
          country: true,
        }),
      // Or `excludeDomains` would fail every search of a free account. Those sites are dropped from the results anyway.
      run: (query, call) =>
        Effect.catch(search(query, call), (error) =>
          error === notOnFreeAccounts && query.include.length === 0 && query.exclude.length > 0
            ? search({ ...query, exclude: [] }, call)
            : Effect.fail(error),
        ),
    },
  },
}
