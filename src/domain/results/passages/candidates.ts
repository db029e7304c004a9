import { isContent } from "../../markdown/structure.ts"
import { TITLE_SHARE } from "./features/coverage.ts"
import { highest } from "./features/features.ts"
import type { MatchQuality } from "./quality.ts"
import { PROPER } from "./matches.ts"
import type { Ranking } from "./rank.ts"
import type { Unit } from "./units.ts"

/** A unit that is worth showing. */
export interface Candidate {
  readonly unit: number
  /** Its chance of holding the answer, for each token that it costs. */
  readonly merit: number
}

export const bestFirst = (a: Candidate, b: Candidate): number => b.merit - a.merit

/**
 * A passage is worth showing while a whole budget of passages like it would have this chance of holding the answer.
 * In reference the words of a query point at the answer; in other text it is more often somewhere unlikely.
 */
const WORTHWHILE_CHANCE = { reference: 0.1, other: 0.03 }

/** When very many passages are about as likely, none has much chance, and those near the best are still shown. */
const NEAR_BEST = 1 / 20

/** In reference that has the whole query in one place, what is this far behind the best is filler. */
const FAR_FROM_BEST = 1 / 100

/** A few runners-up cost little, and the best may answer only half of the query. */
const RUNNERS_UP = { count: 20, share: 1 / 2000 }

/** What a passage of an article loses if better ones have all its names and numbers. */
const REPEAT_DISCOUNT = 0.7

/** The share of leading text falls with rank: the ninth result gets half as much as the first. */
const RANKS_TO_HALF_SHARE = 8

/** Articles on one event say the same, and an answer need be shown only once. */
function withoutRepeats(
  sorted: ReadonlyArray<Candidate>,
  { matches: { others, othersAt }, genres: [, articles] }: Ranking,
): Array<Candidate> {
  const seen = new Set<number>()
  return sorted
    .map(({ unit, merit }) => {
      const names =
        articles > 0 ? others.subarray(othersAt[unit], othersAt[unit + 1]).filter((word) => word & PROPER) : []
      let repeated = 0
      for (const name of names) if (seen.has(name)) repeated++
      for (const name of names) seen.add(name)
      return { unit, merit: merit * (1 - (articles * REPEAT_DISCOUNT * repeated) / (names.length + 0.5)) }
    })
    .sort(bestFirst)
}

/** The units likely enough to hold the answer, best first, given what each costs with those that it needs. */
export function likelyUnits(
  units: ReadonlyArray<Unit>,
  ranking: Ranking,
  quality: MatchQuality,
  cost: (unit: number) => number,
  maxTokens: number,
  usualTokens: number,
): Array<Candidate> {
  const likely = highest(ranking.chances, 40 + Math.ceil(maxTokens / 8))
    // What a unit needs is often shared with others, so it bears half of that.
    .map((unit) => ({ unit, merit: ranking.chances[unit]! / (1 + (units[unit]!.tokens + cost(unit)) / 2) }))
    .sort(bestFirst)
  const best = likely[0]?.merit ?? 0
  const [reference] = ranking.genres
  const worthwhile = reference * WORTHWHILE_CHANCE.reference + (1 - reference) * WORTHWHILE_CHANCE.other
  const floor = Math.max(
    Math.min(worthwhile / usualTokens, best * NEAR_BEST),
    quality.isComplete ? reference * best * FAR_FROM_BEST : 0,
  )
  const { own, near, block, title } = ranking.features
  // An article may answer far from the query's words, as in its opening. Reference does not.
  const isStray = (unit: number): boolean =>
    reference === 1 && own[unit] === 0 && Math.max(near[unit]!, block[unit]!) < TITLE_SHARE * title[unit]! + 1e-4
  const worthShowing = likely.filter(
    ({ unit, merit }, place) =>
      !isStray(unit) && (merit >= floor || (place < RUNNERS_UP.count && merit >= best * RUNNERS_UP.share)),
  )
  return withoutRepeats(worthShowing, ranking)
}

/** Each page's first units, in turns. They rank below any match. */
export function startsOf(units: ReadonlyArray<Unit>, maxTokens: number): Array<Candidate> {
  const starts: Array<Candidate> = []
  const hasText = new Set<number>()
  for (const { page, block } of units) if (isContent(block)) hasText.add(page)
  const pagesWith = new Map<string, Set<number>>()
  let depth = 0
  for (const [unit, { page, block, plain, tokens }] of units.entries()) {
    if (units[unit - 1]?.page !== page) depth = 0
    if (depth > maxTokens || (hasText.has(page) && !isContent(block))) continue
    starts.push({ unit, merit: 1e-4 / (depth + 10) / (1 + page / RANKS_TO_HALF_SHARE) })
    pagesWith.set(plain, (pagesWith.get(plain) ?? new Set<number>()).add(page))
    depth += tokens
  }
  // What several pages say alike, such as a cookie notice, is not what any of them is about.
  const own = starts.filter(({ unit }) => pagesWith.get(units[unit]!.plain)!.size <= 2)
  return own.length > 0 ? own : starts
}
