import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { kindOfStatus, refusal, refusalOfStatus, unreadable } from "../../domain/backend/wire.ts"
import { applied, dateRange, fitTo, ONE_SPAN } from "../../domain/backend/filters.ts"
import { firstText, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const CAPACITY = { included: 100, excluded: 100, results: 50 }

const readCode = reader(Schema.Struct({ code: Schema.Union([Schema.Int, Schema.FiniteFromString]) }))
const readBody = reader(
  Schema.Struct({
    data: Schema.Struct({ webPages: Schema.optionalKey(Schema.NullOr(Schema.Struct({ value: Schema.NullOr(Rows) }))) }),
  }),
)
const readRows = rowsReader(
  Schema.Struct({
    url: Schema.String,
    name: Text,
    snippet: Text,
    summary: Text,
    datePublished: Text,
    dateLastCrawled: Text,
  }),
  (row) => ({
    url: row.url,
    title: row.name,
    text: firstText(row.summary, row.snippet),
    // Despite its name and its `Z`, the second is the time of publication in Beijing.
    publishedAt: row.datePublished || row.dateLastCrawled?.replace(/Z$/, "+08:00"),
  }),
)

/** Bocha's web search, which is reached from mainland China without a proxy. */
export const bocha: Backend = {
  id: "bocha",
  label: "Bocha",
  colour: "#ec4899",
  baseUrl: "https://api.bocha.cn",
  signupUrl: "https://open.bocha.cn",
  freeKey: "a trial pack, which must be claimed first",
  key: { variable: "BOCHA_API_KEY" },
  operations: {
    search: {
      // About ¥36 a thousand.
      price: () => ({ usd: 0.005 }),
      medianMs: () => 1_000,
      filters: (query) =>
        applied({ include: fitTo(query, CAPACITY).include, exclude: true, after: true, before: true }),
      run: overHttp({
        request: (query, { now }) => {
          const { text, count, include, exclude } = fitTo(query, CAPACITY)
          const freshness = query.recency ? ONE_SPAN[query.recency] : dateRange(query, now)?.join("..")
          return {
            path: "/v1/web-search",
            body: {
              query: text,
              summary: true,
              count,
              freshness,
              include: include?.join("|"),
              exclude: exclude?.join("|"),
            },
          }
        },
        read: ({ json }) => {
          const code = readCode(json)?.code
          if (code === undefined) return unreadable
          if (code !== 200) return refusal(code === 403 ? "quota" : kindOfStatus(code))
          const body = readBody(json)
          return readRows(body && (body.data.webPages?.value ?? []))
        },
        refused: (reply) =>
          reply.status === 403 && readCode(reply.json) ? refusalOfStatus(reply, "quota") : undefined,
      }),
    },
  },
}
