import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Answer, Cost } from "../../domain/backend.ts"
import { reader } from "../../domain/json.ts"
import type { Hits } from "../../domain/operations.ts"
import type { Query, Recency } from "../../domain/query.ts"
import { RECENCY_DAYS } from "../../domain/query.ts"
import type { Hit } from "../../domain/results.ts"
import { DAY, dayOf } from "../../domain/time.ts"
import { domainOf } from "../../domain/url.ts"
import { refusal, type Refusal, unreadable } from "../../domain/wire.ts"

/** A field that may be absent, null or of another type without costing its row. */
export const maybe = <A>(schema: Schema.Codec<A, unknown>): Schema.optionalKey<Schema.Codec<A | undefined, unknown>> =>
  Schema.optionalKey(Schema.UndefinedOr(schema).pipe(Schema.catchDecoding(() => Effect.succeedSome(undefined))))

export const Text = maybe(Schema.String)
export const Figure = maybe(Schema.Finite)
export const Texts = maybe(Schema.Array(Schema.String))
export const Rows = Schema.Array(Schema.Unknown)

/** Reads a list row by row: an odd row costs that row, and a list of nothing else is no answer. */
export const rowsReader = <Row>(
  schema: Schema.Codec<Row, unknown>,
  toHit: (row: Row) => Hit,
): ((rows: ReadonlyArray<unknown> | undefined, cost?: Cost) => Answer<Hits> | Refusal) => {
  const read = reader(schema)
  return (rows, cost) => {
    const hits = (rows ?? []).map(read).flatMap((row) => (row === undefined ? [] : [toHit(row)]))
    return rows === undefined || (rows.length > 0 && hits.length === 0) ? unreadable : { value: { hits }, cost }
  }
}

export const pageFailed: Refusal = refusal("page-failed")

/** A page, unless it has no text. */
export const page = (hit: Hit | undefined, cost?: Cost): Answer<Hit> | Refusal =>
  hit?.text.trim() ? { value: hit, cost } : pageFailed

/** Excerpts of one page as one text, with the gaps marked. */
export const joinExcerpts = (excerpts: ReadonlyArray<string | undefined> = []): string =>
  excerpts.filter(Boolean).join("\n…\n")

/** The domains to keep to, if there are any and the vendor takes that many. Paths are enforced on the results. */
export const includedDomains = ({ include }: Query, most: number): Array<string> | undefined =>
  include.length > 0 && include.length <= most ? [...new Set(include.map(domainOf))] : undefined

/** The whole domains to leave out, as many as the vendor takes. */
export const excludedDomains = ({ exclude }: Query, most: number): Array<string> | undefined => {
  const domains = exclude.filter((site) => site === domainOf(site)).slice(0, most)
  return domains.length > 0 ? domains : undefined
}

/** For vendors that filter by recency alone: the shortest span that covers the query's. */
export const recencyOf = ({ after, recency }: Query, now: number): Recency | undefined =>
  recency ??
  (Object.keys(RECENCY_DAYS) as Array<Recency>).find((span) => after && dayOf(now - RECENCY_DAYS[span] * DAY) <= after)

/** For vendors whose date range needs both ends. */
export const dateRange = ({ after, before }: Query, now: number): readonly [string, string] | undefined =>
  after || before ? [after ?? "1970-01-01", before ?? dayOf(Math.max(now + DAY, Date.parse(after ?? "")))] : undefined

/** `YYYY-MM-DD` as `MM/DD/YYYY`. */
export const usDate = (day: string): string => `${day.slice(5, 7)}/${day.slice(8)}/${day.slice(0, 4)}`
