// Refits the weights of passage selection to the tuning halves of the question sets.
import { writeFileSync } from "node:fs"
import { isContent, readStructure } from "../../src/domain/markdown/structure.ts"
import { rank } from "../../src/domain/results/passages/rank.ts"
import { NONE, splitIntoUnits, type Unit } from "../../src/domain/results/passages/units.ts"
import { FEATURES } from "../../src/domain/results/passages/features/features.ts"
import { finish } from "../../src/domain/steps.ts"
import { answerable } from "./judge.ts"
import { type Case, normal, type Page, setsIn } from "./sets.ts"

const WEIGHTS_FILE = new URL("../../src/domain/results/passages/features/weights.ts", import.meta.url)

/** Of a long page's wrong units, those with the best matches are all used, and a sample stands for the rest. */
const CLOSEST = 120
const SAMPLED = 60

/** Pull each weight towards zero, and towards its feature's weights in the other genres. */
const PENALTY = 0.0004
const SPREAD_PENALTY = 0.0015
const ROUNDS = 200
const GENRES = 3

/** The first features count matches. More of those never makes a unit less likely, whatever a small sample says. */
const MATCH_FEATURES = FEATURES.indexOf("length")

const weightsOf = (weights: Float64Array, feature: number): number[] => [
  ...weights.subarray(feature * GENRES, (feature + 1) * GENRES),
]
const meanOf = (weights: Float64Array, at: number): number =>
  weightsOf(weights, Math.floor(at / GENRES)).reduce((a, b) => a + b) / GENRES

/** Units that compete to be an answer: their features row by row, and how many units each stands for. */
interface Contest {
  readonly rows: Float32Array
  readonly counts: number[]
  readonly genres: readonly number[]
  readonly right: boolean[]
  readonly weight: number
}

/** The units that show the answer, by themselves or with those that they need. */
function unitsHolding(units: readonly Unit[], texts: readonly string[], answer: string, owner = ""): Set<number> {
  const whole = texts.join("")
  const holding = new Set<number>()
  let unit = 0
  let unitEnd = texts[0]?.length ?? 0
  for (let at = whole.indexOf(answer); at !== -1; at = whole.indexOf(answer, at + 1)) {
    while (unitEnd <= at + answer.length / 2) unitEnd += texts[++unit]!.length
    let text = unit
    while (units[text + 1]?.block.owner === units[text]!.block && /term|head|caption/.test(units[text]!.block.kind))
      text++
    holding.add(text)
  }
  const chain = (index: number): string => (index === NONE ? "" : chain(units[index]!.needs) + texts[index])
  const owned = [...holding].filter((index) => chain(index).includes(owner))
  return owned.length > 0 ? new Set(owned) : holding
}

function contestsOf({ query, answer, owner }: Case, pages: readonly Page[], weight: number): Contest[] {
  const structures = pages.map(({ text, url }) => finish(readStructure(text, url)))
  const units = finish(splitIntoUnits(structures, 200))
  const { features, genres } = finish(
    rank(
      units,
      pages.map(({ url, title = "" }) => `${url} ${title}`),
      query,
    ),
  )
  const texts = units.map(({ plain }) => normal(plain))
  const closeness = (unit: number): number => features.near[unit]! + features.section[unit]!
  const candidates = [...units.keys()]
    .filter((unit) => isContent(units[unit]!.block))
    .sort((a, b) => closeness(b) - closeness(a))
  const step = Math.max(1, Math.floor((candidates.length - CLOSEST) / SAMPLED))
  return answer.flatMap((each) => {
    const holding = unitsHolding(units, texts, normal(each), normal(owner ?? ""))
    const chosen = candidates.flatMap((unit, place) => {
      if (holding.has(unit) || place < CLOSEST) return [{ unit, count: 1 }]
      return place % step === 0 ? [{ unit, count: step }] : []
    })
    const right = chosen.map(({ unit }) => holding.has(unit))
    if (!right.includes(true)) return []
    const rows = Float32Array.from(chosen.flatMap(({ unit }) => FEATURES.map((name) => features[name][unit]!)))
    return [{ rows, genres, counts: chosen.map(({ count }) => count), right, weight: weight / answer.length }]
  })
}

/** Gives the loss, which is the negative log of the chance that the weights give to the right units, and adds its gradient. */
function addGradient(
  gradient: Float64Array,
  byGenre: Float64Array,
  { rows, counts, genres, right, weight }: Contest,
): number {
  const width = FEATURES.length
  const weights = Float64Array.from(FEATURES, (_, at) =>
    genres.reduce((sum, share, genre) => sum + share * byGenre[at * GENRES + genre]!, 0),
  )
  const slopes = new Float64Array(width)
  const odds = new Float64Array(counts.length)
  let all = 0
  let ofRight = 0
  for (let row = 0; row < odds.length; row++) {
    let score = 0
    for (let at = 0; at < width; at++) score += weights[at]! * rows[row * width + at]!
    all += odds[row] = counts[row]! * Math.exp(score)
    if (right[row]) ofRight += odds[row]!
  }
  for (let row = 0; row < odds.length; row++) {
    const pull = weight * odds[row]! * (1 / all - (right[row] ? 1 / ofRight : 0))
    for (let at = 0; at < width; at++) slopes[at]! += pull * rows[row * width + at]!
  }
  for (let at = 0; at < gradient.length; at++) gradient[at]! += slopes[Math.floor(at / GENRES)]! * genres[at % GENRES]!
  return weight * Math.log(all / ofRight)
}

/** Adam, from zero, so that the result does not depend on the weights that it replaces. */
function fit(contests: readonly Contest[]): Float64Array {
  const [weights, mean, square] = [0, 0, 0].map(() => new Float64Array(FEATURES.length * GENRES)) as [
    Float64Array,
    Float64Array,
    Float64Array,
  ]
  for (let round = 1; round <= ROUNDS; round++) {
    const gradient = weights.map((weight, at) => PENALTY * weight + SPREAD_PENALTY * (weight - meanOf(weights, at)))
    for (const contest of contests) addGradient(gradient, weights, contest)
    gradient.forEach((slope, at) => {
      mean[at] = 0.9 * mean[at]! + 0.1 * slope
      square[at] = 0.99 * square[at]! + 0.01 * slope ** 2
      weights[at]! -= (0.25 * (1 - round / ROUNDS) * mean[at]) / (Math.sqrt(square[at]) + 1e-8)
      if (at < MATCH_FEATURES * GENRES) weights[at] = Math.max(0, weights[at]!)
    })
  }
  return weights
}

/** A set's contests, which together weigh `share`. */
function weighted(share: number, cases: readonly Case[], pagesOf = (each: Case) => each.pages): Contest[] {
  const answered = answerable(cases)
  return answered.flatMap((each) => contestsOf(each, pagesOf(each), share / answered.length))
}

const every = (nth: number, cases: readonly Case[]): Case[] => cases.filter((_, index) => index % nth === 0)

const folder = process.argv[2]
if (folder === undefined) throw new Error("Usage: node bench/passages/fit.ts DATA_FOLDER")
const sets = setsIn(folder)
const manuals = [...sets.manuals().tuning, ...sets.manuals("direct").tuning]
const groups = [
  weighted(0.2, manuals),
  weighted(0.15, manuals, ({ page }) => [page!]),
  weighted(0.25, sets.realTimeQa().tuning),
  weighted(0.3, sets.duReader().tuning),
  weighted(0.05, every(3, sets.xquadEnglish().tuning)),
  weighted(0.05, every(3, sets.xquadChinese().tuning)),
]
const weights = fit(groups.flat())
const lossOf = (contests: Contest[]): number =>
  contests.reduce((sum, each) => sum + addGradient(new Float64Array(weights.length), weights, each), 0) /
  contests.reduce((sum, { weight }) => sum + weight, 0)
console.log(`Loss on each set: ${groups.map((contests) => lossOf(contests).toFixed(3)).join(", ")}`)
const lines = FEATURES.map(
  (name, at) =>
    `  ${name}: [${weightsOf(weights, at)
      .map((weight) => Number(weight.toFixed(2)))
      .join(", ")}],\n`,
).join("")
writeFileSync(
  WEIGHTS_FILE,
  `// Written by bench/passages/fit.ts.
import type { Feature } from "./features.ts"

/** Each feature's weight in reference, in articles, and in other Chinese text. */
export const WEIGHTS: Record<Feature, readonly [number, number, number]> = {
${lines}}
`,
)
