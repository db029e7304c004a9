import * as Schema from "effect/Schema"
import { SECOND } from "../time.ts"

/** The times of recent answers, oldest first, under the documented median of their kind of request. */
export const Latencies = Schema.Record(Schema.String, Schema.Array(Schema.Finite))
export type Latencies = typeof Latencies.Type

const KEPT = 20
const ENOUGH = 5
const SHORTEST_HEDGE_DELAY_MS = 0.3 * SECOND
const LONGEST_HEDGE_DELAY_MS = 5 * SECOND
// A hedge cuts the slowest replies short, so they are never seen. Without a margin the delay would only ever fall.
const MARGIN = 1.25
const MOST_DOUBLINGS = 2

const quantile = (times: ReadonlyArray<number>, share: number): number | undefined =>
  times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))]

interface History {
  readonly latencies: Latencies
  /** Failures in a row. A backend that has become slower loses every race, and is seen again only if we wait longer. */
  readonly failures: number
}

/** Adds an answer's time. It also stands for the attempts that were cut short just before it. */
export const withLatency = ({ latencies, failures }: History, medianMs: number, ms: number): Latencies => {
  const added = Array.from({ length: 1 + Math.min(failures, MOST_DOUBLINGS) }, () => Math.round(ms))
  return { ...latencies, [medianMs]: [...(latencies[medianMs] ?? []), ...added].slice(-KEPT) }
}

/** How long to wait for an attempt before starting the next. */
export const hedgeDelayMs = ({ latencies, failures }: History, medianMs: number): number => {
  const recent = latencies[medianMs] ?? []
  const usual = recent.length < ENOUGH ? 2 * medianMs : MARGIN * (quantile(recent, 0.95) ?? 0)
  const delay = Math.max(usual, SHORTEST_HEDGE_DELAY_MS) * 2 ** Math.min(failures, MOST_DOUBLINGS)
  return Math.min(delay, LONGEST_HEDGE_DELAY_MS)
}

export const recentMedianMs = (latencies: Latencies): number | undefined =>
  quantile(Object.values(latencies).flat(), 0.5)
