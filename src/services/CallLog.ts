import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type { StoreFailure } from "../domain/errors.ts"
import { toMicroUsd } from "../domain/usage/ledger.ts"
import type { Receipt, TimedAttempt } from "../domain/results/results.ts"
import type { Policy } from "../domain/settings/settings.ts"

/** What the audit says of a call. */
export interface CallFacts {
  readonly tool: string
  /** The query or URL. */
  readonly target: string
  /** The host's name for the session or agent. */
  readonly caller?: string | undefined
}

/** What happens during one call. It outlives a failure or a cancel, which a return value would not. */
export class CallLog {
  readonly attempts: Array<TimedAttempt> = []
  readonly notes: Set<string> = new Set()
  /** The keys that the call knew of, so that the audit can mask them. */
  readonly keys: Set<Redacted.Redacted> = new Set()
  costUsd = 0
  credits: number | undefined
  cacheHits = 0
  resultCount = 0
  requestId: string | undefined
  /** Set on a call that is being audited, and inherited by the calls within it. */
  audited: (CallFacts & { readonly startedAt: number; policy: Policy }) | undefined

  charge(usd: number, credits: number | undefined): void {
    this.costUsd = toMicroUsd(this.costUsd + usd) / 1e6
    if (credits !== undefined) this.credits = (this.credits ?? 0) + credits
  }

  /** Takes in the log of a call made within this one. */
  absorb(inner: CallLog): void {
    this.attempts.push(...inner.attempts)
    for (const note of inner.notes) this.notes.add(note)
    for (const key of inner.keys) this.keys.add(key)
    this.charge(inner.costUsd, inner.credits)
    this.cacheHits += inner.cacheHits
    this.resultCount += inner.resultCount
    this.requestId ??= inner.requestId
  }

  receipt(): Receipt {
    return {
      cached: this.cacheHits > 0 && this.attempts.length === 0,
      costUsd: this.costUsd,
      ...(this.credits !== undefined && { credits: this.credits }),
      notes: [...this.notes],
      attempts: this.attempts.toSorted((a, b) => a.startMs - b.startMs),
    }
  }
}

/** The log of the call that is running, if any. */
export const CurrentCall = Context.Reference<CallLog | undefined>("searchlayer/CurrentCall", {
  defaultValue: () => undefined,
})

/** Tells the user something, beside the answer to the running call. */
export const note = (text: string): Effect.Effect<void> => Effect.map(CurrentCall, (log) => void log?.notes.add(text))

/** A broken store or audit file costs a note, not the call. */
export const noteFailure = ({ problem, lasting }: Pick<StoreFailure, "problem" | "lasting">): Effect.Effect<void> =>
  lasting ? Effect.void : note(`Some state was not kept: ${problem}.`)
