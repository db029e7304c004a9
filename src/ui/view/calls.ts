// One line of the audit, and each of its attempts, in words.
import type { Attempt } from "../../domain/results/results.ts"
import { HARMLESS_OUTCOMES } from "../../domain/usage/activity.ts"
import type { AuditLine } from "../../domain/usage/audit.ts"
import type { AuditReport } from "../../domain/usage/status.ts"
import { dollars, duration, figure } from "./figures.ts"
import { isPhrase, type LabelOf, type Toned, type Translate } from "./text.ts"

/** Which calls the audit shows. `troubled` adds those that were answered after a failed attempt. */
export const SHOWN = ["all", "failed", "troubled"] as const
export type Shown = (typeof SHOWN)[number]

export const filterFor = (shown: Shown): { readonly failed: boolean; readonly failedOver: boolean } => ({
  failed: shown !== "all",
  failedOver: shown === "troubled",
})

/** An error's tag in words. */
export const errorName = (t: Translate, tag: string | undefined): string => {
  const phrase = `error.${tag}`
  return t(isPhrase(phrase) ? phrase : "error.Defect")
}

export const hasFailed = ({ outcome }: Attempt): boolean => !HARMLESS_OUTCOMES.includes(outcome)

export const outcomeOf = (t: Translate, { status, errorCode, cached, attempts }: AuditLine): Toned => {
  if (status === "error") return { tone: "bad", text: errorName(t, errorCode) }
  if (status !== "ok" || cached) return { tone: "quiet", text: t(status === "ok" ? "call.cached" : `call.${status}`) }
  return attempts.some(hasFailed) ? { tone: "warn", text: t("call.recovered") } : { tone: "good", text: t("call.ok") }
}

export const attemptOutcome = (t: Translate, attempt: Attempt): Toned => {
  const { outcome, status, unsent } = attempt
  const aside = status === undefined ? unsent && t("attempt.unsent") : `HTTP ${status}`
  const text = t(`outcome.${outcome}`)
  return {
    tone: outcome === "ok" ? "good" : hasFailed(attempt) ? "bad" : "quiet",
    text: aside ? t("withAside", { text, aside }) : text,
  }
}

/** Who was asked, how it ended and how long it took. The cause of a failure is kept in English. */
export const attemptLine = (t: Translate, attempt: Attempt, label = attempt.backend): string =>
  [t("labelled", { label, text: attemptOutcome(t, attempt).text }), attempt.detail, duration(attempt.ms)]
    .filter(Boolean)
    .join(" · ")

/** The tool, and what the call gave, took and cost. */
export const factsOf = (t: Translate, line: AuditLine, labelOf: LabelOf): Array<string> =>
  [
    line.tool,
    line.cachedFrom?.length && t("call.cachedFrom", { names: line.cachedFrom.map(labelOf).join(", ") }),
    line.resultCount > 0 && t("results", { count: line.resultCount }),
    duration(line.latencyMs),
    line.costUsd > 0 && dollars(line.costUsd),
    line.credits && t("credits", { count: line.credits }),
    line.requestId,
  ].filter((fact) => typeof fact === "string")

/** What to say beside the lines, or in their place. */
export const auditNote = (t: Translate, { total, recording }: AuditReport, isFiltered: boolean): string | undefined =>
  !recording ? t("audit.off") : total === 0 ? t(isFiltered ? "audit.noMatch" : "audit.none") : undefined

export const rangeOf = (t: Translate, { lines, total }: AuditReport, offset: number): string =>
  t("audit.range", { first: figure(offset + 1), last: figure(offset + lines.length), total: figure(total) })
