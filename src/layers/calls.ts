import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import { type AuditLine, TARGET_CHARACTERS } from "../domain/usage/audit.ts"
import type { InvalidSettings } from "../domain/errors.ts"
import { type Receipt, untimed } from "../domain/results/results.ts"
import { defaults, type Policy } from "../domain/settings/settings.ts"
import { flatten, shorten } from "../domain/text/clean.ts"
import { maskKeys } from "../domain/text/mask.ts"
import { Audit } from "../services/Audit.ts"
import { type CallFacts, CallLog, CurrentCall, noteFailure } from "../services/CallLog.ts"
import { Settings } from "../services/Settings.ts"

type Ending = Pick<AuditLine, "status" | "errorCode">

const endingOf = (exit: Exit.Exit<unknown, { readonly _tag: string }>): Ending => {
  if (Exit.isSuccess(exit)) return { status: "ok" }
  if (Cause.hasInterruptsOnly(exit.cause)) return { status: "cancelled" }
  return { status: "error", errorCode: Option.getOrUndefined(Cause.findErrorOption(exit.cause))?._tag ?? "Defect" }
}

const SHORTEST_MASKED_KEY = 6

const maskedTarget = (target: string, log: CallLog): string => {
  const keys = [...log.keys].map(Redacted.value).filter((key) => key.length >= SHORTEST_MASKED_KEY)
  // Masked before it is cut, or a cut could leave half a key that no longer looks like one.
  const text = keys.reduce(
    (masked, key) => masked.replaceAll(key, "***"),
    flatten(target.slice(0, 4 * TARGET_CHARACTERS)),
  )
  return shorten(maskKeys(text), TARGET_CHARACTERS)
}

/** Writes a line for the running call, as it stands. */
export const writeAudit = Effect.fnUntraced(function* (
  log: CallLog,
  ending: Ending,
): Effect.fn.Return<void, never, Audit> {
  if (log.audited === undefined || log.audited.policy.audit === "off") return
  const { tool, target, caller, policy, startedAt } = log.audited
  const { cached, costUsd, credits, attempts } = log.receipt()
  const now = yield* Clock.currentTimeMillis
  const line: AuditLine = {
    v: 1,
    at: new Date(now).toISOString(),
    tool,
    target: policy.audit === "full" ? maskedTarget(target, log) : "",
    ...ending,
    latencyMs: Math.max(0, now - startedAt),
    resultCount: log.resultCount,
    ...(caller && { caller: shorten(flatten(caller), 100) }),
    // What a task costs is on the line that ends its call.
    ...(ending.status === "started" ? { costUsd: 0 } : { ...(credits !== undefined && { credits }), costUsd }),
    cached,
    attempts: untimed(attempts),
    ...(log.requestId && { requestId: log.requestId }),
  }
  yield* Effect.catch((yield* Audit).write(line), noteFailure)
})

// While the settings are wrong, nobody knows whether queries may be recorded.
const unsettled: Policy = { ...defaults, audit: "no-queries" }

/**
 * Runs one call: reads the settings, keeps its log, and writes its audit line however it ends.
 * A call made within another shares that one's settings and line.
 */
export const recorded = Effect.fnUntraced(function* <A extends object, E extends { readonly _tag: string }, R>(
  facts: CallFacts,
  run: (policy: Policy, log: CallLog) => Effect.Effect<A, E, R>,
): Effect.fn.Return<A & Receipt, E | InvalidSettings, R | Settings | Audit> {
  const outer = yield* CurrentCall
  const log = new CallLog()
  const audited = (log.audited = outer?.audited ?? {
    ...facts,
    policy: unsettled,
    startedAt: yield* Clock.currentTimeMillis,
  })
  const policy = outer?.audited
    ? Effect.succeed(audited.policy)
    : Effect.map((yield* Settings).current, (current) => (audited.policy = current))

  const value = yield* Effect.flatMap(policy, (current) => run(current, log)).pipe(
    Effect.onExit((exit) => (outer?.audited ? Effect.void : writeAudit(log, endingOf(exit)))),
    Effect.provideService(CurrentCall, log),
    Effect.ensuring(Effect.sync(() => outer?.absorb(log))),
  )
  return { ...value, ...log.receipt() }
})
