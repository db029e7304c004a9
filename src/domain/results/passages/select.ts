import { estimateTokens, pageEnd } from "../../text/tokens.ts"
import { classify, CONTENT, MENU, SHARED } from "./clutter.ts"
import { scoreUnits } from "./score.ts"
import { Selection } from "./selection.ts"
import { splitIntoUnits, type Unit } from "./units.ts"

export { GAP } from "./write.ts"

/** What a lone unit leaves of the budget for the gap marks around it. */
const MARGIN_TOKENS = 4
const MIN_UNIT_TOKENS = 4

/** Below this share of the best score, a match is worth less than the start of a page. */
const WEAKEST_MATCH = 0.04

/** Favours a first passage from one more result over a further passage from the same. */
const BEST_OF_PAGE_BONUS = 1.25

/** The share of leading text falls with rank: the ninth result gets half as much as the first. */
const RANKS_TO_HALF_SHARE = 8

function fits(texts: ReadonlyArray<string>, maxTokens: number): boolean {
  let left = maxTokens
  for (const text of texts) {
    if (pageEnd(text, 0, left) < text.length) return false
    left -= estimateTokens(text)
  }
  return left >= 0
}

/** The matching units, best first. A menu is among them only if it matches better than all other text. */
function rankMatches(units: ReadonlyArray<Unit>, scores: Float64Array, classes: Uint8Array): Array<number> {
  const bestOfPage = new Map<number, number>()
  let best = 0
  units.forEach(({ page }, index) => {
    if (classes[index]! > SHARED || scores[index] === 0) return
    best = Math.max(best, scores[index]!)
    if (scores[index]! > (scores[bestOfPage.get(page) ?? -1] ?? 0)) bestOfPage.set(page, index)
  })
  const merits = scores.slice()
  for (const index of bestOfPage.values()) merits[index]! *= BEST_OF_PAGE_BONUS
  const matches: Array<number> = []
  for (let index = 0; index < units.length; index++) {
    if (classes[index]! <= MENU && scores[index]! > (classes[index] === MENU ? best : best * WEAKEST_MATCH)) {
      matches.push(index)
    }
  }
  return matches.sort((a, b) => merits[b]! - merits[a]!)
}

/** Grows every page's start in turn, until its next unit does not fit. Returns whether all of that class was kept. */
function takeLeads(selection: Selection, units: ReadonlyArray<Unit>, indexes: ReadonlyArray<number>): boolean {
  const turns: Array<{ index: number; turn: number }> = []
  const depths = new Map<number, number>()
  for (const index of indexes) {
    const { page, tokens } = units[index]!
    const depth = depths.get(page) ?? 0
    // Twice, to reach past a block of code that is passed over.
    if (depth > 2 * selection.maxTokens) continue
    depths.set(page, depth + tokens)
    turns.push({ index, turn: (depth + 10) * (1 + page / RANKS_TO_HALF_SHARE) })
  }
  let keptAll = turns.length === indexes.length
  const finished = new Set<number>()
  for (const { index } of turns.sort((a, b) => a.turn - b.turn)) {
    const { page, kind } = units[index]!
    if (finished.has(page) || selection.take(index)) continue
    keptAll = false
    if (kind !== "code") finished.add(page)
  }
  return keptAll
}

function indexesOf(classes: Uint8Array, wanted: number): Array<number> {
  const indexes: Array<number> = []
  for (let index = 0; index < classes.length; index++) if (classes[index] === wanted) indexes.push(index)
  return indexes
}

/**
 * Cuts results' texts, given in rank order, to the passages most likely to answer `query`. One text comes back for
 * each, perhaps empty, and their `estimateTokens` add up to at most `maxTokens`. What the matches leave of the budget
 * goes to the start of each text.
 */
export function selectPassages(texts: ReadonlyArray<string>, query: string, maxTokens: number): Array<string> {
  if (!(maxTokens >= 1)) return texts.map(() => "")
  if (fits(texts, maxTokens)) return [...texts]
  const units = splitIntoUnits(texts, Math.max(MIN_UNIT_TOKENS, maxTokens - MARGIN_TOKENS))
  const scores = scoreUnits(texts, units, query)
  const classes = classify(texts, units, scores)
  const selection = new Selection(texts, units, maxTokens)
  for (const index of rankMatches(units, scores, classes)) selection.take(index)
  for (const wanted of [CONTENT, SHARED, MENU]) {
    if (!takeLeads(selection, units, indexesOf(classes, wanted))) break
  }
  return selection.render()
}
