import { spanTokens } from "../../text/tokens.ts"
import { type Block, type BlockKind, forEachBlock, isTableRule, lineEnd } from "./blocks.ts"
import { type PieceSink, splitAnywhere, splitProse } from "./sentences.ts"

/** What begins with a unit. The larger the break, the less a match on one side says about the other. */
export type Opening = "page" | "block" | "sentence" | "clause"

/** A span of a page that is kept or dropped whole. A page's units tile it, each with the white space after it. */
export interface Unit {
  readonly page: number
  readonly start: number
  readonly end: number
  readonly tokens: number
  readonly kind: BlockKind
  readonly opens: Opening
  /** The units it cannot be read without: its table's header, or the fences around its code. */
  readonly needs: ReadonlyArray<number>
}

const NOTHING: ReadonlyArray<number> = []

/** A block too large to keep whole is kept in runs of lines of about this size. */
const LINE_RUN_TOKENS = 30

const FENCE_LINE = /^\s*(?:`{3,}|~{3,})/

function splitLines(text: string, start: number, end: number, maxTokens: number, sink: PieceSink): void {
  let from = start
  let tokens = 0
  for (let line = start; line < end;) {
    const next = Math.min(lineEnd(text, line), end)
    const lineTokens = spanTokens(text, line, next)
    if (line > from && tokens + lineTokens > Math.min(maxTokens, LINE_RUN_TOKENS)) {
      sink(from, line, tokens, true)
      from = line
      tokens = 0
    }
    if (lineTokens > maxTokens) {
      splitAnywhere(text, line, next, maxTokens, sink)
      from = next
    } else tokens += lineTokens
    line = next
  }
  if (from < end) sink(from, end, tokens, true)
}

function addPage(units: Array<Unit>, text: string, page: number, maxTokens: number): void {
  let block: Block
  let needs = NOTHING
  let header = NOTHING

  const add: PieceSink = (start, end, tokens, opensSentence) => {
    const opens =
      units.at(-1)?.page !== page ? "page" : start === block.start ? "block" : opensSentence ? "sentence" : "clause"
    units.push({ page, start, end, tokens, kind: block.kind, opens, needs })
  }

  const addLargeCode = ({ start, end }: Block): void => {
    const bodyStart = lineEnd(text, start)
    const lastLine = start + text.slice(start, end).trimEnd().lastIndexOf("\n") + 1
    const fenceTokens = spanTokens(text, start, bodyStart) + spanTokens(text, lastLine, end)
    const fenced = FENCE_LINE.test(text.slice(start, bodyStart)) && FENCE_LINE.test(text.slice(lastLine, end))
    if (!fenced || lastLine <= bodyStart || fenceTokens > maxTokens / 2) {
      return splitLines(text, start, end, maxTokens, add)
    }
    const fences = [units.length]
    needs = fences
    add(start, bodyStart, spanTokens(text, start, bodyStart), true)
    splitLines(text, bodyStart, lastLine, maxTokens - fenceTokens, add)
    fences.push(units.length)
    add(lastLine, end, spanTokens(text, lastLine, end), true)
  }

  forEachBlock(text, (next) => {
    block = next
    const { kind, start, end } = next
    if (kind !== "row") header = NOTHING
    else if (isTableRule(text, end)) header = [units.length, units.length + 1]
    needs = header
    if (kind === "prose") return splitProse(text, start, end, maxTokens, add)
    const tokens = spanTokens(text, start, end)
    if (tokens <= maxTokens) return add(start, end, tokens, true)
    needs = NOTHING
    if (kind === "code") addLargeCode(next)
    else if (kind === "menu") splitLines(text, start, end, maxTokens, add)
    else splitProse(text, start, end, maxTokens, add)
  })
}

/** Whether a unit is only a fence around code or a table's header, of no use without some of what it frames. */
export function isFrame(unit: Unit, index: number): boolean {
  return unit.needs.includes(index)
}

/** Cuts pages into units, in order. Only what would not fit `maxTokens` by itself is cut inside a block's structure. */
export function splitIntoUnits(texts: ReadonlyArray<string>, maxTokens: number): Array<Unit> {
  const units: Array<Unit> = []
  texts.forEach((text, page) => addPage(units, text, page, maxTokens))
  return units
}
