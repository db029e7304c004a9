import type * as Effect from "effect/Effect"
import { escape } from "effect/RegExp"
import * as Schema from "effect/Schema"
import type { StoreFailure } from "../../domain/errors.ts"
import { reader } from "../../domain/input/json.ts"
import { DAY, monthOf } from "../../domain/time.ts"
import { type Activity, countLine, HARMLESS_OUTCOMES, noActivity } from "../../domain/usage/activity.ts"
import { AuditLine } from "../../domain/usage/audit.ts"
import type { AuditFilter, AuditPage } from "../../domain/usage/status.ts"
import { auditMonths, auditPath, timeOf, usingAudit, visitLines } from "./files.ts"

// A month may hold a million lines. They are filtered as bytes, and only those shown are decoded.
// JSON escapes the quotes within a value, so a query cannot imitate these.
const FAILED = /"status": ?"error"/
const FAILED_ATTEMPT = new RegExp(`"outcome": ?"(?!(?:${HARMLESS_OUTCOMES.join("|")})")`)
const SEARCHED = /"(?:tool|target|backend|errorCode|requestId)": ?"(?:[^"\\]|\\.)*?/
const COUNTED =
  /"(?:at": ?"[\d-]*|(?:tool|status|backend|outcome)": ?"[^"]*|(?:cached|unsent)": ?true|cachedFrom":[^\]]*)/g

const isWhole = (line: string): boolean => line.endsWith("}") || line.endsWith("}\r")

const readLine = reader(Schema.fromJsonString(AuditLine))
const decode = (bytes: string): AuditLine | undefined => readLine(Buffer.from(bytes, "latin1").toString().trim())

const matcherOf = ({ since, failed, failedOver, text }: AuditFilter): ((line: string) => boolean) => {
  const earliest = since === undefined ? "0" : new Date(since).toISOString()
  const needle = Buffer.from(JSON.stringify(text?.trim() ?? "").slice(1, -1)).toString("latin1")
  const holdsText = needle === "" ? undefined : new RegExp(SEARCHED.source + escape(needle), "i")
  const failures = [...(failed ? [FAILED] : []), ...(failedOver ? [FAILED_ATTEMPT] : [])]
  return (line) =>
    (failures.length === 0 || failures.some((failure) => failure.test(line))) &&
    isWhole(line) &&
    (timeOf(line) ?? "") >= earliest &&
    (holdsText?.test(line) ?? true)
}

/** One page of the lines that pass a filter. */
export const readAudit = (folder: string, filter: AuditFilter, now: number): Effect.Effect<AuditPage, StoreFailure> =>
  usingAudit(folder, "read", async (signal) => {
    const { since = Date.parse(monthOf(now)) - DAY, offset = 0, limit } = filter
    const matches = matcherOf(filter)
    const lines: Array<AuditLine> = []
    let total = 0
    for (const month of auditMonths(folder).filter((each) => each >= monthOf(since))) {
      await visitLines(auditPath(folder, month), signal, (line) => {
        if (!matches(line)) return
        if (total >= offset && lines.length < limit) {
          const decoded = decode(line)
          if (decoded === undefined) return
          lines.push(decoded)
        }
        total++
      })
    }
    return { lines, total }
  })

/** The searches, requests, failures and cache hits of a UTC month, given as `YYYY-MM`. */
export const readActivity = (folder: string, month: string): Effect.Effect<Activity, StoreFailure> =>
  usingAudit(folder, "read", async (signal) => {
    const activity = noActivity()
    if (!auditMonths(folder).includes(month)) return activity
    // Most lines are alike in all that is counted, so only one of each kind is decoded.
    const kinds = new Map<string, { readonly line: AuditLine; times: number }>()
    await visitLines(auditPath(folder, month), signal, (bytes) => {
      if (!isWhole(bytes)) return
      const kind = bytes.match(COUNTED)?.join() ?? ""
      const known = kinds.get(kind)
      if (known !== undefined) return void known.times++
      const line = decode(bytes)
      if (line?.at.startsWith(month)) kinds.set(kind, { line, times: 1 })
    })
    for (const { line, times } of kinds.values()) countLine(activity, line, times)
    return activity
  })
