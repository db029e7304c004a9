import type { Block } from "../markdown/blocks.ts"
import { shareBudget, sourceOf } from "../results/cut.ts"
import type { MatchQuality } from "../results/passages/quality.ts"
import { selectPassages, type Source } from "../results/passages/select.ts"
import { type Excerpt, GAP } from "../results/passages/write.ts"
import type { Hit, Page } from "../results/results.ts"
import type { Steps } from "../steps.ts"
import { quote } from "../text/mask.ts"
import { estimateTokens } from "../text/tokens.ts"
import { outlineOf, outlineTokens } from "./outline.ts"
import { findFragment, sectionEnd, sectionsOf } from "./sections.ts"
import { contentStart, stretchOf } from "./stretch.ts"

/** A page that was read, with the fragment of the URL that asked for it. */
export type ReadPage = Hit & { readonly fragment?: string | undefined }

/** Which part of the pages to give. */
export interface PartWanted {
  readonly maxTokens: number
  /** Give the passages that answer this. */
  readonly query?: string | undefined
  /** Give the text in order from here. Above 0 it sets `query` aside. */
  readonly offset?: number | undefined
  /** Give no outlines, and the whole budget to text however little matches. */
  readonly textOnly?: boolean
}

/** Pages cut to a budget, and what the caller should know about the cut. */
export interface CutPages {
  readonly pages: Array<Page>
  readonly notes: Array<string>
}

/** Text this short is given whole, whatever the query. */
const SHORT_TOKENS = 350

/** When a query matches little, what is spent on its best passages, and on saying what the page does hold. */
const WEAK_TOKENS = { passages: 260, outline: 100 }

/** A read's budget is sized for text in order. Its passages must be worth what a search's are, on half as much. */
const USUAL_SHARE = 0.5

/** An outline may cost this share of the text that it outlines, within these bounds. The last is a share of the budget. */
const OUTLINE = { share: 0.04, minTokens: 200, maxShare: 0.45 }

/** Nobody reads in order a page of more budgets than this, so its start and outline take only a share of one. */
const BUDGETS_IN_VAST_PAGE = 10
const VAST_SHARE = 0.6

const CHARACTERS_PER_TOKEN = 4

/** A page's structure, and the part of it that its fragment names. */
interface Opened {
  readonly hit: Hit
  readonly source: Source
  readonly section: Block | undefined
  readonly from: number
  readonly to: number
}

function* open({ fragment, ...hit }: ReadPage, offset: number, notes: Array<string>): Steps<Opened> {
  const source = yield* sourceOf(hit)
  const whole = { hit, source, section: undefined, from: 0, to: source.text.length }
  if (!fragment || fragment === "top") return whole
  const found = yield* findFragment(source, yield* sectionsOf(source), fragment)
  if (found === undefined) {
    if (offset === 0) notes.push(`The page has no section ${quote(`#${fragment}`)}, so all of it was used.`)
    return whole
  }
  const section = found.block
  if (found.isGuess) notes.push(`No section is named exactly ${quote(`#${fragment}`)}; the nearest name was taken.`)
  const to = sectionEnd(source, section)
  return offset > 0 && (offset < section.start || offset >= to)
    ? whole
    : { hit, source, section, from: section.start, to }
}

function* outlineWithin({ source, from, to }: Opened, maxTokens: number): Steps<Pick<Page, "outline">> {
  const { all } = yield* sectionsOf(source)
  const outline = outlineOf(all, from || contentStart(source), to, maxTokens)
  return outline.length > 0 ? { outline } : {}
}

/** The text in order. Unless an offset says otherwise, a long page starts at its content, and comes with its outline. */
function* inOrder(page: Opened, { offset, textOnly }: PartWanted, maxTokens: number): Steps<Page> {
  const { hit, source, from, to } = page
  const start = Math.max(from, offset ?? 0)
  let stretch = maxTokens > 0 ? stretchOf(source, start, to, maxTokens) : { text: "", end: start }
  let extra: Pick<Page, "outline"> = {}
  if (stretch.end < to && offset === undefined && maxTokens > 0) {
    const length = (to - from) / CHARACTERS_PER_TOKEN
    const room = Math.min(Math.max(OUTLINE.minTokens, OUTLINE.share * length), OUTLINE.maxShare * maxTokens)
    if (!textOnly) extra = yield* outlineWithin(page, room)
    const isVast = extra.outline !== undefined && length > BUDGETS_IN_VAST_PAGE * maxTokens
    const left = (isVast ? VAST_SHARE : 1) * maxTokens - outlineTokens(extra.outline ?? [])
    stretch = stretchOf(source, from || contentStart(source), to, left)
  }
  const truncated = stretch.end < to
  return {
    ...hit,
    text: stretch.text,
    characters: source.text.length,
    truncated,
    ...(truncated && { nextOffset: stretch.end }),
    ...extra,
  }
}

/** What a page takes if it is given whole, or `maxTokens` if that is too little. */
function needOf({ source, from, to }: Opened, offset: number, maxTokens: number): number {
  const { text, end } = stretchOf(source, Math.max(from, offset), to, maxTokens)
  return end < to ? maxTokens : estimateTokens(text)
}

function notesOn({ strength, missingWords, missingPhrases, otherScript }: MatchQuality, pages: number): Array<string> {
  const listed = (words: ReadonlyArray<string>): string => words.slice(0, 4).map(quote).join(", ")
  const [the, its] = pages === 1 ? ["the page", "its"] : ["the pages", "their"]
  const notes = missingPhrases.length > 0 ? [`Not found exactly in ${the}: ${listed(missingPhrases)}.`] : []
  if (strength === "good")
    return otherScript ? [...notes, `Words in the query's script are rare in ${the}; ask in ${its} language.`] : notes
  const verdict = strength === "none" ? `Nothing in ${the} matches the query` : `Little in ${the} matches the query`
  const reason = otherScript
    ? `, which is in another script; ask in ${its} language`
    : strength === "weak" && missingWords.length > 0
      ? ` (not found: ${listed(missingWords)})`
      : ""
  return [...notes, `${verdict}${reason}.`]
}

function withExcerpt({ hit, source, section }: Opened, { text, passages }: Excerpt): Page {
  const truncated = text === "" || text.includes(GAP) || section !== undefined
  return { ...hit, text, characters: source.text.length, truncated, ...(truncated && { passages }) }
}

function* answering(pages: ReadonlyArray<Opened>, words: string, wanted: PartWanted): Steps<CutPages> {
  const { maxTokens, textOnly } = wanted
  const sources = pages.map(({ source, from, to }) => ({
    ...source,
    blocks: source.blocks.filter(({ start }) => start >= from && start < to),
  }))
  const weakTokens = Math.min(WEAK_TOKENS.passages * Math.sqrt(pages.length), 0.7 * maxTokens)
  const { excerpts, qualities } = yield* selectPassages(sources, [{ words, sources: [...pages.keys()] }], {
    maxTokens,
    links: true,
    ...(!textOnly && { tokensIfWeak: weakTokens, usualTokens: USUAL_SHARE * maxTokens }),
  })
  const isWeak = qualities[0]!.strength !== "good"
  if (isWeak && pages.some(({ section }) => section !== undefined)) {
    // A link's fragment need not be where the answer is.
    return yield* answering(
      pages.map((page) => ({ ...page, section: undefined, from: 0, to: page.source.text.length })),
      words,
      wanted,
    )
  }
  const notes = [...notesOn(qualities[0]!, pages.length), ...sectionNotes(pages)]
  const short = Math.min(SHORT_TOKENS, maxTokens)
  const areShort = pages.length * short <= maxTokens && pages.every((page) => needOf(page, 0, short) < short)
  const outlineRoom = Math.min(WEAK_TOKENS.outline, (0.3 * maxTokens) / pages.length)
  const cut: Array<Page> = []
  for (const [at, page] of pages.entries()) {
    if (areShort) cut.push(yield* inOrder(page, wanted, short))
    else if (!isWeak || textOnly) cut.push(withExcerpt(page, excerpts[at]!))
    else cut.push({ ...withExcerpt(page, excerpts[at]!), ...(yield* outlineWithin(page, outlineRoom)) })
  }
  return { pages: cut, notes }
}

const sectionNotes = (pages: ReadonlyArray<Opened>): Array<string> =>
  pages.some(({ section }) => section !== undefined)
    ? ["Only the section that the URL's #fragment names was used."]
    : []

/** Pages within one budget: the passages that answer a query, or else a stretch of each. */
export function* cutPages(hits: ReadonlyArray<ReadPage>, wanted: PartWanted): Steps<CutPages> {
  const offset = wanted.offset === undefined ? undefined : Math.max(0, Math.floor(wanted.offset)) || 0
  const words = wanted.query?.trim() ?? ""
  const notes: Array<string> = []
  const opened: Array<Opened> = []
  for (const hit of hits) opened.push(yield* open(hit, offset ?? 0, notes))
  if (words !== "" && !offset) {
    const answered = yield* answering(opened, words, wanted)
    return { pages: answered.pages, notes: [...notes, ...answered.notes] }
  }
  if (words !== "") notes.push("With an offset the text comes in page order, so the query was not used.")
  const { maxTokens } = wanted
  const shares =
    opened.length === 1
      ? [maxTokens]
      : shareBudget(
          opened.map((page) => needOf(page, offset ?? 0, maxTokens)),
          maxTokens,
        )
  const pages: Array<Page> = []
  for (const [at, page] of opened.entries()) pages.push(yield* inOrder(page, { ...wanted, offset }, shares[at]!))
  return { pages, notes: [...notes, ...sectionNotes(opened)] }
}
