export type BlockKind = "prose" | "heading" | "code" | "row" | "item" | "menu"

/** One or more whole lines of a page, with the blank lines after them. */
export interface Block {
  readonly kind: BlockKind
  readonly start: number
  readonly end: number
}

const FENCE = /[ \t]*(?:(`{3,})[^`\n]*(?:\n|$)|(~{3,}))/y
const CLOSING_FENCE = /\n[ \t]*(`{3,}|~{3,})[ \t\r]*(?=\n|$)/g
const MAY_BE_MARKED = /[ \t]*(?:[-*+•#|`~]|\d+[.)、])/y
const HEADING = /#{1,6}[ \t]/y
const ROW = /[ \t]*\|/y
const TABLE_RULE = /[ \t|]*:?-+:?[ \t]*\|[-:| \t\r]*(?:\n|$)/y
const ITEM = /[ \t]*(?:[-*+•][ \t]|\d{1,3}[.)][ \t]|\d{1,3}、)/y
const INDENTED = /(?: {4}|\t)/y
const BLANK_LINES = /\s*\n|\s+$/y
const LINK = /!?\[[^[\]\n]*\]\([^()\n]*\)/g
// Bounded, since a Unicode class repeated millions of times overflows the stack.
const NOT_A_LETTER = /\P{L}{1,1000}/gu
const MENU_SEPARATOR = / [|·•»›>] |[｜›»]/
const SENTENCE_MARK = /[.!?](?:\s|$)|[。，！？]/

/** Lines this short that end no sentence are labels. Enough of them in a row are a menu. */
const LABEL_CHARS = 24
const LABELS_IN_MENU = 4

/** A line at least this long that stops mid-sentence was wrapped, as in text from a PDF. */
const WRAPPED_LINE_CHARS = 40

/** Lines too short to say anything alone are joined up to this length, which also bounds the work per character. */
const SHORT_LINES_CHARS = 24

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at
  return pattern.test(text)
}

/** The index after the line that holds `at`. */
export function lineEnd(text: string, at: number): number {
  return text.indexOf("\n", at) + 1 || text.length
}

/** Whether the line at `at` is the rule under a table's header. */
export function isTableRule(text: string, at: number): boolean {
  return matchesAt(TABLE_RULE, text, at)
}

function afterBlankLines(text: string, at: number): number {
  return text.charCodeAt(at) <= 32 && matchesAt(BLANK_LINES, text, at) ? BLANK_LINES.lastIndex : at
}

/** The end of the fenced code that opens at `start`, if any does. Without a closing fence it runs to the end. */
function fencedCodeEnd(text: string, start: number): number | undefined {
  FENCE.lastIndex = start
  const opening = FENCE.exec(text)
  if (opening === null) return undefined
  const fence = opening[1] ?? opening[2]!
  CLOSING_FENCE.lastIndex = start
  for (let closing = CLOSING_FENCE.exec(text); closing !== null; closing = CLOSING_FENCE.exec(text)) {
    if (closing[1]!.startsWith(fence)) return lineEnd(text, CLOSING_FENCE.lastIndex)
  }
  return text.length
}

function isNavigation(line: string): boolean {
  if (line.includes("](")) {
    // Twice, for an image inside a link.
    const words = line.replace(LINK, "").replace(LINK, "")
    if (words.length < line.length && words.replace(NOT_A_LETTER, "").length < 4) return true
  }
  if (!MENU_SEPARATOR.test(line) || SENTENCE_MARK.test(line)) return false
  const labels = line.split(MENU_SEPARATOR)
  return labels.length >= 3 && labels.every((label) => label.length <= LABEL_CHARS)
}

function markedKind(text: string, start: number): BlockKind | undefined {
  if (!matchesAt(MAY_BE_MARKED, text, start)) return undefined
  if (matchesAt(HEADING, text, start)) return "heading"
  if (matchesAt(ROW, text, start)) return "row"
  if (matchesAt(ITEM, text, start)) return "item"
  return matchesAt(FENCE, text, start) ? "code" : undefined
}

/** Extends a block that ends at `end` over the unmarked lines after it, for as long as `continues` holds. */
function extend(text: string, start: number, end: number, continues: (line: number, next: number) => boolean): number {
  let line = start
  let next = end
  while (next < text.length && afterBlankLines(text, next) === next) {
    if (markedKind(text, next) !== undefined || !continues(line, next)) break
    line = next
    next = lineEnd(text, next)
  }
  return next
}

function isWrapped(text: string, line: number, next: number): boolean {
  if (next - line < WRAPPED_LINE_CHARS) return false
  return /^ *[a-z(]/.test(text.slice(next, next + 8)) || /[,，、]\s*$/.test(text.slice(next - 3, next))
}

/** The end of the run of labels at `start`, and how many it holds. */
function labelRun(text: string, start: number): { end: number; count: number } {
  let end = start
  let count = 0
  while (end < text.length) {
    const next = lineEnd(text, end)
    if (next - end > LABEL_CHARS || markedKind(text, end) !== undefined) break
    if (/[\d.!?:;=(){}。，！？：]/.test(text.slice(end, next))) break
    end = afterBlankLines(text, next)
    count++
  }
  return { end, count }
}

function readBlock(
  text: string,
  start: number,
  inTable: boolean,
  underSubheading: boolean,
): { kind: BlockKind; end: number } {
  const end = lineEnd(text, start)
  const marked = markedKind(text, start)
  if (marked === "code") return { kind: marked, end: fencedCodeEnd(text, start) ?? end }
  if (marked === "heading" || marked === "row") return { kind: marked, end }
  const line = text.slice(start, end)
  if (line.includes("|") && (inTable || isTableRule(text, end))) return { kind: "row", end }
  if (isNavigation(line)) return { kind: "menu", end }
  if (marked === "item") {
    const continues = (from: number, next: number): boolean => text[next] === " " || isWrapped(text, from, next)
    return { kind: marked, end: extend(text, start, end, continues) }
  }
  if (matchesAt(INDENTED, text, start)) {
    return { kind: "code", end: extend(text, start, end, (_, next) => matchesAt(INDENTED, text, next)) }
  }
  const labels = labelRun(text, start)
  // Under a page's title labels are its menu, but under a section's heading they are what the section lists.
  if (labels.count >= LABELS_IN_MENU) return { kind: underSubheading ? "item" : "menu", end: labels.end }
  const continues = (from: number, next: number): boolean =>
    isWrapped(text, from, next) ||
    (next - start < SHORT_LINES_CHARS && lineEnd(text, next) - start <= SHORT_LINES_CHARS)
  return { kind: "prose", end: extend(text, start, end, continues) }
}

/** Reads a page as Markdown, loosely: plain text comes out as one block of prose for each paragraph. */
export function forEachBlock(text: string, visit: (block: Block) => void): void {
  let inTable = false
  let underSubheading = false
  for (let start = afterBlankLines(text, 0); start < text.length;) {
    const { kind, end: lastLineEnd } = readBlock(text, start, inTable, underSubheading)
    const end = afterBlankLines(text, lastLineEnd)
    visit({ kind, start, end })
    inTable = kind === "row" && end === lastLineEnd
    underSubheading = kind === "heading" && text.startsWith("##", start)
    start = end
  }
}
