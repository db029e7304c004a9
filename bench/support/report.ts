// The one table printer, and the ways in which figures are written.
export type Row = readonly string[]

/** What is aimed at, what was measured, and whether that meets it. */
export type Target = readonly [target: string, measured: string, met: boolean]

export interface Report {
  readonly markdown: boolean
  heading(title: string): void
  note(text: string): void
  table(head: Row, rows: readonly Row[]): void
  targets(targets: readonly Target[]): void
}

export type Section = (report: Report, dataFolder: string | undefined) => Promise<void>

export const whole = (value: number): string => Math.round(value).toLocaleString("en-US")
export const ms = (value: number): string => `${value < 10 ? value.toFixed(2) : whole(value)} ms`
export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`

/** The target that our figure is at most that share of the peer's. */
export const atMost = (target: string, share: number, ours: number, theirs: number): Target => [
  target,
  `${(ours / theirs).toFixed(ours < theirs / 10 ? 3 : 2)}×`,
  ours <= share * theirs,
]

function aligned(rows: readonly Row[]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  return rows.map((row) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column)))).join("  "),
  )
}

export function createReport(markdown: boolean): Report {
  const note = (text: string): void => console.log(`${text}\n`)
  function table(head: Row, rows: readonly Row[]): void {
    const rule = head.map((_, column) => (column === 0 ? "---" : "--:"))
    const lines = markdown ? [head, rule, ...rows].map((row) => `| ${row.join(" | ")} |`) : aligned([head, ...rows])
    note(lines.join("\n"))
  }
  return {
    markdown,
    note,
    table,
    heading: (title) => note(markdown ? `### ${title}` : `${title}\n${"=".repeat(title.length)}`),
    targets: (targets) =>
      table(
        ["Target", "Measured", "Result"],
        targets.map(([target, measured, met]) => [target, measured, met ? "met" : "MISSED"]),
      ),
  }
}
