import * as Schema from "effect/Schema"
import { Attempt } from "../results/results.ts"

/** One line of the audit: one call of a tool or provider. */
export const AuditLine = Schema.Struct({
  /** The version of this format. */
  v: Schema.optional(Schema.Literal(1)),
  at: Schema.String,
  tool: Schema.String,
  /** The query or URL, with anything shaped like a key masked. Empty under `audit: "no-queries"`. */
  target: Schema.String,
  /** `started` is the extra line that a research task gets as soon as its id is known. */
  status: Schema.Literals(["ok", "error", "cancelled", "started"]),
  errorCode: Schema.optional(Schema.String),
  latencyMs: Schema.Finite,
  resultCount: Schema.Int,
  caller: Schema.optional(Schema.String),
  credits: Schema.optional(Schema.Finite),
  costUsd: Schema.Finite,
  cached: Schema.Boolean,
  /** The backends whose earlier answer a cached call reused. */
  cachedFrom: Schema.optional(Schema.Array(Schema.String)),
  attempts: Schema.Array(Attempt),
  requestId: Schema.optional(Schema.String),
})
/** One line of the audit: one call of a tool or provider. */
export type AuditLine = typeof AuditLine.Type

export const TARGET_CHARACTERS = 400
