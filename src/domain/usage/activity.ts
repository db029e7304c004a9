import type { Attempt } from "../results/results.ts"
import type { AuditLine } from "./audit.ts"

/** What the audit shows of some calls. For one backend, it covers that backend's part in them. */
export interface Counts {
  /** Calls of a search tool, cache hits included. A backend counts those in which it was tried or its answer was reused. */
  searches: number
  /** Searches that ended in an error. */
  failedSearches: number
  /** Attempts of any tool that were sent, and so seen by a vendor. */
  requests: number
  /** Attempts that failed, sent or not. */
  failures: number
  cacheHits: number
}

export interface Breakdown {
  readonly total: Counts
  readonly backends: Record<string, Counts>
}

/** One month, in all and by UTC day. */
export interface Activity extends Breakdown {
  readonly days: Record<string, Breakdown>
}

/** The outcomes that are no failure. An attempt is cancelled when another has answered, or its caller has left. */
export const HARMLESS_OUTCOMES: ReadonlyArray<Attempt["outcome"]> = ["ok", "empty", "cancelled"]

/** Such as `web_search`, `web_search:tavily` and OpenClaw's two providers, but not `tavily_research`. */
const SEARCH_TOOL = /(?:^|[_-])search(?::|$)|^searchlayer$/

const noCounts = (): Counts => ({ searches: 0, failedSearches: 0, requests: 0, failures: 0, cacheHits: 0 })

// With no prototype, a backend may have any name.
const noBreakdown = (): Breakdown => ({ total: noCounts(), backends: Object.create(null) })

export const noActivity = (): Activity => ({ ...noBreakdown(), days: Object.create(null) })

const addTo = (
  counts: Counts,
  { tool, status, cached }: AuditLine,
  attempts: ReadonlyArray<Attempt>,
  times: number,
): void => {
  const searches = times * Number(SEARCH_TOOL.test(tool))
  counts.searches += searches
  counts.failedSearches += searches * Number(status === "error")
  counts.cacheHits += times * Number(cached)
  for (const { outcome, unsent } of attempts) {
    counts.requests += times * Number(!unsent && outcome !== "unreachable")
    counts.failures += times * Number(!HARMLESS_OUTCOMES.includes(outcome))
  }
}

/** Adds a line in place, as many times as there were calls like it. */
export const countLine = (activity: Activity, line: AuditLine, times: number = 1): void => {
  // A task's call gets another line when it ends.
  if (line.status === "started") return
  const involved = new Set(line.cachedFrom ?? line.attempts.map(({ backend }) => backend))
  for (const { total, backends } of [activity, (activity.days[line.at.slice(0, 10)] ??= noBreakdown())]) {
    addTo(total, line, line.attempts, times)
    for (const id of involved) {
      const own = line.attempts.filter(({ backend }) => backend === id)
      addTo((backends[id] ??= noCounts()), line, own, times)
    }
  }
}
