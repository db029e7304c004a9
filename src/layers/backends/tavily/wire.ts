import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Access, Answer, Cost } from "../../../domain/backend/backend.ts"
import { reader } from "../../../domain/input/json.ts"
import type { Hits } from "../../../domain/backend/operations.ts"
import {
  type Refusal,
  refusalOfStatus,
  refusalWithWait,
  type WireReply,
  type WireRequest,
} from "../../../domain/backend/wire.ts"
import { Charge, Figure, firstText, maybe, Rows, rowsReader, Text } from "../../../domain/backend/rows.ts"

export const credits = (count: number): Cost => ({ credits: count, usd: count * 0.008 })

export const post = (path: string, body: object, { key }: Access<unknown>): WireRequest => ({
  path,
  ...(key === undefined && { headers: { "x-tavily-access-mode": "keyless" } }),
  body: { ...body, include_usage: true },
})

const readUsage = reader(Schema.Struct({ usage: Schema.Struct({ credits: Charge }) }))

export const reportedCost = (json: unknown): Cost | undefined => {
  const used = readUsage(json)?.usage.credits
  return used === undefined ? undefined : credits(used)
}

// The keyless envelope also tells an agent to pay or to post answers somewhere; only the wait is taken from it.
const readKeylessLimit = reader(
  Schema.Struct({ error: Schema.Struct({ code: Schema.String, retry_after_seconds: Figure }) }),
)

export const refused = (reply: WireReply): Refusal =>
  reply.status === 432 || reply.status === 433
    ? refusalOfStatus(reply, "quota")
    : refusalWithWait(reply, readKeylessLimit(reply.json)?.error.retry_after_seconds)

const WithUrl = Schema.Struct({ url: Schema.String })
const readUrl = reader(Schema.Union([Schema.String, WithUrl]))
const urlsOf = (rows: ReadonlyArray<unknown> | undefined): Array<string> | undefined =>
  rows?.map(readUrl).flatMap((row) => (Predicate.isString(row) ? row : (row?.url ?? [])))

const readBody = reader(Schema.Struct({ results: Rows, answer: Text, failed_results: maybe(Rows) }))
const readRows = rowsReader(
  Schema.Union([
    // A map lists bare URLs.
    Schema.String,
    Schema.Struct({
      ...WithUrl.fields,
      title: Text,
      content: Text,
      raw_content: Text,
      score: Figure,
      published_date: Text,
      images: maybe(Rows),
    }),
  ]),
  (row) =>
    Predicate.isString(row)
      ? { url: row, text: "" }
      : {
          url: row.url,
          title: row.title,
          text: firstText(row.raw_content, row.content),
          publishedAt: row.published_date,
          score: row.score,
          images: urlsOf(row.images),
        },
)

/** Search, extract, crawl and map all answer in this form. */
export const readResults = ({ json }: WireReply): Answer<Hits> | Refusal => {
  const body = readBody(json)
  const result = readRows(body?.results, reportedCost(json))
  return "_tag" in result
    ? result
    : { ...result, value: { ...result.value, answer: body?.answer, failedUrls: urlsOf(body?.failed_results) } }
}
