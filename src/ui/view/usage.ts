// A month's figures. The counts come from the audit, and the money from the ledger.
import type { Breakdown } from "../../domain/usage/activity.ts"
import type { UsageReport } from "../../domain/usage/status.ts"
import { dollars, figure } from "./figures.ts"
import type { Translate } from "./text.ts"

const COUNTS = ["searches", "requests", "failures", "cacheHits"] as const

/** With nothing recorded, a count is unknown rather than 0. */
const countText = ({ recording }: UsageReport, count = 0): string => (recording || count > 0 ? figure(count) : "–")

export interface Total {
  readonly label: string
  readonly value: string
  readonly aside?: string | undefined
  /** How much of its cap is spent, from 0 to 1. */
  readonly share?: number | undefined
}

export const totalsOf = (t: Translate, report: UsageReport): Array<Total> => {
  const { activity, totals, budget } = report
  const { failedSearches } = activity.total
  const spent = (label: string, usd: number, cap: number | undefined): Total => ({
    label,
    value: dollars(usd),
    aside: cap === undefined ? t("usage.noCap") : t("usage.cap", { cap: dollars(cap) }),
    share: cap === undefined ? undefined : cap > 0 ? Math.min(1, usd / cap) : 1,
  })
  return [
    ...COUNTS.map((name) => ({
      label: t(`usage.${name}`),
      value: countText(report, activity.total[name]),
      aside: name === "searches" && failedSearches > 0 ? t("usage.unanswered", { count: failedSearches }) : undefined,
    })),
    spent(t("usage.today"), totals.todayUsd, budget.dailyUsd),
    spent(t("usage.month"), totals.costUsd, budget.monthlyUsd),
  ]
}

export interface UsageRow {
  readonly backend: string
  readonly requests: number
  readonly credits: number
  /** Under `usageHeads`. */
  readonly cells: ReadonlyArray<string>
}

export const usageHeads = (t: Translate): Array<string> => [
  ...COUNTS.map((name) => t(`usage.${name}`)),
  t("usage.costUsd"),
]

/** One row for each backend that was tried or paid in the month, or on one `day`. The busiest comes first. */
export const usageRows = (report: UsageReport, day?: string): Array<UsageRow> => {
  const counted: Breakdown["backends"] =
    (day === undefined ? report.activity : report.activity.days[day])?.backends ?? {}
  const spending = report.spending.filter((each) => day === undefined || each.day === day)
  const sum = (backend: string, field: "credits" | "costUsd"): number =>
    spending.reduce((total, each) => total + (each.backend === backend ? each[field] : 0), 0)
  return [...new Set([...Object.keys(counted), ...spending.map(({ backend }) => backend)])]
    .map((backend) => ({
      backend,
      requests: counted[backend]?.requests ?? 0,
      credits: Math.round(sum(backend, "credits") * 1000) / 1000,
      cells: [...COUNTS.map((name) => countText(report, counted[backend]?.[name])), dollars(sum(backend, "costUsd"))],
    }))
    .sort((a, b) => b.requests - a.requests || a.backend.localeCompare(b.backend))
}

export const usageNote = (t: Translate, { recording }: UsageReport): string =>
  t(recording ? "usage.meaning" : "usage.notRecording")
