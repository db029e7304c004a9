import stringWidth from "string-width"
import { flatten, headOf } from "../../domain/text.ts"

const GAP = "  "

/** One clean line of at most `width` columns. A Chinese character takes two. */
export const fitted = (text: string, width: number): string => {
  let line = flatten(text)
  if (stringWidth(line) <= width) return line
  line = headOf(line, width)
  while (stringWidth(line) >= width) line = headOf(line, line.length - 1)
  return `${line}…`
}

/** Columns that line up, whatever their script or colour. Those listed in `figures` are set to the right. */
export const table = (rows: ReadonlyArray<ReadonlyArray<string>>, figures: ReadonlyArray<number> = []): string => {
  const measured = rows.map((row) => row.map((cell) => ({ cell, width: stringWidth(cell) })))
  const widths = (rows[0] ?? []).map((_, column) =>
    measured.reduce((most, row) => Math.max(most, row[column]?.width ?? 0), 0),
  )
  return measured
    .map((row) =>
      row
        .map(({ cell, width }, column) => {
          const padding = " ".repeat((widths[column] ?? 0) - width)
          return figures.includes(column) ? padding + cell : cell + padding
        })
        .join(GAP)
        .trimEnd(),
    )
    .join("\n")
}
