import { pacer, type Steps } from "../steps.ts"
import { tokensIn } from "../text/tokens.ts"
import { type Block, readBlocks } from "./blocks.ts"
import { type Dialect, dialectOf, fragmentOf, isOnPage, linksIn, plainOf } from "./inline.ts"

/** A page as a tree: its blocks in order, each with its owner. */
export interface Structure {
  readonly text: string
  readonly dialect: Dialect
  readonly blocks: ReadonlyArray<Block>
}

/** Longer lines are text, unless their markup says that they name something. */
const MAX_TERM_TOKENS = 24
const MAX_MARKED_TERM_TOKENS = 160
const MAX_TERM_SOURCE_CHARS = 2000

/** Several names may share a definition. More lines than this in a row are a list. */
const MAX_NAMES = 8
const MAX_PLAIN_NAMES = 3

const ALL_MARKED = /^(?:(`+)[^]*\1|\*\*[^]*\*\*)$/
const READS_AS_TEXT = /[.!?:;,。！？：；，、]["”’)）]?$|[a-z)]{2}[.!?] +[A-Z]|[。！？，]|^[*\w .]+:\** |^[*\p{L}]+：/u
const LOOKS_LIKE_CODE = /[-_=(<[{%$@/`\\]|\w\.\w/
const SPELT_AS_CODE = /^[-%]\S|^[\w.`*]+(?: [\w.]+)? ?\([^]*\)`?$|^[!-~]*[_=<[{$@/.:][!-~]+$/
const LINKED_OPTION = /^\[[*_`\\]{0,4}-/
const ADMONITION = /^(?:note|tip|warning|caution|important|注意|提示|警告)$/i
/** Labels of a part of a definition, and list marks on lines of their own. They do not end the definition. */
const ASIDE =
  /^\W*(?:\d{1,2}\.|•|[A-Z][a-z]+(?: [A-Za-z]+)?:|notes?|tip|hint|warning|caution|important|see also|examples?|parameters|returns?|raises|return type|注意?|提示|警告|小心|重要|参见|示例|参数|返回值?)\W*$/i

/** Whether a text ends in a colon, and so introduces what follows. */
export const leadsIn = (text: string): boolean => /[:：][*_\s]*$/.test(text.slice(-8))

/** A block's text on one line, without its marks. */
export const labelOf = ({ text, dialect }: Structure, { start, end }: Block): string =>
  plainOf(text.slice(start, Math.min(end, start + MAX_TERM_SOURCE_CHARS)), dialect)
    .replace(/^[\s>:]*(?:(?:[-*+] +)?#+ )?|\n[=-]{3,}\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim()

type Likeness = "surely" | "perhaps" | undefined

/**
 * Whether a line could be the term of a definition list that a converter flattened into paragraphs: surely, since it
 * is marked up or spelt as code, or perhaps, since it is short and is no sentence.
 */
function termLikeness(page: Structure, block: Block): Likeness {
  const { text } = page
  if (block.end - block.start > MAX_TERM_SOURCE_CHARS || text[block.start + block.indent] === ">") return undefined
  // Most paragraphs end a sentence, and need no closer look.
  if (/[\w)]{2}\.\s*$|。\s*$/.test(text.slice(Math.max(block.start, block.end - 6), block.end))) return undefined
  const label = labelOf(page, block)
  const tokens = tokensIn(label)
  if (label === "" || label === "…" || tokens > MAX_MARKED_TERM_TOKENS) return undefined
  if (block.anchor !== undefined || ALL_MARKED.test(label)) return ASIDE.test(label) ? "perhaps" : "surely"
  if (READS_AS_TEXT.test(label) && /[\s\u3000-\uffff]/.test(label)) return undefined
  if (SPELT_AS_CODE.test(label)) return "surely"
  return tokens <= MAX_TERM_TOKENS ? "perhaps" : undefined
}

export const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "")

/**
 * On some pages each term links to itself, so that it looks like a menu of one link. Such a link is spelt as code or
 * as its own fragment, and text follows it, perhaps after other names for the same option.
 */
function isLinkedTerm(page: Structure, index: number): boolean {
  const { text, blocks, dialect } = page
  const source = ({ start, end }: Block): string => text.slice(start, end).trim()
  const isOption = (block: Block | undefined): boolean => block?.kind === "menu" && LINKED_OPTION.test(source(block))
  let [first, last] = [index, index]
  if (isOption(blocks[index])) {
    while (index - first < MAX_NAMES && isOption(blocks[first - 1])) first--
    while (last - index < MAX_NAMES && isOption(blocks[last + 1])) last++
  }
  if (blocks[first - 1]?.kind === "menu" || blocks[last + 1]?.kind !== "prose") return false
  const line = source(blocks[index]!)
  const link = line[0] === "[" && line.includes("#") ? linksIn(line)[0] : undefined
  const fragment = link && fragmentOf(link.target)
  if (link === undefined || fragment === undefined) return false
  if (link.text[0] === "`") return true
  const name = lettersOf(fragment.replace(/[~-]\d+$/, ""))
  return isOnPage(link.target, dialect) && (isOption(blocks[index]) || lettersOf(link.text).startsWith(name))
}

/** Finds the terms. The names that share a definition become one block. */
function* withTerms(page: Structure): Steps<Array<Block>> {
  const { text, blocks } = page
  const found: Array<Block> = []
  const pauseIsDue = pacer()
  let run: Array<Block> = []
  let endsInSureTerm = false
  const endRun = (next: Block | undefined): void => {
    const plain = run.filter(({ start, end }) => !LOOKS_LIKE_CODE.test(text.slice(start, end)))
    const hasText = next !== undefined && next.kind !== "heading" && next.kind !== "break"
    if (hasText && run.length <= MAX_NAMES && (next.defines || plain.length <= MAX_PLAIN_NAMES)) {
      for (const block of run) {
        const previous = block === run[0] ? undefined : found.at(-1)!
        const sharesText = previous?.indent === block.indent && (next.defines || !plain.includes(block))
        block.kind = "term"
        if (!sharesText || ASIDE.test(labelOf(page, previous))) found.push(block)
        else previous.end = block.end
      }
    } else {
      // Under a page's title bare labels are its menu, but under a section's heading they are what the section lists.
      const isMenu = plain.length > MAX_PLAIN_NAMES && !((found.at(-1)?.level ?? 0) > 1)
      for (const block of run) {
        if (isMenu && /^\D{1,24}$/.test(text.slice(block.start, block.end))) block.kind = "menu"
        found.push(block)
      }
      // A list of values that ends one definition runs straight on into the next term.
      if (next?.kind === "prose" && endsInSureTerm) run.at(-1)!.kind = "term"
    }
    run = []
  }
  for (const [index, block] of blocks.entries()) {
    if (pauseIsDue(200)) yield
    const after = blocks[index + 1]
    const isDefined = after?.defines === true && after.indent > block.indent && !block.defines
    let likeness: Likeness
    if (block.kind === "prose") likeness = isDefined ? "surely" : termLikeness(page, block)
    else if (block.kind === "menu" && (isDefined || isLinkedTerm(page, index))) likeness = "surely"
    // A few plain words after a sure term are its definition.
    const isText = block.defines || (likeness === "perhaps" && endsInSureTerm && !ASIDE.test(labelOf(page, block)))
    // Some converters make a heading of a note's label, though the section goes on after the note.
    if (block.kind === "heading" && ADMONITION.test(labelOf(page, block))) block.kind = "caption"
    if (run.length > 1000 || (block.defines && run.length > 0)) endRun(block)
    if (likeness !== undefined && (!isText || isDefined)) run.push(block)
    else {
      if (run.length > 0) endRun(block)
      found.push(block)
    }
    endsInSureTerm = likeness === "surely" && run.length > 0
  }
  endRun(undefined)
  return found
}

/** An owner whose text may not have ended yet. */
interface Scope {
  readonly block: Block
  /**
   * "section": up to the next heading of its level. "indented": the blocks indented under it. "flat": up to the next
   * term, since a flattened definition has no end mark. "next": only the block, list or table after it.
   */
  readonly reach: "section" | "indented" | "flat" | "next"
  /** Terms of one list look alike. */
  readonly shape?: string
  first?: Block
}

const isListed = ({ kind }: Block): boolean => kind === "item" || kind === "menu"

function holds(scope: Scope, block: Block): boolean {
  const { block: owner, reach, first } = scope
  if (block.kind === "heading") return reach === "section" && owner.level < block.level
  if (reach === "section") return true
  if (reach === "indented") return block.indent > owner.indent
  if (block.kind === "break" || block.indent < owner.indent) return false
  if (owner.kind === "header") return block.kind === "row"
  if (reach === "flat" || first === undefined || block.indent > first.indent) return true
  return first.kind === "header" ? block.kind === "row" : first.kind === "item" && isListed(block)
}

/** A term with an anchor, or after a rule, is a main entry, and may have a list of lesser terms in it. */
function shapeOf(label: string, { anchor }: Block, before: Block | undefined): string {
  if (anchor !== undefined || before?.kind === "break") return "main"
  const name = label.replace(/^[`*]+/, "")
  return /^[-%]/.exec(name)?.[0] ?? (/^[\w-]+\.\S/.test(name) ? "dotted" : /^\S+ /.test(name) ? "words" : "word")
}

function scopeOf(page: Structure, block: Block, before: Block | undefined, next: Block | undefined): Scope | undefined {
  if (next === undefined) return undefined
  if (block.kind === "heading") return { block, reach: "section" }
  if (block.kind === "header" || block.kind === "caption") return { block, reach: "next" }
  if (next.indent > block.indent && block.kind !== "code") {
    if (block.kind === "item" || block.kind === "term" || next.defines) return { block, reach: "indented" }
  }
  if (block.kind === "prose") {
    const isIntroduced = next.kind === "code" || next.kind === "item" || next.kind === "header"
    return isIntroduced && leadsIn(page.text.slice(block.start, block.end)) ? { block, reach: "next" } : undefined
  }
  if (block.kind !== "term") return undefined
  const label = labelOf(page, block)
  const isCaption = next.kind === "header" ? !/\w\(/.test(label) : next.kind === "code" && !LOOKS_LIKE_CODE.test(label)
  if (block.anchor === undefined && (isCaption || ASIDE.test(label))) return { block, reach: "next" }
  return { block, reach: "flat", shape: shapeOf(label, block, before) }
}

/** Where only its anchor says that `ok` is `Response.ok`, it needs its class above it. */
const isMemberOf = (page: Structure, member: Block, { anchor }: Block): boolean =>
  anchor !== undefined &&
  member.anchor?.startsWith(`${anchor}.`) === true &&
  !/^[^(]*\w\.\w/.test(labelOf(page, member))

/** A flattened term ends the one before it, unless it is of a list within that one. */
function endSiblings(page: Structure, open: Array<Scope>, term: Scope, isIntroduced: boolean): void {
  const isFlat = ({ block, reach }: Scope): boolean =>
    reach !== "section" && block.indent === term.block.indent && !isMemberOf(page, term.block, block)
  const first = open.findIndex(isFlat)
  if (first === -1) return
  const sibling = open.findIndex((scope) => isFlat(scope) && scope.shape === term.shape)
  if (sibling !== -1) open.length = sibling
  else if (term.shape === "main") open.length = first
  else if (!isIntroduced) open.length = open[first]!.shape === "main" ? first + 1 : first
}

/** Real pages nest far less. */
const MAX_DEPTH = 16

function* findOwners(page: Structure): Steps<void> {
  const { text, blocks } = page
  const open: Array<Scope> = []
  const pauseIsDue = pacer()
  for (const [index, block] of blocks.entries()) {
    if (pauseIsDue(200)) yield
    const ended = open.findIndex((scope) => !holds(scope, block))
    if (ended !== -1) open.length = ended
    const before = blocks[index - 1]
    const scope = scopeOf(page, block, before, blocks[index + 1])
    if (scope?.reach === "flat" && before !== undefined) {
      endSiblings(page, open, scope, before.kind === "term" || leadsIn(text.slice(before.start, before.end)))
    }
    if (block.kind === "term" && scope?.reach === "next") block.kind = "caption"
    const parent = open.at(-1)
    block.owner = parent?.block
    if (parent !== undefined) parent.first ??= block
    if (scope !== undefined && open.length < MAX_DEPTH) open.push(scope)
  }
}

/** Finds a page's sections, terms and definitions, lists, tables and code, even where a converter flattened them. */
export function* readStructure(text: string, url?: string): Steps<Structure> {
  const dialect = dialectOf(text, url)
  const blocks = yield* withTerms({ text, dialect, blocks: yield* readBlocks(text) })
  const page = { text, dialect, blocks }
  yield* findOwners(page)
  return page
}

/** Headings and terms name the text that they own. */
export const isName = ({ kind }: Block): boolean => kind === "heading" || kind === "term"

/** Names, captions and a table's header are shown only for the sake of the text that they own. */
export const isFrame = (block: Block): boolean => isName(block) || block.kind === "caption" || block.kind === "header"

/** What a page says, apart from its frames and menus. */
export const isContent = (block: Block): boolean => block.kind !== "menu" && block.kind !== "break" && !isFrame(block)
