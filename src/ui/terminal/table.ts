import stringWidth from "string-width"
import { flatten, headOf } from "../../domain/text/clean.ts"
import type { Tone, Toned } from "../view/text.ts"
import type { Paint, Style } from "./terminal.ts"

const GAP = "  "

/** One clean line of at most `width` columns. A Chinese character takes two. */
export const fitted = (text: string, width: number): string => {
  let line = flatten(text)
  if (stringWidth(line) <= width) return line
  line = headOf(line, width)
  while (stringWidth(line) >= width) line = headOf(line, line.length - 1)
  return `${line}…`
}

type Rows = ReadonlyArray<ReadonlyArray<string>>

export const widthsOf = (rows: Rows): Array<number> =>
  (rows[0] ?? []).map((_, column) => rows.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 0))

/** Columns that line up, whatever their script or colour. Those listed in `figures` are set to the right. */
export const table = (rows: Rows, figures: ReadonlyArray<number> = []): string => {
  const widths = widthsOf(rows)
  const padded = (cell: string, column: number): string => {
    const padding = " ".repeat((widths[column] ?? 0) - stringWidth(cell))
    return figures.includes(column) ? padding + cell : cell + padding
  }
  return rows.map((row) => row.map(padded).join(GAP).trimEnd()).join("\n")
}

export const heads = (paint: Paint, names: ReadonlyArray<string>): Array<string> =>
  names.map((name) => paint("dim", name))

const STYLES: Readonly<Record<Tone, Style>> = { good: "green", warn: "yellow", bad: "red", quiet: "dim" }

export const painted = (paint: Paint, { tone, text }: Toned): string => paint(STYLES[tone], text)
