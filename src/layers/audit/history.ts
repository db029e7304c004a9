import { existsSync, readdirSync, readFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import { escape } from "effect/RegExp"
import * as Schema from "effect/Schema"
import { AuditLine } from "../../domain/usage/audit.ts"
import { StoreFailure } from "../../domain/errors.ts"
import { reader } from "../../domain/input/json.ts"
import type { AuditFilter, AuditPage } from "../../domain/usage/status.ts"
import { DAY, monthOf } from "../../domain/time.ts"
import { auditPath } from "./audit.ts"
import { codeOf } from "../store/files.ts"

// A month may hold 100,000 lines. They are sifted as bytes, one to a character, and only those shown are decoded.
// JSON escapes the quotes within a value, so a query cannot imitate these.
const AT = /"at": ?"([^"]+)"/
const FAILED = /"status": ?"error"/
const CACHED = /"cached": ?true/
const SEARCHED = /"(?:tool|target|backend|errorCode|requestId)": ?"(?:[^"\\]|\\.)*?/

const readLine = reader(Schema.fromJsonString(AuditLine))

const linesOf = (folder: string, month: string): Array<string> => {
  const path = auditPath(folder, month)
  return existsSync(path) ? readFileSync(path, "latin1").split("\n") : []
}

const reading = <A>(folder: string, read: () => A): Effect.Effect<A, StoreFailure> =>
  Effect.try({
    try: read,
    catch: (error) => new StoreFailure({ problem: `the audit in ${folder} cannot be read (${codeOf(error)})` }),
  })

const monthsFrom = (folder: string, first: string): Array<string> =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => /^audit-(\d{4})(\d\d)\.jsonl$/.exec(name)?.slice(1).join("-") ?? [])
    .filter((month) => month >= first)
    .sort()
    .reverse()

export const readAudit = (
  folder: string,
  { since, failed, text, offset = 0, limit }: AuditFilter,
  now: number,
): Effect.Effect<AuditPage, StoreFailure> =>
  reading(folder, () => {
    const earliest = since === undefined ? "0" : new Date(since).toISOString()
    const needle = Buffer.from(JSON.stringify(text?.trim() ?? "").slice(1, -1)).toString("latin1")
    const holdsText = needle === "" ? undefined : new RegExp(SEARCHED.source + escape(needle), "i")
    const passes = (line: string): boolean =>
      (!failed || FAILED.test(line)) &&
      (line.endsWith("}") || line.endsWith("}\r")) &&
      (AT.exec(line)?.[1] ?? "") >= earliest &&
      (holdsText?.test(line) ?? true)

    const lines: Array<AuditLine> = []
    let total = 0
    for (const month of monthsFrom(folder, monthOf(since ?? Date.parse(monthOf(now)) - DAY))) {
      for (const line of linesOf(folder, month).reverse()) {
        if (!passes(line)) continue
        if (total >= offset && lines.length < limit) {
          const decoded = readLine(Buffer.from(line, "latin1").toString().trim())
          if (decoded === undefined) continue
          lines.push(decoded)
        }
        total++
      }
    }
    return { lines, total }
  })

export const cacheHitsByDay = (folder: string, month: string): Effect.Effect<Record<string, number>, StoreFailure> =>
  reading(folder, () => {
    const hits: Record<string, number> = {}
    for (const line of linesOf(folder, month)) {
      const day = CACHED.test(line) ? AT.exec(line)?.[1]?.slice(0, 10) : undefined
      if (day?.startsWith(month)) hits[day] = (hits[day] ?? 0) + 1
    }
    return hits
  })
