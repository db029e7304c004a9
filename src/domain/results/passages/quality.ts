import { isName } from "../../markdown/structure.ts"
import { pacer, type Steps } from "../../steps.ts"
import type { Ranking } from "./rank.ts"
import { NONE, type Unit } from "./units.ts"

/** How well some pages match a query. */
export interface MatchQuality {
  /** "weak" is when no paragraph or section has much of the query, as when its words occur only by chance. */
  readonly strength: "none" | "weak" | "good"
  /** One section has all of the query. */
  readonly isComplete: boolean
  /** The query's words that the pages lack. */
  readonly missingWords: ReadonlyArray<string>
  readonly missingPhrases: ReadonlyArray<string>
  /** The query is mostly in a script that the pages are not in. */
  readonly otherScript: boolean
}

/** A match is good if one place has this share of the query, or this many of its words. */
const GOOD_SHARE = 0.39
const GOOD_WORDS = 3.5

/** A word that more units hold says little about where the match is. */
const MAX_HOLDERS = 5000

const SCRIPTS = [/[a-z]+/gi, /[\u3040-\u9fff]{1,2}/g, /[\uac00-\ud7af]+/g, /[\u0400-\u04ff]+/g, /[\u0600-\u06ff]+/g]
const SAMPLED_UNITS = 40

function isInOtherScript(units: ReadonlyArray<Unit>, words: string): boolean {
  const wordsIn = (text: string): Array<number> => SCRIPTS.map((script) => text.match(script)?.length ?? 0)
  const asked = wordsIn(words)
  // Latin words are at home in any text, so on a tie the other script counts.
  const script = asked.lastIndexOf(Math.max(...asked))
  const step = Math.ceil(units.length / SAMPLED_UNITS)
  const held = wordsIn(
    units.flatMap(({ plain, block }, at) => (at % step === 0 && block.kind !== "code" ? plain : [])).join(" "),
  )
  return asked[script]! > 0 && held[script]! < (script === 0 ? 0.2 : 0.02) * held.reduce((sum, each) => sum + each)
}

export function* qualityOf(units: ReadonlyArray<Unit>, { query, matches, titles }: Ranking): Steps<MatchQuality> {
  const pauseIsDue = pacer()
  const inBlock = new Map<unknown, number>()
  const inSection = new Map<unknown, number>()
  const found = new Set<string>()
  let asked = 0
  let inTitle = 0
  let hasPhrase = false
  for (const [term, { word, kind, weight }] of query.terms.entries()) {
    const holders = matches.holders[term]!
    const inText = holders.filter((unit) => units[unit]!.block.kind !== "menu").slice(0, MAX_HOLDERS)
    if (pauseIsDue(10 * holders.length)) yield
    if (holders.length > 0) found.add(`${kind} ${word}`)
    if (kind === "phrase" && holders.length > 0) hasPhrase = true
    // A literal is made of words, which count against it already.
    if (kind === "word" || inText.length > 0) asked += weight
    if (titles.holders[term]!.length > 0) {
      inTitle += weight
      continue
    }
    const add = (sums: Map<unknown, number>, placeOf: (unit: Unit, index: number) => unknown): void => {
      for (const place of new Set(inText.map((unit) => placeOf(units[unit]!, unit))))
        sums.set(place, (sums.get(place) ?? 0) + weight)
    }
    add(inBlock, ({ block }) => block)
    add(inSection, ({ block, name }, index) => (isName(block) ? index : name === NONE ? block : name))
  }
  const most = (sums: Map<unknown, number>): number => [...sums.values()].reduce((a, b) => Math.max(a, b), 0)
  const matched = inTitle + (most(inBlock) + most(inSection)) / 2
  const missing = (wanted: string): Array<string> => [
    ...new Set(
      query.terms.filter(({ kind, word }) => kind === wanted && !found.has(`${kind} ${word}`)).map(({ word }) => word),
    ),
  ]
  const isGood = hasPhrase || matched >= Math.min(GOOD_WORDS, GOOD_SHARE * asked)
  return {
    strength: found.size === 0 ? "none" : isGood && matched > 0 ? "good" : "weak",
    isComplete: inTitle + most(inSection) > 0.99 * asked,
    missingWords: missing("word"),
    missingPhrases: missing("phrase"),
    otherScript: isInOtherScript(units, query.text),
  }
}
