import { pacer, type Steps } from "../steps.ts"
import { pageEnd } from "../text/tokens.ts"
import { anchorOf, withoutAnyLinks } from "./inline.ts"

/**
 * A "caption", such as "Note", labels only what comes straight after it. A "header" is a table's first row with the
 * rule under it. A "break" is a rule between parts of a page.
 */
export type BlockKind = "heading" | "term" | "caption" | "prose" | "item" | "header" | "row" | "code" | "menu" | "break"

/** One or more whole lines of a page, without the blank lines after them. */
export interface Block {
  kind: BlockKind
  readonly start: number
  end: number
  /** The column where its text starts, after any quote or definition marks. */
  readonly indent: number
  /** Of a heading, from 1 to 6. */
  readonly level: number
  /** It starts with `: `, as the definition of the term before it. */
  readonly defines: boolean
  anchor: string | undefined
  /** The block that it cannot be understood without, such as its heading, its term or its table's header. */
  owner: Block | undefined
}

const MARGIN = /(?:[ \t]|>(?=[ \n>])|: (?=\s*\S)){0,200}/y
const BLANK_LINES = /(?:[ \t\r>]{0,200}(?:\n|$)){1,1000}/y
const FENCE = /(?:[-*+] +|\d{1,3}\. +)?(?:(`{3,})[^`\n]*(?:\n|$)|(~{3,}))/y
const CLOSING_FENCE = /\n[ \t>]*(`{3,}|~{3,})[ \t\r]*(?=\n|$)/g
/** Javadoc, for one, puts its headings in list items. */
const HEADING = /(?:[-*+] {1,4})?#{1,6}[ \t]/y
const UNDERLINE = /(?:={3,}|-{3,})[ \t\r]*(?:\n|$)/y
const BREAK = /(?:[-*_] ?){3,200}[ \t\r]*(?:\n|$)/y
const TABLE_RULE = /[ \t>]*\|?[ \t]*:?-+:?[ \t]*\|[-:| \t\r]*(?:\n|$)/y
const ITEM = /[-*+•][ \t]|\d{1,3}[.)][ \t]|\d{1,3}、/y
const LONE_ANCHOR = /\{#([^\s{}]{1,200})\}[ \t]*(?:\n|$)/y
const MAY_BE_MARKED = /[-*+•#|`~_{\d]/y
const TRAIL_SEPARATOR = / [|·•»›>] |[｜›»]/
const SENTENCE_MARK = /[.!?](?:\s|$)|[。，！？]/

/** A line at least this long that stops mid-sentence was wrapped, as in text from a PDF. */
const WRAPPED_LINE_CHARS = 40
const LABEL_CHARS = 24

/** Longer blocks are read in parts, so that no step takes long. */
const MAX_BLOCK_CHARS = 40_000

/** No real page is denser. One that is has its lines read in runs, which bounds the memory taken. */
const FREE_BLOCKS = 20_000
const CHARS_PER_BLOCK = 50

function endOf(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : undefined
}

const startsAt = (pattern: RegExp, text: string, at: number): boolean => endOf(pattern, text, at) !== undefined

/** The index after the line that holds `at`. */
export const lineEnd = (text: string, at: number): number => text.indexOf("\n", at) + 1 || text.length

/** The end of the fenced code that opens at `at`, if any does. Without a closing fence it runs to the end. */
function fencedCodeEnd(text: string, at: number): number | undefined {
  FENCE.lastIndex = at
  const opening = FENCE.exec(text)
  if (opening === null) return undefined
  const fence = opening[1] ?? opening[2]!
  CLOSING_FENCE.lastIndex = at
  for (let closing = CLOSING_FENCE.exec(text); closing !== null; closing = CLOSING_FENCE.exec(text)) {
    if (closing[1]!.startsWith(fence)) return lineEnd(text, CLOSING_FENCE.lastIndex)
  }
  return text.length
}

function markedKind(text: string, at: number): BlockKind | undefined {
  if (!startsAt(MAY_BE_MARKED, text, at)) return undefined
  if (startsAt(HEADING, text, at)) return "heading"
  if (text[at] === "|") return "row"
  if (startsAt(BREAK, text, at) || startsAt(LONE_ANCHOR, text, at)) return "break"
  if (startsAt(FENCE, text, at)) return "code"
  return startsAt(ITEM, text, at) ? "item" : undefined
}

/** A line of links, or a trail such as "Home > Docs > API". */
function isMenu(line: string): boolean {
  if (line.includes("](")) {
    const rest = withoutAnyLinks(line)
    // Words beside a link make it text. Marks and an item's number do not.
    if (rest.length < line.length && !/[\p{L}\d][^]*[\p{L}\d]/u.test(rest.replace(/^[\d.]+/, ""))) return true
  }
  if (line.length > 400 || line[0] === "|" || !TRAIL_SEPARATOR.test(line) || SENTENCE_MARK.test(line)) return false
  const labels = line.split(TRAIL_SEPARATOR)
  return labels.length >= 3 && labels.every((label) => label.length <= LABEL_CHARS) && !/[`\d]/.test(line)
}

/** At the very top of a page, a table's row that is mostly links leads to other pages. */
const NAVIGATION_CHARS = 400

function isRowOfLinks(row: string): boolean {
  const cells = row.split("|").filter((cell) => cell.trim() !== "")
  return (
    cells.filter((cell) => cell.includes("](") && withoutAnyLinks(cell).trim() === "").length >=
    Math.max(2, 0.6 * cells.length)
  )
}

/** Whether the line at `next` goes on with the sentence that the line at `line` left open. */
function isWrapped(text: string, line: number, next: number): boolean {
  const ending = text.slice(next - 3, next)
  if (next - line < WRAPPED_LINE_CHARS || /(?: {2}|[.:!?])\n$/.test(ending)) return false
  return /^[ >]*[a-z(]/.test(text.slice(next, next + 16)) || /[,，、]\s*$/.test(ending)
}

/** Extends a block over the unmarked lines after its first, for as long as `continues` holds. */
function extend(text: string, start: number, continues: (line: number, next: number) => boolean): number {
  let line = start
  let next = lineEnd(text, start)
  while (next < text.length && next - start < MAX_BLOCK_CHARS && !startsAt(BLANK_LINES, text, next)) {
    if (!continues(line, next) || markedKind(text, endOf(MARGIN, text, next)!) !== undefined) break
    line = next
    next = lineEnd(text, next)
  }
  return next
}

type Extent = readonly [kind: BlockKind, end: number, level?: number]

function measure(text: string, start: number, at: number, previous: Block | undefined, nested: boolean): Extent {
  const marked = markedKind(text, at)
  if (marked === "code") return [marked, fencedCodeEnd(text, at)!]
  const window = text.slice(at, at + MAX_BLOCK_CHARS)
  const length = window.indexOf("\n") + 1 || window.length
  if (length === MAX_BLOCK_CHARS) return ["prose", at + pageEnd(window, 0, 2000)]
  const end = at + length
  const line = window.slice(0, length)
  if (!nested && /^(?: {4}|\t)/.test(text.slice(start, at)) && (marked === undefined || marked === "heading")) {
    return ["code", extend(text, start, (_, next) => text.charCodeAt(next) <= 32)]
  }
  if (marked === "heading") return [marked, end, /#+/.exec(line)![0].length]
  if (marked === "break") return [marked, end]
  if (line.includes("|")) {
    const ruleEnd = endOf(TABLE_RULE, text, end)
    if (ruleEnd !== undefined) return ["header", ruleEnd]
    const inTable = previous?.end === start && (previous.kind === "row" || previous.kind === "header")
    if (inTable || marked === "row") return [start < NAVIGATION_CHARS && isRowOfLinks(line) ? "menu" : "row", end]
  }
  const underlineEnd = marked === undefined ? endOf(UNDERLINE, text, end) : undefined
  if (underlineEnd !== undefined) return ["heading", underlineEnd, text[end] === "=" ? 1 : 2]
  if (isMenu(line)) return ["menu", end]
  const isIndented = (next: number): boolean => marked === "item" && text[next] === " "
  return [marked ?? "prose", extend(text, start, (from, next) => isIndented(next) || isWrapped(text, from, next))]
}

/**
 * Reads a page as Markdown, loosely: plain text comes out as one block of prose for each paragraph.
 * Terms and owners are not known yet.
 */
export function* readBlocks(text: string): Steps<Array<Block>> {
  const blocks: Array<Block> = []
  const pauseIsDue = pacer()
  // Inside a list or a definition, indented lines are not code.
  let nested = false
  let pendingAnchor: string | undefined
  for (let start = 0, end = 0; start < text.length; start = end) {
    if (pauseIsDue(20)) yield
    end = endOf(BLANK_LINES, text, start) ?? start
    if (end > start) continue
    const at = endOf(MARGIN, text, start)!
    const margin = text.slice(start, at)
    const defines = margin.includes(":")
    const isDense = blocks.length > FREE_BLOCKS + start / CHARS_PER_BLOCK
    const [kind, last, level = 0]: Extent = isDense
      ? ["prose", pageEnd(text, start, 200)]
      : measure(text, start, at, blocks.at(-1), nested || defines)
    end = last
    if (pauseIsDue(end - start)) yield
    const anchor = kind === "code" || kind === "menu" ? undefined : anchorOf(text.slice(at, end))
    if (kind === "break" && anchor !== undefined) {
      pendingAnchor = anchor
      continue
    }
    // A quote's mark does not make its text part of the list before it.
    const indent = margin.includes(">") ? margin.indexOf(">") : margin.length
    const block: Block = { kind, start, end, indent, level, defines, anchor, owner: undefined }
    // An anchor is for the text that follows, past any links such as "source" or "next".
    if (kind !== "menu") [block.anchor, pendingAnchor] = [anchor ?? pendingAnchor, undefined]
    blocks.push(block)
    nested = defines || startsAt(ITEM, text, at) || (nested && indent > 0)
  }
  return blocks
}
