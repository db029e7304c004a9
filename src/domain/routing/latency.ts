import * as Schema from "effect/Schema"

/** Recent attempts as `[ms, finished]`, oldest first, under the documented median of their kind of request. */
export const Latencies = Schema.Record(Schema.String, Schema.Array(Schema.Tuple([Schema.Finite, Schema.Boolean])))
export type Latencies = typeof Latencies.Type

// One attempt in 21 outlasts the slowest of the 20 before it, so that one stands for the 95th percentile.
const WINDOW = 20
export const SHORTEST_PATIENCE_MS = 300
export const LONGEST_PATIENCE_MS = 5_000
/** Two unanswered attempts come before any fallback, and together must not take longer than the longest patience. */
const LONGEST_BACK_OFF_MS = LONGEST_PATIENCE_MS / 2

export const withLatency = (latencies: Latencies, medianMs: number, ms: number, finished: boolean): Latencies => ({
  ...latencies,
  [medianMs]: [...(latencies[medianMs] ?? []).slice(1 - WINDOW), [Math.round(ms), finished]],
})

/** How long to wait for an attempt before starting the next. `strikes` counts the calls in a row that the route failed. */
export const patienceMs = (
  { latencies, strikes }: { readonly latencies: Latencies; readonly strikes: number },
  medianMs: number,
): number => {
  const recent = latencies[medianMs] ?? []
  const slowest = (finished: boolean): number =>
    Math.max(0, ...recent.map(([ms, done]) => (done === finished ? ms : 0)))
  const seen = Math.max(slowest(true), recent.length < WINDOW ? 2 * medianMs : 0, SHORTEST_PATIENCE_MS)
  // An attempt that we cut short took at least that long, and leaving it out would make us ever less patient.
  // But it may have hung, so it can at most double what was seen. A route that has really become slower finishes
  // nothing until we wait longer, so that bound doubles again with each strike.
  const backedOff = strikes > 0 ? Math.min(seen * 2 ** strikes, LONGEST_BACK_OFF_MS) : 0
  const cutShort = Math.min(slowest(false), Math.max(2 * (slowest(true) || medianMs), backedOff))
  return Math.min(Math.max(seen, cutShort), LONGEST_PATIENCE_MS)
}

/** The median of the recent attempts that finished. */
export const recentMedianMs = (latencies: Latencies): number | undefined => {
  const finished = Object.values(latencies).flatMap((recent) => recent.flatMap(([ms, done]) => (done ? [ms] : [])))
  return finished.sort((a, b) => a - b)[Math.floor(finished.length / 2)]
}
