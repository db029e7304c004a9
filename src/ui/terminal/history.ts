import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { AuditLine } from "../../domain/usage/audit.ts"
import { parseDay, toIsoDate } from "../../domain/text/dates.ts"
import type { UsageReport } from "../../domain/usage/status.ts"
import { DAY, HOUR, MINUTE, SECOND } from "../../domain/time.ts"
import { Status } from "../../services/Status.ts"
import { type Command, mistake, numberFlag, switchFlag, textFlag } from "./command.ts"
import { fitted, table, widthsOf } from "./table.ts"
import { dollars, duration } from "../view/figures.ts"
import { type Paint, paintFor } from "./terminal.ts"

const BAR_COLUMNS = 24
const TARGET_COLUMNS = 60

const usageText = (paint: Paint, { month, spending, totals, budget }: UsageReport): string => {
  const caps = [
    budget.dailyUsd !== undefined && `today ${dollars(totals.todayUsd)} of ${dollars(budget.dailyUsd)}`,
    budget.monthlyUsd !== undefined && `this month ${dollars(totals.costUsd)} of ${dollars(budget.monthlyUsd)}`,
  ].filter(Boolean)
  const summary = [
    `${paint("bold", `${month} (UTC)`)}: ${totals.calls} calls, ${totals.cacheHits} cache hits, ${dollars(totals.costUsd)}`,
    `Caps: ${caps.join("; ") || "none"}`,
  ].join("\n")
  if (spending.length === 0) return summary

  const most = Math.max(...spending.map(({ calls }) => calls))
  const rows = spending.map(({ day, backend, calls, credits, costUsd }, index) => [
    day === spending[index - 1]?.day ? "" : day,
    backend,
    credits > 0 ? `${credits}` : "-",
    dollars(costUsd),
    `${calls}`,
    paint("cyan", "█".repeat(Math.ceil((calls / most) * BAR_COLUMNS))),
  ])
  const head = ["Day", "Backend", "Credits", "Cost", "Calls", ""].map((name) => paint("dim", name))
  return `${summary}\n\n${table([head, ...rows], [2, 3, 4])}`
}

export const usage: Command = Effect.fnUntraced(function* (invocation, { terminal }) {
  const typed = textFlag(invocation, "month")
  const month = typed && parseDay(typed)?.day.slice(0, 7)
  if (typed !== undefined && !month) return yield* mistake("--month takes a month such as 2027-01.")
  const report = yield* (yield* Status).usage(month)
  const paint = paintFor(terminal)
  return {
    json: report,
    text: () => usageText(paint, report),
    aside: (paint) => report.problems.map((problem) => `${paint("yellow", "Note:")} ${problem}`),
  }
})

const SPANS: Readonly<Record<string, number>> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY }

const timeOf = (when: string, now: number): number => {
  const [, count, unit = ""] = /^(\d{1,5}) ?(?:([shdw])[a-z]*|(m)(?:in[a-z]*)?)$/i.exec(when)?.filter(Boolean) ?? []
  const span = SPANS[unit.toLowerCase()]
  return span === undefined
    ? Date.parse(toIsoDate(when, now) ?? parseDay(when)?.day ?? "")
    : Math.max(0, now - Number(count) * span)
}

const outcomeText = (paint: Paint, { status, errorCode, cached }: AuditLine): string =>
  status === "ok"
    ? paint("green", cached ? "cached" : "ok")
    : paint(status === "error" ? "red" : "yellow", fitted(errorCode ?? status, 20))

/** On a narrow screen the target gives way first, and then the last columns. */
const narrowed = (rows: ReadonlyArray<ReadonlyArray<string>>, width = Infinity): string => {
  const widths = widthsOf(rows)
  const others = (count: number): number =>
    widths.slice(0, count).reduce((sum, each, column) => sum + 2 + (column === 2 ? 0 : each), -2)
  const count = [8, 7, 6, 5].find((each) => others(each) + Math.min(widths[2] ?? 0, 20) <= width) ?? 4
  const targetWidth = Math.max(8, width - others(count))
  const cut = rows.map((row, index) =>
    row.slice(0, count).map((cell, column) => (column === 2 && index > 0 ? fitted(cell, targetWidth) : cell)),
  )
  return table(cut, [4, 5, 6])
}

export const audit: Command = Effect.fnUntraced(function* (invocation, { terminal }) {
  const when = textFlag(invocation, "since")
  const since = when === undefined ? undefined : timeOf(when, yield* Clock.currentTimeMillis)
  if (Number.isNaN(since))
    return yield* mistake("--since takes a span such as 30m, 12h or 7d, a day such as 2027-01-02, or an ISO 8601 time.")
  const limit = (yield* numberFlag(invocation, "limit", 1, 1_000_000)) ?? 20
  const page = yield* (yield* Status).audit({ since, failed: switchFlag(invocation, "failed"), limit })

  const paint = paintFor(terminal)
  const row = (line: AuditLine): Array<string> => [
    fitted(line.at.slice(0, 19).replace("T", " "), 19),
    fitted(line.tool, 20),
    fitted(line.target || (line.requestId ?? ""), TARGET_COLUMNS),
    outcomeText(paint, line),
    `${line.resultCount}`,
    duration(line.latencyMs),
    dollars(line.costUsd),
    fitted(
      line.tool === "tavily_research" && line.requestId
        ? line.requestId
        : [...new Set(line.attempts.map(({ backend }) => backend))].join(", "),
      40,
    ),
  ]
  const head = ["Time (UTC)", "Tool", "Target", "Outcome", "Results", "Took", "Cost", "Asked"].map((name) =>
    paint("dim", name),
  )
  return {
    json: page,
    text: () =>
      page.lines.length === 0 ? "No calls." : narrowed([head, ...page.lines.map(row)], terminal.stream.columns),
    aside: (paint) =>
      page.total > page.lines.length
        ? [paint("dim", `The newest ${page.lines.length} of ${page.total}. --limit shows more.`)]
        : [],
  }
})
