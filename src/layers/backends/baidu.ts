import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { applied, dateRange, fitTo, type Fitted, inBeijing } from "../../domain/backend/filters.ts"
import { firstText, maybe, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { kindOfStatus, type Refusal, refusalOfStatus, unreadable, type WireReply } from "../../domain/backend/wire.ts"
import { reader } from "../../domain/input/json.ts"
import type { Query } from "../../domain/query/query.ts"

const CAPACITY = { included: 20, excluded: 20, results: 50 }

// Baidu cuts a query silently at this width, where a Chinese character counts two.
const QUERY_WIDTH = 72
const widthOf = (text: string): number => text.length + text.replace(/\p{ASCII}/gu, "").length

const fitted = (query: Query, characters = QUERY_WIDTH): Fitted => {
  const fit = fitTo(query, { ...CAPACITY, characters })
  return widthOf(fit.text) <= QUERY_WIDTH ? fit : fitted(query, fit.text.length - 1)
}

const searchBody = (query: Query, now: number): object => {
  const { text, count, include, exclude } = fitted(query)
  const recency = query.recency === "day" ? undefined : query.recency
  const range = recency ? undefined : dateRange(query, now)
  return {
    messages: [{ role: "user", content: text }],
    search_source: "baidu_search_v2",
    resource_type_filter: [{ type: "web", top_k: count }],
    search_filter: (include ?? range) && {
      match: include && { site: include },
      range: range && { page_time: { gte: range[0], lte: range[1] } },
    },
    block_websites: exclude,
    search_recency_filter: recency,
  }
}

const readBody = reader(
  Schema.Struct({
    code: maybe(Schema.Union([Schema.String, Schema.Finite])),
    request_id: Text,
    references: Schema.optionalKey(Schema.NullOr(Rows)),
  }),
)
const readType = reader(Schema.Struct({ type: Schema.String }))
const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, content: Text, snippet: Text, date: Text }),
  (row) => ({
    url: row.url,
    title: row.title,
    text: firstText(row.content, row.snippet),
    publishedAt: inBeijing(row.date),
  }),
)

const kindOf = (code: string): Refusal["kind"] | undefined => {
  if (code === "216003") return "auth"
  if (/^(?:QUOTA|BILLING)_/.test(code)) return "quota"
  if (code.startsWith("RATE_LIMIT")) return "rate-limited"
  if (code === "InvalidArgument") return "bad-request"
  return /^[45]\d\d$/.test(code) ? kindOfStatus(Number(code)) : undefined
}

const refused = (reply: WireReply): Refusal => {
  const code = String(readBody(reply.json)?.code)
  const cure = "Its daily allowance starts again tomorrow. For more today, switch on paid calls in Baidu's console."
  return { ...refusalOfStatus(reply, kindOf(code)), ...(code.startsWith("QUOTA_USER_DAILY") && { cure }) }
}

/** Baidu's search on Qianfan. Its key is mostly a chat key too, so it is used only when the settings name it. */
export const baidu: Backend = {
  id: "baidu",
  label: "Baidu",
  colour: "#dc2626",
  baseUrl: "https://qianfan.baidubce.com",
  signupUrl: "https://console.bce.baidu.com/iam/#/iam/apikey/list",
  freeKey: "about 50 searches a day",
  key: {
    variable: "BAIDU_API_KEY",
    otherVariables: ["QIANFAN_API_KEY"],
    pattern: /bce-v3\/[\w-]+\/[\w-]+/,
    endpointVariables: ["QIANFAN_BASE_URL"],
    onlyWhenNamed: true,
  },
  operations: {
    search: {
      // ¥36 a thousand.
      price: () => ({ usd: 0.005 }),
      medianMs: () => 1_500,
      filters: (query) => applied({ include: fitted(query).include, exclude: true, after: true, before: true }),
      run: overHttp({
        request: (query, { now }) => ({ path: "/v2/ai_search/web_search", body: searchBody(query, now) }),
        read: (reply) => {
          const { code, request_id: id, references } = readBody(reply.json) ?? {}
          if (code) return refused(reply)
          if (!references) return id ? readRows([]) : unreadable
          return readRows(references.filter((row) => (readType(row)?.type ?? "web") === "web"))
        },
        refused,
      }),
    },
  },
}
