import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { AuditLine } from "../../domain/usage/audit.ts"
import { parseDay, toIsoDate } from "../../domain/text/dates.ts"
import type { UsageReport } from "../../domain/usage/status.ts"
import { DAY, HOUR, MINUTE, SECOND } from "../../domain/time.ts"
import { Status } from "../../services/Status.ts"
import { attemptLine, auditNote, hasFailed, outcomeOf } from "../view/calls.ts"
import { dollars, duration } from "../view/figures.ts"
import { translator } from "../view/text.ts"
import { totalsOf, usageHeads, usageNote, usageRows } from "../view/usage.ts"
import { type Command, mistake, numberFlag, switchFlag, textFlag } from "./command.ts"
import { fitted, heads, painted, table, widthsOf } from "./table.ts"
import { type Paint, paintFor } from "./terminal.ts"

const t = translator("en")

const BAR_COLUMNS = 12
const TARGET_COLUMNS = 60

const usageText = (paint: Paint, report: UsageReport): string => {
  const totals = totalsOf(t, report).map(({ label, value, aside = "" }) => [label, value, paint("dim", aside)])
  const summary = `${paint("bold", `${report.month} (UTC)`)}\n${table(totals, [1])}`
  const days = new Set([...Object.keys(report.activity.days), ...report.spending.map(({ day }) => day)])
  const figures = [...days]
    .sort()
    .flatMap((day) => usageRows(report, day).map((row, index) => ({ ...row, day: index === 0 ? day : "" })))
  if (figures.length === 0) return summary

  const most = Math.max(1, ...figures.map(({ requests }) => requests))
  const rows = figures.map(({ day, backend, cells, credits, requests }) => [
    day,
    fitted(backend, 20),
    ...cells,
    credits > 0 ? `${credits}` : "-",
    paint("cyan", "█".repeat(Math.ceil((requests / most) * BAR_COLUMNS))),
  ])
  const head = heads(paint, ["Day", t("usage.backend"), ...usageHeads(t), "Credits", ""])
  return `${summary}\n\n${table([head, ...rows], [2, 3, 4, 5, 6, 7])}`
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
    aside: (paint) => [
      paint("dim", usageNote(t, report)),
      ...report.problems.map((problem) => `${paint("yellow", "Note:")} ${problem}`),
    ],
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
  const [failed, failedOver] = [switchFlag(invocation, "failed"), switchFlag(invocation, "failed-over")]
  const page = yield* (yield* Status).audit({ since, failed, failedOver, limit })

  const paint = paintFor(terminal)
  const row = (line: AuditLine): Array<string> => [
    fitted(line.at.slice(0, 19).replace("T", " "), 19),
    fitted(line.tool, 20),
    fitted(line.target || (line.requestId ?? ""), TARGET_COLUMNS),
    painted(paint, outcomeOf(t, line)),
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
  // A lone attempt that went well is told by its row.
  const attemptLines = ({ attempts }: AuditLine): Array<string> =>
    (attempts.length > 1 || attempts.some(hasFailed) ? attempts : []).map((attempt) =>
      paint("dim", `  ${fitted(attemptLine(t, attempt), (terminal.stream.columns ?? Infinity) - 2)}`),
    )
  const text = (): string => {
    const head = heads(paint, ["Time (UTC)", "Tool", "Target", "Outcome", "Results", "Took", "Cost", "Asked"])
    const [top, ...rows] = narrowed([head, ...page.lines.map(row)], terminal.stream.columns).split("\n")
    return [top, ...page.lines.flatMap((line, index) => [rows[index], ...attemptLines(line)])].join("\n")
  }
  const note = auditNote(t, page, Boolean(when || failed || failedOver))
  const more = `The newest ${page.lines.length} of ${page.total}. --limit shows more.`
  return {
    json: page,
    text: () => [page.lines.length > 0 && text(), note].filter(Boolean).join("\n\n"),
    aside: (paint) => (page.total > page.lines.length ? [paint("dim", more)] : []),
  }
})
