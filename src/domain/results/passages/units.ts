import { type Block, lineEnd } from "../../markdown/blocks.ts"
import { type Dialect, plainOf } from "../../markdown/inline.ts"
import { isFrame, isName, type Structure } from "../../markdown/structure.ts"
import { pacer, type Steps } from "../../steps.ts"
import { tokensIn } from "../../text/tokens.ts"
import { clausesOf, codePiecesOf, sentencesOf } from "./pieces.ts"

/** A span of a page that is kept or dropped whole: a name, a sentence, a row or a piece of code. */
export interface Unit {
  readonly page: number
  readonly block: Block
  readonly start: number
  readonly end: number
  /** Its text without markup, which is what a query is matched against. */
  readonly plain: string
  readonly tokens: number
  /** The earlier unit that it is never shown without, or NONE. That one may need another. */
  readonly needs: number
  /** The heading or term that it comes under, or NONE. */
  readonly name: number
}

export const NONE = -1

/** A sentence is kept whole up to this length, and a row or a sentence with a condition up to a longer one. */
const MAX_SENTENCE_TOKENS = 90
const MAX_WHOLE_TOKENS = 250
const CLAUSE_TOKENS = 45
const MAX_SUMMARY_TOKENS = 40

/** What a unit leaves of the budget for the gap marks around it, and the least that it may have. */
const MARGIN_TOKENS = 4
const MIN_ROOM_TOKENS = 8

const CONDITION = /\b(?:if|unless|when|only|except|provided)\b|如果|假如|除非|只有|若/i
const DEPENDS_ON_PREVIOUS =
  /^(?:Otherwise|Else|Instead|If (?:so|not),|In (?:that|this|such a|which) case|否则|不然|此时|这时|在?这种情况)/
const OPENS_WITH_CONDITION = /^[\s*:>-]*(?:If|When|Unless|With|Without|如果|假如|除非|当|若)(?![a-z])/
const REFERS_BACK = /^(?:This|These|That|It|They|Then|The|这|它|那么|则)(?![a-z])/

/** The lines that open and close fenced code. They are empty for indented code. */
export function fencesOf(text: string, { start, end }: Block): { opening: string; closing: string } {
  const firstLine = text.slice(start, Math.min(lineEnd(text, start), start + 200))
  if (!/^[\s>:*+\d.-]*(?:```|~~~).*\n/.test(firstLine)) return { opening: "", closing: "" }
  const lastLine = text.slice(Math.max(text.lastIndexOf("\n", end - 2) + 1, start + firstLine.length), end)
  return { opening: firstLine, closing: /^[\s>]*(?:`{3,}|~{3,})\s*$/.test(lastLine) ? lastLine : "" }
}

/** Without the padding that lines up a table's cells or a list's items, or that parts a term's names. */
export function withoutPadding(source: string, { kind }: Block): string {
  if (kind === "row" || kind === "header") return source.replace(/ {2,}/g, " ").replace(/(?<=[|: ]---)-+(?=[|: ])/g, "")
  if (kind === "item" || kind === "menu") return source.replace(/^( *(?:[-*+]|\d+\.)) {2,}/, "$1 ")
  if (kind === "term") return source.replace(/\n[ \t\r]*\n/g, "\n")
  return kind === "caption" ? source.replace(/^#+ /, "") : source
}

/** Adds the next span of a block as a unit, unless it is longer than `limit`. */
type Add = (source: string, needs: number, limit?: number) => boolean

/** A block being cut into units. */
interface Cutting {
  readonly units: Array<Unit>
  readonly block: Block
  readonly owner: number
  /** The most that one unit can cost, and still fit the budget with those that it needs. */
  readonly room: number
  readonly add: Add
}

const dependsOn = (sentence: string, previous: string): boolean =>
  DEPENDS_ON_PREVIOUS.test(sentence) || (REFERS_BACK.test(sentence) && OPENS_WITH_CONDITION.test(previous))

function addSentences({ units, block, owner, room, add }: Cutting, source: string, dialect: Dialect): void {
  const first = units.length
  const tokensOf = (piece: string): number => tokensIn(plainOf(piece, dialect))
  // What an item or a row is about stands at its start.
  const base = (): number => (block.kind !== "prose" && units.length > first ? first : owner)
  for (const sentence of sentencesOf(source)) {
    const opening = units.length
    const needs = opening > first && dependsOn(sentence, units[opening - 1]!.plain) ? opening - 1 : base()
    if (add(sentence, needs, Math.min(room, MAX_SENTENCE_TOKENS))) continue
    if (CONDITION.test(sentence) && add(sentence, needs, MAX_WHOLE_TOKENS)) continue
    for (const clause of clausesOf(sentence, Math.min(room, CLAUSE_TOKENS), tokensOf)) {
      add(clause, units.length === opening ? needs : OPENS_WITH_CONDITION.test(sentence) ? opening : base())
    }
  }
}

/** An indented piece of code needs the piece that opens its definition. */
function* addCode({ units, block, owner, room, add }: Cutting, code: string): Steps<void> {
  const pauseIsDue = pacer()
  let definition: number | undefined
  for (const piece of codePiecesOf(code, room)) {
    const isInner =
      definition !== undefined && piece.search(/\S/) > block.indent && units[definition]!.tokens < room / 2
    const count = units.length
    add(piece, isInner ? definition! : owner)
    if (!isInner && units.length > count) definition = count
    if (pauseIsDue(piece.length + 100)) yield
  }
}

/** Where a flattened definition ends is a guess, so its first sentence always shows what the term really means. */
function needSummary(units: Array<Unit>, owners: Map<Block | undefined, number>, first: number): void {
  const { block, needs: term, tokens } = units[first]!
  if (block.kind !== "prose" || term === NONE || term !== first - 1) return
  if (units[term]!.block.kind !== "term" || tokens > MAX_SUMMARY_TOKENS) return
  owners.set(block.owner, first)
  for (let at = first + 1; at < units.length; at++)
    if (units[at]!.needs === term) units[at] = { ...units[at]!, needs: first }
}

function* addPage(
  units: Array<Unit>,
  { text, dialect, blocks }: Structure,
  page: number,
  maxTokens: number,
): Steps<void> {
  /** The unit that stands for each owner. */
  const owners = new Map<Block | undefined, number>()
  const pauseIsDue = pacer()
  const titles = blocks.filter(({ kind, level }) => kind === "heading" && level === 1)
  for (const [index, block] of blocks.entries()) {
    if (block.kind === "break") continue
    // A page's title goes without saying above its sections.
    const isUnderTitle = block.kind === "heading" && titles.length === 1 && block.owner === titles[0]
    const owner = isUnderTitle ? NONE : (owners.get(block.owner) ?? NONE)
    const name = owner === NONE || isName(units[owner]!.block) ? owner : units[owner]!.name
    let room = maxTokens - MARGIN_TOKENS
    for (let at = owner; at !== NONE; at = units[at]!.needs) room -= units[at]!.tokens + 1
    const fences = block.kind === "code" ? fencesOf(text, block) : { opening: "", closing: "" }
    let start = block.start + fences.opening.length
    const source = text.slice(start, block.end - fences.closing.length)
    const add: Add = (piece, needs, limit = Infinity) => {
      const plain = block.kind === "code" ? piece : withoutPadding(plainOf(piece, dialect), block)
      const tokens = tokensIn(plain)
      if (tokens > limit) return false
      if ((block.kind === "item" ? /[^\s*+|-]/ : /\S/).test(plain))
        units.push({ page, block, start, end: start + piece.length, plain, tokens, needs, name })
      start += piece.length
      return true
    }
    const cutting = { units, block, owner, room: Math.max(room, MIN_ROOM_TOKENS), add }
    const first = units.length
    const isProse = block.kind === "prose" || block.kind === "item"
    if (block.kind === "code") yield* addCode(cutting, source)
    else if (
      isProse ||
      !add(source, owner, isFrame(block) ? MAX_WHOLE_TOKENS : Math.min(cutting.room, MAX_WHOLE_TOKENS))
    )
      addSentences(cutting, source, dialect)

    if (units.length > first) needSummary(units, owners, first)
    // A paragraph owns a list or code through its last sentence, which leads in to it.
    if (blocks[index + 1]?.owner === block)
      owners.set(block, units.length === first ? owner : block.kind === "prose" ? units.length - 1 : first)
    if (pauseIsDue(source.length + 100)) yield
  }
}

/** Cuts pages into units, in order. Only what could not be shown within `maxTokens` is cut inside a sentence or a row. */
export function* splitIntoUnits(pages: ReadonlyArray<Structure>, maxTokens: number): Steps<Array<Unit>> {
  const units: Array<Unit> = []
  for (const [index, page] of pages.entries()) yield* addPage(units, page, index, maxTokens)
  return units
}
