import * as Schema from "effect/Schema"
import type { Backend, Cost } from "../../domain/backend.ts"
import { reader } from "../../domain/json.ts"
import { fitQuery, siteOperators } from "../../domain/operators.ts"
import { overHttp, type Refusal, refusalOfStatus, type WireReply } from "../../domain/wire.ts"
import { Figure, recencyOf, Rows, rowsReader, Text } from "./rows.ts"

const credits = (count: number): Cost => ({ credits: count, usd: count * 0.001 })

const readBody = reader(Schema.Struct({ organic: Rows, credits: Figure }))
const readRows = rowsReader(Schema.Struct({ link: Schema.String, title: Text, snippet: Text, date: Text }), (row) => ({
  url: row.link,
  title: row.title,
  text: row.snippet ?? "",
  publishedAt: row.date,
}))
const readError = reader(Schema.Struct({ message: Schema.String }))

const refused = (reply: WireReply): Refusal | undefined => {
  const message = readError(reply.json)?.message
  if (reply.status === 403 && message !== undefined) return refusalOfStatus(reply, "auth")
  if (message?.startsWith("Not enough credits")) return refusalOfStatus(reply, "quota")
  if (!message?.startsWith("Query pattern not allowed")) return undefined
  return { ...refusalOfStatus(reply), detail: "free accounts may not use quotes, site:, OR or -word" }
}

/** Serper's Google results. */
export const serper: Backend = {
  id: "serper",
  label: "Serper",
  baseUrl: "https://google.serper.dev",
  signupUrl: "https://serper.dev",
  key: { variable: "SERPER_API_KEY", header: "x-api-key" },
  operations: {
    search: {
      price: () => credits(1),
      medianMs: () => 2_100,
      filters: ({ recency, languages }) => [
        "include",
        "exclude",
        "country",
        ...(recency ? (["after"] as const) : []),
        ...(languages.length === 1 ? (["language"] as const) : []),
      ],
      run: overHttp({
        request: (query, { now }) => {
          const recency = recencyOf(query, now)
          const [language] = query.languages.length === 1 ? query.languages : []
          return {
            path: "/search",
            body: {
              q: fitQuery(query.words, siteOperators(query), 2_048),
              num: query.count,
              tbs: recency && `qdr:${recency[0]}`,
              hl: language === "zh" ? "zh-cn" : language,
              gl: query.country?.toLowerCase(),
            },
          }
        },
        read: ({ json }) => {
          const body = readBody(json)
          return readRows(body?.organic, body?.credits === undefined ? undefined : credits(body.credits))
        },
        refused,
      }),
    },
  },
}
