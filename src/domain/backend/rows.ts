import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Answer, Cost } from "./backend.ts"
import { reader } from "../input/json.ts"
import type { Hits } from "./operations.ts"
import type { Hit } from "../results/results.ts"
import { refusal, type Refusal, unreadable } from "./wire.ts"

const orUndefined = <A>(schema: Schema.Codec<A, unknown>): Schema.Codec<A | undefined, unknown> =>
  Schema.UndefinedOr(schema).pipe(Schema.catchDecoding(() => Effect.succeedSome(undefined)))

/** A field that may be absent, null or of another type without costing its row. */
export const maybe = <A>(schema: Schema.Codec<A, unknown>): Schema.optionalKey<Schema.Codec<A | undefined, unknown>> =>
  Schema.optionalKey(orUndefined(schema))

export const Text = maybe(Schema.String)
export const Figure = maybe(Schema.Finite)
export const Texts = maybe(Schema.Array(orUndefined(Schema.String)))
/** What a vendor says that one call cost, in dollars or credits. A nonsense figure would spoil the ledger. */
export const Charge = Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 10_000 }))
export const Rows = Schema.Array(Schema.Unknown)

/** Twice the most that is ever asked for. */
const MOST_ROWS = 1_000

/** Reads a list row by row: an odd row costs that row, and a list of nothing else is no answer. */
export const rowsReader = <Row>(
  schema: Schema.Codec<Row, unknown>,
  toHit: (row: Row) => Hit,
): ((rows: ReadonlyArray<unknown> | undefined, cost?: Cost) => Answer<Hits> | Refusal) => {
  const read = reader(schema)
  return (rows, cost) => {
    const hits = (rows ?? [])
      .slice(0, MOST_ROWS)
      .map(read)
      .flatMap((row) => (row === undefined ? [] : [toHit(row)]))
    return rows === undefined || (rows.length > 0 && hits.length === 0) ? unreadable : { value: { hits }, cost }
  }
}

export const pageFailed: Refusal = refusal("page-failed")

/** A page, unless it has no text. */
export const page = (hit: Hit | undefined, cost?: Cost): Answer<Hit> | Refusal =>
  hit?.text.trim() ? { value: hit, cost } : pageFailed

/** The first of a row's texts that holds something. */
export const firstText = (...texts: ReadonlyArray<string | undefined>): string =>
  texts.find((text) => text?.trim()) ?? ""

/** Excerpts of one page as one text, with the gaps marked. */
export const joinExcerpts = (excerpts: ReadonlyArray<string | undefined> = []): string =>
  excerpts.filter(Boolean).join("\n…\n")
