import { type Element, find, tagSet } from "./tree.ts"

const SECTIONS = tagSet("thead tbody tfoot")
const NEVER_IN_DATA = tagSet("table pre h1 h2 h3 form article")
const SPANNED_COLUMNS = 30

const childElements = (element: Element): Array<Element> =>
  element.children.filter((child) => typeof child !== "string")

/** A table's rows of cells, or nothing if it only lays out the page. */
export const dataRows = (table: Element): Array<Array<Element>> | undefined => {
  if (table.attributes["role"] === "presentation" || find(table, ({ tag }) => NEVER_IN_DATA.has(tag))) return undefined
  const rows = childElements(table)
    .flatMap((child) => (SECTIONS.has(child.tag) ? childElements(child) : child))
    .filter(({ tag }) => tag === "tr")
    .map((row) => childElements(row).filter(({ tag }) => tag === "td" || tag === "th"))
  const cells = rows.flat()
  const caption = childElements(table).find(({ tag }) => tag === "caption")
  // Broken markup leaves text outside the cells.
  if (cells.reduce((sum, { length }) => sum + length, caption?.length ?? 0) < table.length) return undefined
  const hasHeader = rows[0]?.every(({ tag }) => tag === "th") === true
  const fullRows = rows.filter((row) => row.filter(({ length }) => length > 0).length > 1)
  if (hasHeader) return rows.length > 1 && fullRows.length > 0 ? rows : undefined
  // A cell that is long, or is most of its table, holds the page's text.
  const longest = Math.min(600, Math.max(300, table.length / 2))
  return fullRows.length > 1 && cells.every(({ length }) => length < longest) ? rows : undefined
}

const span = (cell: Element, name: "colspan" | "rowspan"): number => Number.parseInt(cell.attributes[name] ?? "") || 1

/** A Markdown table. A cell that spans rows is repeated, so that each row can be read alone. */
export const writeTable = (rows: ReadonlyArray<ReadonlyArray<Element>>, write: (cell: Element) => string): string => {
  const above: Array<{ readonly text: string; readonly lastRow: number }> = []
  // What is repeated stays in proportion to what the page wrote.
  let credit = 0
  const grid = rows.map((cells, row) => {
    const line: Array<string> = []
    const fillFromAbove = (): void => {
      for (let cell = above[line.length]; cell && cell.lastRow >= row; cell = above[line.length]) {
        line.push(cell.text.length <= credit ? cell.text : "")
        credit -= line.at(-1)?.length ?? 0
      }
    }
    for (const cell of cells) {
      fillFromAbove()
      const text = write(cell).replaceAll("|", "\\|")
      credit += 4 * text.length
      const lastRow = row + span(cell, "rowspan") - 1
      const end = Math.min(line.length + span(cell, "colspan"), SPANNED_COLUMNS)
      const start = line.length
      line.push(text)
      while (line.length < end) line.push("")
      for (let column = start; column < end; column++) {
        above[column] = { text: column === start ? text : "", lastRow }
      }
    }
    fillFromAbove()
    return line
  })
  const [header = [], ...body] = grid.filter((line) => line.some((text) => text !== ""))
  const width = body.reduce((widest, line) => Math.max(widest, line.length), header.length)
  const columns = Array.from({ length: width }, (_, column) => header[column] ?? "")
  return [columns, columns.map(() => "---"), ...body].map((line) => `| ${line.join(" | ")} |`).join("\n")
}
