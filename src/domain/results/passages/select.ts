import { isContent, leadsIn, type Structure } from "../../markdown/structure.ts"
import { pacer, type Steps } from "../../steps.ts"
import { bestFirst, type Candidate, likelyUnits, startsOf } from "./candidates.ts"
import { type MatchQuality, qualityOf } from "./quality.ts"
import { rank } from "./rank.ts"
import { type Limits, Selection } from "./selection.ts"
import { NONE, splitIntoUnits, type Unit } from "./units.ts"
import type { Excerpt } from "./write.ts"

/** A page to choose passages from. */
export interface Source extends Structure {
  /** Its title and address. */
  readonly title: string
}

/** A query, and the sources that were found for it, in rank order. */
export interface Ask {
  readonly words: string
  readonly sources: ReadonlyArray<number>
}

export interface SelectOptions extends Limits {
  /** The budget to use instead when no query matches well. */
  readonly tokensIfWeak?: number
  /** The budget that says what a passage must be worth, where that is less than `maxTokens`. */
  readonly usualTokens?: number
}

export interface Selected {
  /** One for each source, perhaps empty. */
  readonly excerpts: ReadonlyArray<Excerpt>
  /** One for each ask. */
  readonly qualities: ReadonlyArray<MatchQuality>
}

/** What a start needs to say what its page is about. */
const START_TOKENS = 120

const SHORT_EXAMPLE_TOKENS = 30

/** The units of some pages, numbered as if there were no others, and the number that each has among all. */
function unitsOf(
  all: ReadonlyArray<Unit>,
  pages: ReadonlyArray<number>,
  pageCount: number,
): { units: ReadonlyArray<Unit>; place: (unit: number) => number } {
  if (pages.length === pageCount && pages.every((page, at) => page === at)) return { units: all, place: (unit) => unit }
  const units: Array<Unit> = []
  const places: Array<number> = []
  for (const [number, page] of pages.entries()) {
    const first = all.findIndex((unit) => unit.page === page)
    const shift = units.length - first
    const moved = (index: number): number => (index === NONE ? NONE : index + shift)
    for (let at = first; all[at]?.page === page; at++) {
      const unit = all[at]!
      units.push({ ...unit, page: number, needs: moved(unit.needs), name: moved(unit.name) })
      places.push(at)
    }
  }
  return { units, place: (unit) => places[unit]! }
}

/** The text of the first term, if the unit leads in to a list of them. */
function firstDefinitionAfter(units: ReadonlyArray<Unit>, unit: number): number | undefined {
  const { page, block, plain } = units[unit]!
  if (block.kind !== "prose" || units[unit + 1]?.block.kind !== "term" || !leadsIn(plain)) return undefined
  for (let at = unit + 2; units[at]?.page === page; at++) if (isContent(units[at]!.block)) return at
  return undefined
}

/** The units worth showing for one query, and how well it matches. */
function* candidatesFor(
  { words, sources }: Ask,
  all: ReadonlyArray<Unit>,
  pages: ReadonlyArray<Source>,
  cost: (unit: number) => number,
  { maxTokens, tokensIfWeak, usualTokens = maxTokens }: SelectOptions,
): Steps<{ candidates: Array<Candidate>; quality: MatchQuality }> {
  const { units, place } = unitsOf(all, sources, pages.length)
  const ranking = yield* rank(
    units,
    sources.map((page) => pages[page]!.title),
    words,
  )
  const quality = yield* qualityOf(units, ranking)
  const { own, name } = ranking.features
  // On a short budget for a weak match, there is no room for guesses.
  const isGuess = ({ unit }: Candidate): boolean =>
    quality.strength === "weak" && tokensIfWeak !== undefined && own[unit]! + name[unit]! === 0
  const candidates =
    quality.strength === "none"
      ? startsOf(units, words === "" ? maxTokens : START_TOKENS).sort(bestFirst)
      : likelyUnits(units, ranking, quality, (unit) => cost(place(unit)), maxTokens, usualTokens).filter(
          (each) => !isGuess(each),
        )
  return { candidates: candidates.map(({ unit, merit }) => ({ unit: place(unit), merit })), quality }
}

/**
 * Cuts pages to the passages most likely to answer the queries, each with the headings and terms that it comes under.
 * Their `estimateTokens` add up to at most `maxTokens`. A query that matches nothing gets the start of each page.
 */
export function* selectPassages(
  pages: ReadonlyArray<Source>,
  asks: ReadonlyArray<Ask>,
  options: SelectOptions,
): Steps<Selected> {
  const maxTokens = options.maxTokens >= 1 ? options.maxTokens : 0
  const units = yield* splitIntoUnits(pages, Math.min(maxTokens, options.maxTokensPerPage ?? Infinity))
  const empty = new Selection(pages, units, options)
  const found: Array<{ candidates: Array<Candidate>; quality: MatchQuality }> = []
  for (const ask of asks)
    found.push(
      yield* candidatesFor(ask, units, pages, (unit) => empty.cost(unit), {
        ...options,
        maxTokens: maxTokens / asks.length,
      }),
    )
  const qualities = found.map(({ quality }) => quality)
  const isWeak = qualities.every(({ strength }) => strength !== "good")
  const selection = new Selection(pages, units, {
    ...options,
    maxTokens: Math.min(maxTokens, (isWeak && options.tokensIfWeak) || Infinity),
  })

  // Without its first term, a lead-in would seem to introduce whichever term is shown next.
  const take = (unit: number, isFirstOfQuery: boolean): boolean => {
    if (selection.repeats(unit)) return true
    const definition = firstDefinitionAfter(units, unit)
    if (definition !== undefined && !selection.take(definition, isFirstOfQuery)) return false
    return selection.take(unit, isFirstOfQuery)
  }

  // Every query gets its best passage before any gets a second.
  const lists = found.map(({ candidates }) => candidates)
  for (const list of lists) list.some(({ unit }) => take(unit, true))
  const pauseIsDue = pacer()
  const ordered = lists.flat().sort(bestFirst)
  const takeExample = (unit: number, maxTokens: number): void => {
    const next = units[unit + 1]
    const { page, block, plain } = units[unit]!
    if (block.kind !== "prose" || next?.page !== page || !selection.has(unit) || !leadsIn(plain)) return
    // In plain text an example has no fences.
    if (/code|prose/.test(next.block.kind) && next.tokens <= maxTokens) selection.take(unit + 1, false)
  }
  // "For example:" gets a short example at once, and a long one if there is room left.
  for (const { unit } of ordered) {
    take(unit, false)
    takeExample(unit, SHORT_EXAMPLE_TOKENS)
    if (pauseIsDue(100)) yield
  }
  for (const { unit } of ordered) takeExample(unit, Infinity)
  return { excerpts: selection.write(), qualities }
}
