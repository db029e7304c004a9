import type { Structure } from "../../markdown/structure.ts"
import { pacer, type Steps } from "../../steps.ts"
import { highest } from "./features/features.ts"
import { type Fit, fitOf } from "./fit.ts"
import { rank } from "./rank.ts"
import { type Limits, Selection } from "./selection.ts"
import { isFrame, NONE, splitIntoUnits, type Unit } from "./units.ts"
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
}

export interface Selected {
  /** One for each source, perhaps empty. */
  readonly excerpts: ReadonlyArray<Excerpt>
  /** One for each ask. */
  readonly fits: ReadonlyArray<Fit>
}

/**
 * A passage is worth showing while a whole budget of passages like it would have this chance of holding the answer.
 * In reference the words of a query point at the answer; in other text it is more often somewhere unlikely.
 */
const WORTHWHILE_CHANCE = 0.03
const WORTHWHILE_CHANCE_IN_REFERENCE = 0.1

/** When very many passages are about as likely, none has much chance, and those near the best are still shown. */
const NEAR_BEST = 1 / 20

/** In reference that has the whole query in one place, what is this far behind the best is filler, however much of the budget is left. */
const FAR_FROM_BEST = 1 / 100

/** A few runners-up cost little, and the best may answer only half of the query. */
const RUNNERS_UP = { count: 20, share: 1 / 2000 }

/** The share of leading text falls with rank: the ninth result gets half as much as the first. */
const RANKS_TO_HALF_SHARE = 8

/** What a start needs to say what its page is about. */
const START_TOKENS = 120

interface Candidate {
  readonly unit: number
  /** Its chance of holding the answer, for each token that it costs. */
  readonly merit: number
}

const bestFirst = (a: Candidate, b: Candidate): number => b.merit - a.merit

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

/** Each page's first units, in turns. They rank below any match. */
function startsOf(units: ReadonlyArray<Unit>, maxTokens: number): Array<Candidate> {
  const starts: Array<Candidate> = []
  const hasText = new Set<number>()
  for (const { page, block } of units) if (block.kind !== "menu" && !isFrame(block)) hasText.add(page)
  const pagesWith = new Map<string, Set<number>>()
  let depth = 0
  for (const [unit, { page, block, plain, tokens }] of units.entries()) {
    if (units[unit - 1]?.page !== page) depth = 0
    if (depth > maxTokens || (hasText.has(page) && (block.kind === "menu" || isFrame(block)))) continue
    starts.push({ unit, merit: 1e-4 / (depth + 10) / (1 + page / RANKS_TO_HALF_SHARE) })
    pagesWith.set(plain, (pagesWith.get(plain) ?? new Set<number>()).add(page))
    depth += tokens
  }
  // What several pages say alike, such as a cookie notice, is not what any of them is about.
  const own = starts.filter(({ unit }) => pagesWith.get(units[unit]!.plain)!.size <= 2)
  return own.length > 0 ? own : starts
}

/** The units worth showing for one query, and how well it matches. */
function* candidatesFor(
  { words, sources }: Ask,
  all: ReadonlyArray<Unit>,
  pages: ReadonlyArray<Source>,
  cost: (unit: number) => number,
  { maxTokens, tokensIfWeak }: SelectOptions,
): Steps<{ candidates: Array<Candidate>; fit: Fit }> {
  const { units, place } = unitsOf(all, sources, pages.length)
  const ranking = yield* rank(
    units,
    sources.map((page) => pages[page]!.title),
    words,
  )
  const fit = yield* fitOf(units, ranking)
  if (fit.strength === "none") {
    const starts = startsOf(units, words === "" ? maxTokens : START_TOKENS)
    return { candidates: starts.map(({ unit, merit }) => ({ unit: place(unit), merit })), fit }
  }
  const { own, name } = ranking.features
  // On a short budget for a weak match, there is no room for guesses.
  const isGuess = (unit: number): boolean =>
    fit.strength === "weak" && tokensIfWeak !== undefined && own[unit]! + name[unit]! === 0
  const likely = highest(ranking.chances, 40 + Math.ceil(maxTokens / 8))
    .filter((unit) => !isGuess(unit))
    .map((unit) => ({
      unit: place(unit),
      // What a unit needs is often shared with others, so it bears half of that.
      merit: ranking.chances[unit]! / (1 + (units[unit]!.tokens + cost(place(unit))) / 2),
    }))
  const best = likely.reduce((most, { merit }) => Math.max(most, merit), 0)
  const [reference] = ranking.genres
  const worthwhile = WORTHWHILE_CHANCE + reference * (WORTHWHILE_CHANCE_IN_REFERENCE - WORTHWHILE_CHANCE)
  const floor = Math.max(
    Math.min(worthwhile / maxTokens, best * NEAR_BEST),
    fit.isComplete ? reference * best * FAR_FROM_BEST : 0,
  )
  const isWorthwhile = ({ merit }: Candidate, place: number): boolean =>
    merit >= floor || (place < RUNNERS_UP.count && merit >= best * RUNNERS_UP.share)
  return { candidates: likely.sort(bestFirst).filter(isWorthwhile), fit }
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
  const found: Array<{ candidates: Array<Candidate>; fit: Fit }> = []
  for (const ask of asks)
    found.push(
      yield* candidatesFor(ask, units, pages, (unit) => empty.cost(unit), {
        ...options,
        maxTokens: maxTokens / asks.length,
      }),
    )
  const fits = found.map(({ fit }) => fit)
  const isWeak = fits.every(({ strength }) => strength !== "good")
  const selection = new Selection(pages, units, {
    ...options,
    maxTokens: Math.min(maxTokens, (isWeak && options.tokensIfWeak) || Infinity),
  })

  // Every query gets its best passage before any gets a second.
  const lists = found.map(({ candidates }) => candidates.sort(bestFirst))
  for (const list of lists) list.some(({ unit }) => selection.repeats(unit) || selection.take(unit, true))
  const pauseIsDue = pacer()
  const ordered = lists.flat().sort(bestFirst)
  for (const { unit } of ordered) {
    if (!selection.repeats(unit)) selection.take(unit, false)
    if (pauseIsDue(100)) yield
  }
  // "For example:" gets its example, if there is room left.
  for (const { unit } of ordered) {
    const next = units[unit + 1]
    const leadsIn = next?.needs === unit && next.block.kind === "code" && units[unit]!.block.kind === "prose"
    if (leadsIn && selection.has(unit)) selection.take(unit + 1, false)
  }
  return { excerpts: selection.write(), fits }
}
