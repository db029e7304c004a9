/** A piece of text where a PDF draws it, as PDF.js gives it. */
export interface Piece {
  readonly str: string
  readonly transform: ReadonlyArray<number>
  readonly width: number
  readonly height: number
  readonly hasEOL: boolean
}

export interface Line {
  text: string
  readonly left: number
  right: number
  /** Its baseline, measured up the page. */
  y: number
  /** The height of its longest piece. */
  size: number
}

/** Stands for a wide gap, as between a table's cells or for the dots that lead to a page number. */
const CELL_BREAK = " | "

export const linesOf = (pieces: ReadonlyArray<Piece>): Array<Line> => {
  const lines: Array<Line> = []
  let line: Line | undefined
  let longest = 0
  for (const { str, transform, width, height, hasEOL } of pieces) {
    const [, , , , x = 0, y = 0] = transform
    if (str.trim() !== "") {
      if (line === undefined) {
        lines.push((line = { text: "", left: x, right: x, y, size: height }))
        longest = 0
      }
      const isRaised = height < 0.85 * line.size && y - line.y > 0.2 * line.size
      if (x - line.right > 2 * line.size) line.text = line.text.trimEnd() + CELL_BREAK
      else if (isRaised && /^[-−]?\d+$/.test(str)) line.text += "^"
      if (str.length > longest) [longest, line.y, line.size] = [str.length, y, height]
      line.right = x + width
    }
    if (line !== undefined) line.text += str
    if (hasEOL) line = undefined
  }
  return lines.map((each) => ({ ...each, text: each.text.trim().replace(/(?: ?\.){5,1000} ?/g, CELL_BREAK) }))
}

const commonest = <Value>(weighted: Iterable<readonly [Value, number]>): Value | undefined => {
  const totals = new Map<Value, number>()
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight)
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0]
}

/** Drops page numbers, headers and footers: a page's highest or lowest line, where most pages have the like there. */
const withoutMargins = (pages: ReadonlyArray<ReadonlyArray<Line>>): Array<Array<Line>> => {
  const shapeOf = ({ text, y }: Line): string => `${Math.round(y)} ${text.replace(/\d+/g, "0")}`
  const edges = pages.flatMap((lines) => {
    const sorted = lines.toSorted((a, b) => a.y - b.y)
    return lines.length > 3 ? [...sorted.slice(0, 1), ...sorted.slice(-1)] : []
  })
  const counts = new Map<string, number>()
  for (const shape of edges.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1)
  const margins = new Set(edges.filter((line) => (counts.get(shapeOf(line)) ?? 0) > Math.max(2, pages.length / 3)))
  return pages.map((lines) => lines.filter((line) => !margins.has(line)))
}

const CJK = /[\u3000-\u9fff\uff00-\uffef]/
const LIST_ITEM = /^(?:[•◦▪●■*–-] |\(?\d{1,2}[.)] |\[\d+\] |[一二三四五六七八九十]+、|（[一二三四五六七八九十\d]+）)/
const SENTENCE_END = /[.!?:。！？：]["”’)）]?$/

const joinLines = (lines: ReadonlyArray<Line>): string =>
  lines
    .map(({ text }, index) => {
      const next = lines[index + 1]?.text ?? ""
      // A hyphen at a line's end may be the word's own, as in "state-of-the-art".
      if (/\p{Ll}-$/u.test(text) && /^\p{Ll}/u.test(next))
        return /-\S*-$/.test(text.slice(-30)) ? text : text.slice(0, -1)
      return next === "" || (CJK.test(text.slice(-1)) && CJK.test(next.charAt(0))) ? text : `${text} `
    })
    .join("")

/** Joins lines into paragraphs, across pages too, and marks text that is larger than the body's as headings. */
export const paragraphsOf = (pages: ReadonlyArray<ReadonlyArray<Line>>): string => {
  const lines = withoutMargins(pages).flat()
  const bodySize = commonest(lines.map(({ size, text }) => [Math.round(size * 2) / 2, text.length])) ?? 0
  const steps = lines.map(({ y, size }, index) => ((lines[index - 1]?.y ?? y) - y) / size)
  const leading =
    commonest(
      steps.map((step, index) => [Math.round(step * 10) / 10, step > 0.5 ? (lines[index - 1]?.text.length ?? 0) : 0]),
    ) ?? 0

  /** Whether a line ended although the next one's first word would have fitted. */
  const endsEarly = (index: number): boolean => {
    const [before, line, next] = [lines[index - 1], lines[index], lines[index + 1]]
    if (line === undefined || next === undefined || line.text.includes(CELL_BREAK)) return true
    const inColumn = [before, next].filter((each) => each !== undefined && each.left < line.right)
    const margin = Math.max(...inColumn.map((each) => each?.right ?? 0))
    const word = CJK.test(next.text.charAt(0)) ? 2 : (/^\S*/.exec(next.text)?.[0].length ?? 0) * 0.6 + 1
    return margin - line.right > word * line.size || line.right - line.left < 10 * line.size
  }

  const paragraphs: Array<Array<Array<Line>>> = []
  lines.forEach((line, index) => {
    const previous = lines[index - 1]
    const step = steps[index] ?? 0
    const paragraph = paragraphs.at(-1)
    const isBroken = endsEarly(index - 1)
    const isNew =
      previous === undefined ||
      Math.abs(line.size - previous.size) > 0.1 * line.size ||
      step > leading * 1.25 ||
      (SENTENCE_END.test(previous.text.slice(-2)) && (isBroken || step < 0 || line.left - previous.left > line.size))
    if (isNew || paragraph === undefined) paragraphs.push([[line]])
    else if (isBroken || LIST_ITEM.test(line.text)) paragraph.push([line])
    else paragraph.at(-1)?.push(line)
  })

  return paragraphs
    .map((paragraph) => {
      const text = paragraph.map(joinLines).join("\n")
      const scale = (paragraph[0]?.[0]?.size ?? 0) / bodySize
      const isHeading = scale > 1.15 && text.length < 150 && /\p{L}{2}/u.test(text)
      return isHeading
        ? `${scale > 1.6 ? "#" : "##"} ${text.replaceAll("\n", " ")}`
        : text.replace(/^(?=#{1,6} )/gm, "\\")
    })
    .join("\n\n")
}
