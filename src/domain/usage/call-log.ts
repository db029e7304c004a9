import * as Redacted from "effect/Redacted"
import { type Receipt, type TimedAttempt, untimed } from "../results/results.ts"
import { flatten, shorten } from "../text/clean.ts"
import { maskKeys } from "../text/mask.ts"
import { type AuditLine, TARGET_CHARACTERS } from "./audit.ts"
import { toMicroUsd } from "./ledger.ts"

/** What the audit calls a call. */
export interface CallFacts {
  readonly tool: string
  /** The query or URL. */
  readonly target: string
  /** The host's or the app's name for the session, agent or user. */
  readonly caller?: string | undefined
}

/** What has happened in one call. It is only for the receipt and the audit: no decision rests on it. */
export interface CallLog {
  readonly attempts: ReadonlyArray<TimedAttempt>
  readonly notes: ReadonlyArray<string>
  /** The keys that the call knew of, so that the audit can mask them. */
  readonly keys: ReadonlyArray<Redacted.Redacted>
  readonly costUsd: number
  readonly credits: number | undefined
  /** The backends whose answers came from the cache, or from another call's request. */
  readonly reused: ReadonlyArray<string>
  readonly resultCount: number
  /** A research task's id. */
  readonly requestId: string | undefined
}

export const emptyLog: CallLog = {
  attempts: [],
  notes: [],
  keys: [],
  costUsd: 0,
  credits: undefined,
  reused: [],
  resultCount: 0,
  requestId: undefined,
}

export const combineLogs = (log: CallLog, more: Partial<CallLog>): CallLog => ({
  attempts: log.attempts.concat(more.attempts ?? []),
  notes: log.notes.concat(more.notes ?? []),
  keys: log.keys.concat(more.keys ?? []),
  costUsd: toMicroUsd(log.costUsd + (more.costUsd ?? 0)) / 1e6,
  credits: more.credits === undefined ? log.credits : (log.credits ?? 0) + more.credits,
  reused: log.reused.concat(more.reused ?? []),
  resultCount: log.resultCount + (more.resultCount ?? 0),
  requestId: more.requestId ?? log.requestId,
})

export const receiptOf = ({ reused, attempts, costUsd, credits, notes }: CallLog): Receipt => ({
  cached: reused.length > 0 && attempts.length === 0,
  costUsd,
  ...(credits !== undefined && { credits }),
  notes: [...new Set(notes)],
  attempts: attempts.toSorted((a, b) => a.startMs - b.startMs),
})

const SHORTEST_MASKED_KEY = 6

const masked = (target: string, { keys }: CallLog): string => {
  // Masked before it is cut, or a cut could leave half a key that no longer looks like one.
  const text = keys
    .map(Redacted.value)
    .filter((key) => key.length >= SHORTEST_MASKED_KEY)
    .reduce((rest, key) => rest.replaceAll(key, "***"), flatten(target.slice(0, 4 * TARGET_CHARACTERS)))
  return shorten(maskKeys(text), TARGET_CHARACTERS)
}

export type Ending = Pick<AuditLine, "status" | "errorCode">

export const auditLineOf = (
  { tool, target, caller, startedAt }: CallFacts & { readonly startedAt: number },
  log: CallLog,
  ending: Ending,
  now: number,
): AuditLine => {
  const { cached, costUsd, credits, attempts } = receiptOf(log)
  return {
    v: 1,
    at: new Date(now).toISOString(),
    tool,
    target: masked(target, log),
    ...ending,
    latencyMs: Math.max(0, now - startedAt),
    resultCount: log.resultCount,
    ...(caller && { caller: shorten(flatten(caller), 100) }),
    // What a task costs is on the line that ends its call.
    ...(ending.status === "started" ? { costUsd: 0 } : { ...(credits !== undefined && { credits }), costUsd }),
    ...(cached && ending.status === "ok" ? { cached, cachedFrom: [...new Set(log.reused)] } : { cached: false }),
    attempts: untimed(attempts),
    ...(log.requestId && { requestId: log.requestId }),
  }
}
