import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Backend, Cost, Operation } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import { fitQuery, keepsToSites, siteOperators } from "../../domain/query/operators.ts"
import type { Query } from "../../domain/query/query.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusal, type Refusal, refusalOfStatus, type WireReply } from "../../domain/backend/wire.ts"
import { applied, isTraditional, recencyOf, soleLanguage } from "../../domain/backend/filters.ts"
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
  detail: "free accounts may not use this pattern of operators",
  cure: "Leave out quotes, site:, OR and -word, or buy credits at https://serper.dev.",
})

const refused = (reply: WireReply): Refusal | undefined => {
  const message = readError(reply.json)?.message
  if (reply.status === 403 && message !== undefined) return refusalOfStatus(reply, "auth")
  if (message?.startsWith("Not enough credits")) return refusalOfStatus(reply, "quota")
  return message?.startsWith("Query pattern not allowed") ? notOnFreeAccounts : undefined
}

const queryText = (query: Query): string => fitQuery(query.words, siteOperators(query), 2_048)

const languageOf = (query: Query): string | undefined => {
  const code = soleLanguage(query)
  if (code === "zh") return isTraditional(query) ? "zh-tw" : "zh-cn"
  return query.locale === "pt-BR" || query.locale === "pt-PT" ? query.locale.toLowerCase() : code
}

// A free account may use operators only with ten results a page at most.
const PAGE_WITH_OPERATORS = 10
const OPERATOR = /["“”]|[a-z]:\S|(?:^| )(?:-\S|OR |AND )/

const pageSize = (query: Query): number =>
  OPERATOR.test(queryText(query)) ? Math.min(query.count, PAGE_WITH_OPERATORS) : query.count
const pageCount = (query: Query): number => Math.ceil(query.count / pageSize(query))

const searchPage = overHttp<Query & { readonly page?: number }, Hits, unknown>({
  request: (query, { now }) => {
    const recency = recencyOf(query, now)
    return {
      path: "/search",
      body: {
        q: queryText(query),
        num: pageSize(query),
        page: query.page,
        tbs: recency && `qdr:${recency[0]}`,
        hl: languageOf(query),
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

/** Later pages are asked for together, once the first is full. One that fails costs only its own results. */
const search: Operation<Query, Hits>["run"] = Effect.fnUntraced(function* (query, call) {
  const first = yield* searchPage(query, call)
  const later = first.value.hits.length < pageSize(query) ? 0 : pageCount(query) - 1
  const requests = Array.from({ length: later }, (_, index) =>
    Effect.option(searchPage({ ...query, page: index + 2 }, call)),
  )
  const pages = [first, ...Arr.getSomes(yield* Effect.all(requests, { concurrency: "unbounded" }))]
  const used = pages.reduce((sum, { cost }) => sum + (cost?.credits ?? 1), 0)
  return { value: { hits: pages.flatMap(({ value }) => value.hits) }, cost: credits(used) }
})

/** Serper's Google results. */
export const serper: Backend = {
  id: "serper",
  label: "Serper",
  colour: "#84cc16",
  baseUrl: "https://google.serper.dev",
  signupUrl: "https://serper.dev",
  freeKey: "2,500 searches, once",
  key: { variable: "SERPER_API_KEY", header: "x-api-key", endpointVariables: ["SERPER_API_BASE"] },
  operations: {
    search: {
      price: (query) => credits(pageCount(query)),
      medianMs: (query) => (pageCount(query) > 1 ? 4_200 : 2_100),
      filters: (query) =>
        applied({
          include: keepsToSites(queryText(query), query),
          exclude: true,
          after: query.recency,
          language: soleLanguage(query),
          country: true,
        }),
      run: search,
    },
  },
}
