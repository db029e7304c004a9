import { isContent, isFrame, isName } from "../../markdown/structure.ts"
import { pacer, type Steps } from "../../steps.ts"
import { addAgreement } from "./features/agreement.ts"
import { addCoverage } from "./features/coverage.ts"
import { emptyFeatures, FEATURES, type Features } from "./features/features.ts"
import { addTraits } from "./features/traits.ts"
import { WEIGHTS } from "./features/weights.ts"
import { findMatches, type Matches } from "./matches.ts"
import { type Query, readQuery } from "./query.ts"
import { NONE, type Unit } from "./units.ts"

/** How far the pages are reference, articles, or other Chinese text: the mix in which each feature's weights apply. */
export type Genres = readonly [reference: number, articles: number, chinese: number]

export interface Ranking {
  readonly query: Query
  readonly matches: Matches
  /** Matches in the pages' titles and addresses, by page. */
  readonly titles: Matches
  readonly features: Features
  readonly genres: Genres
  /** About the chance that each unit holds the answer, if any does. */
  readonly chances: Float32Array
}

/** From this share of code, tables and text about code, pages count wholly as reference. */
const REFERENCE_SHARE = 0.25

/** A link in a menu is seldom the answer, but may lead to it, which is the best there is if nothing else matches. */
const MENU_PENALTY = 4

/** The weights are surer of themselves than new queries bear out. */
const CONFIDENCE = 0.75

/** The chance that a query with an option, an identifier or a quotation wants the place that defines or says it. */
const EXACT_CHANCE = 0.5
const DEFINITION_UNITS = 3

function genresOf(units: ReadonlyArray<Unit>, words: string): Genres {
  let technical = 0
  let all = 1
  for (let index = 0, step = Math.ceil(units.length / 5000); index < units.length; index += step) {
    const { block, plain, tokens, name } = units[index]!
    if (block.kind === "menu") continue
    all += tokens
    const isUnderCode = name !== NONE && units[name]!.block.kind === "term" && /^-|[`_]|\w\(/.test(units[name]!.plain)
    if (block.kind === "code" || block.kind === "row" || isUnderCode || plain.includes("`")) technical += tokens
  }
  const reference = Math.min(1, technical / all / REFERENCE_SHARE)
  return /[\u4e00-\u9fff]/.test(words) ? [reference, 0, 1 - reference] : [reference, 1 - reference, 0]
}

/** The first text under a term or a heading that has the pattern, or a row or an item that starts with it. */
function definitionAt(units: ReadonlyArray<Unit>, holder: number, pattern: RegExp): Array<number> {
  const { block, plain } = units[holder]!
  if (block.kind === "row" || block.kind === "item") {
    const head = /^[\s|*+-]*(?:\\\||[^|:]){0,40}/.exec(plain)![0]
    return units[holder - 1]?.block !== block && head.search(pattern) !== -1 ? [holder] : []
  }
  const text: Array<number> = []
  for (let unit = holder + 1; isName(block) && units[unit]?.name === holder && text.length < DEFINITION_UNITS; unit++) {
    if (isContent(units[unit]!.block)) text.push(unit)
  }
  return text
}

/** A line that mentions three options outscores each one's definition, which is what a comparison of them needs. */
function favourExact(chances: Float32Array, units: ReadonlyArray<Unit>, query: Query, { holders }: Matches): void {
  const groups = [...query.byPattern]
    .map(([pattern, term]) => {
      const some = holders[term]!.slice(0, 2000)
      const defining = some.flatMap((holder) => definitionAt(units, holder, pattern))
      const exact = query.terms[term]!.kind === "phrase" ? [...new Set([...some, ...defining])] : defining
      return exact.map((unit) => ({ unit, odds: chances[unit]! ** CONFIDENCE }))
    })
    .filter((group) => group.length > 0)
  for (const group of groups) {
    const total = group.reduce((sum, { odds }) => sum + odds, 1e-30)
    for (const { unit, odds } of group) chances[unit]! += (EXACT_CHANCE * odds) / total / Math.sqrt(groups.length)
  }
}

/** A log-linear model of which unit holds the answer. */
function* chancesOf(units: ReadonlyArray<Unit>, features: Features, genres: Genres): Steps<Float32Array> {
  const scores = new Float32Array(units.length)
  const pauseIsDue = pacer()
  for (const name of FEATURES) {
    const weight = genres.reduce((sum, share, genre) => sum + share * WEIGHTS[name][genre]!, 0)
    addWeighted(scores, features[name], weight)
    if (pauseIsDue(scores.length)) yield
  }
  const isOnlyInMenus = !units.some(({ block }, unit) => block.kind !== "menu" && features.own[unit]! > 0)
  let best = -1e9
  units.forEach(({ block }, unit) => {
    if (block.kind === "menu")
      scores[unit]! -= features.own[unit] === 0 ? Infinity : isOnlyInMenus ? -MENU_PENALTY : MENU_PENALTY
    if (isFrame(block) && (block.kind !== "heading" || units[unit + 1]?.block.owner === block)) scores[unit] = -Infinity
    best = Math.max(best, scores[unit]!)
  })
  if (pauseIsDue(scores.length)) yield
  let total = 1e-30
  for (let unit = 0; unit < scores.length; unit++) total += scores[unit] = Math.exp((scores[unit]! - best) * CONFIDENCE)
  for (let unit = 0; unit < scores.length; unit++) scores[unit]! /= total
  return scores
}

function addWeighted(sums: Float32Array, values: Float32Array, weight: number): void {
  for (let at = 0; at < sums.length; at++) sums[at]! += weight * values[at]!
}

export function* rank(units: ReadonlyArray<Unit>, pageTitles: ReadonlyArray<string>, words: string): Steps<Ranking> {
  const query = readQuery(words)
  const matches = yield* findMatches(units, query)
  const titles = yield* findMatches(
    pageTitles.map((plain) => ({ plain, block: {} })),
    query,
  )
  const features = emptyFeatures(units.length)
  yield* addCoverage(features, units, query, matches, titles)
  yield* addTraits(features, units, query, matches)
  yield* addAgreement(features, units, matches)
  const genres = genresOf(units, words)
  const chances = yield* chancesOf(units, features, genres)
  favourExact(chances, units, query, matches)
  return { query, matches, titles, features, genres, chances }
}
