import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type { InvalidSettings, StoreFailure } from "../domain/errors.ts"
import type {
  AuditFilter,
  AuditReport,
  KeyCheck,
  LiveReport,
  StatusReport,
  UsageReport,
} from "../domain/usage/status.ts"

/** The one model behind `doctor`, `usage`, `audit`, the DSH page and the OpenClaw tab. All that it gives is plain JSON. */
export class Status extends Context.Service<
  Status,
  {
    /** Makes no request. */
    readonly report: Effect.Effect<StatusReport, InvalidSettings>
    /** One real call for each vendor and key, past the cache and any cooldown. It ends the cooldowns of those that answer. */
    readonly live: Effect.Effect<LiveReport, InvalidSettings>
    /** Tries a key that is not saved yet: for free where the vendor reports usage, else with one search. */
    readonly checkKey: (backend: string, key: Redacted.Redacted) => Effect.Effect<KeyCheck, InvalidSettings>
    /** A UTC month, given as `YYYY-MM`; by default the current one. */
    readonly usage: (month?: string) => Effect.Effect<UsageReport, InvalidSettings>
    readonly audit: (filter: AuditFilter) => Effect.Effect<AuditReport, StoreFailure>
    /** Deletes the audit's lines from before a time, and gives how many there were. */
    readonly pruneAudit: (before: number) => Effect.Effect<number, StoreFailure>
  }
>()("searchlayer/Status") {}
