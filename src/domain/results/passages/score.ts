import { findTerms, type Term } from "./terms.ts"
import type { Opening, Unit } from "./units.ts"

/** The share of a match that passes over each kind of break. A sentence often names its subject only in the one before. */
const FORWARD: Record<Opening, number> = { page: 0, block: 0.2, sentence: 0.45, clause: 0.75 }
const BACKWARD: Record<Opening, number> = { page: 0, block: 0.1, sentence: 0.3, clause: 0.7 }

/** A match also says what its surroundings are about. That fades slowly with distance, and fast between paragraphs. */
const TOPIC: Record<Opening, number> = { page: 0, block: 0.35, sentence: 1, clause: 1 }
const TOPIC_REACH_TOKENS = 600
const TOPIC_WEIGHT = 0.5

/** The share of a heading's match that holds throughout its section, and of a table header's throughout its rows. */
const SECTION_SHARE = 0.4

/** BM25's k1 and b. Both are low: in a sentence, repeating a word adds little, and length is mostly information. */
const SATURATION = 0.3
const LENGTH_PENALTY = 0.18
const USUAL_UNIT_TOKENS = 30

/** Pages begin with their summary, and the vendor ranked them for a reason. */
const LEAD_BONUS = 0.3
const LEAD_TOKENS = 120
const RANK_BONUS = 0.15

const NUMBER_BONUS = 1.3
const ASKS_FOR_NUMBER = /\b(?:when|year|percent(?:age)?|how (?:many|much|long|old))\b|多少|何时|时候|哪一?年|几|多久/i

/** For each unit, the shares that pass between it and the unit before. */
interface Links {
  readonly forward: Float64Array
  readonly backward: Float64Array
  readonly topic: Float64Array
  /** The heading it is under, or itself. */
  readonly heading: Int32Array
  /** Its table's header, or itself. */
  readonly header: Int32Array
}

function linksOf(units: ReadonlyArray<Unit>): Links {
  const forward = new Float64Array(units.length)
  const backward = new Float64Array(units.length)
  const topic = new Float64Array(units.length)
  const heading = new Int32Array(units.length)
  const header = new Int32Array(units.length)
  let section = -1
  units.forEach(({ opens, kind, tokens, needs }, index) => {
    if (kind === "heading") section = index
    else if (opens === "page") section = -1
    forward[index] = FORWARD[opens]
    backward[index] = BACKWARD[opens]
    topic[index] = TOPIC[opens] / (1 + tokens / TOPIC_REACH_TOKENS)
    heading[index] = section === -1 ? index : section
    header[index] = kind === "row" ? (needs[0] ?? index) : index
  })
  return { forward, backward, topic, heading, header }
}

/** Ends a fading match at zero: arithmetic on denormal numbers is many times slower. */
const fade = (strength: number, share: number): number => (strength > 1e-3 ? strength * share : 0)

/** Each unit's sum, over the terms, of the term's rarity times its strongest presence in or around the unit. */
function matchScores(units: ReadonlyArray<Unit>, terms: ReadonlyArray<Term>): Float64Array {
  const count = units.length
  const { forward, backward, topic, heading, header } = linksOf(units)
  const scores = new Float64Array(count)
  const own = new Float64Array(count)
  const nearBefore = new Float64Array(count)
  const topicBefore = new Float64Array(count)
  for (const term of terms) {
    own.fill(0)
    let holders = 0
    for (const index of term.units) if (own[index]!++ === 0) holders++
    const weight = term.weight * Math.log(1 + (count - holders + 0.5) / (holders + 0.5))
    let previous = -1
    for (const index of term.units) {
      if (index === previous) continue
      previous = index
      own[index] = (own[index]! * (1 + SATURATION)) / (own[index]! + SATURATION)
      if (units[index]!.kind !== "menu") continue
      // A menu says nothing about the text around it.
      scores[index]! += weight * own[index]!
      own[index] = 0
    }
    let near = 0
    let about = 0
    for (let index = 0; index < count; index++) {
      nearBefore[index] = near = Math.max(own[index]!, fade(near, forward[index]!))
      topicBefore[index] = about = Math.max(own[index]!, fade(about, topic[index]!))
    }
    near = about = 0
    for (let index = count - 1; index >= 0; index--) {
      near = Math.max(own[index]!, near)
      about = Math.max(own[index]!, about)
      const above = Math.max(own[heading[index]!]!, own[header[index]!]!)
      const presence = Math.max(near, nearBefore[index]!, SECTION_SHARE * above)
      scores[index]! += weight * (presence + TOPIC_WEIGHT * Math.max(about, topicBefore[index]!))
      near = fade(near, backward[index]!)
      about = fade(about, topic[index]!)
    }
  }
  return scores
}

/** How likely each unit is to hold the answer. It is 0 where nothing nearby matches the query. */
export function scoreUnits(texts: ReadonlyArray<string>, units: ReadonlyArray<Unit>, query: string): Float64Array {
  const terms = findTerms(texts, units, query)
  if (terms.length === 0) return new Float64Array(units.length)
  const scores = matchScores(units, terms)
  const wantsNumber = ASKS_FOR_NUMBER.test(query)
  let tokensBefore = 0
  units.forEach(({ page, start, end, tokens, kind, opens }, index) => {
    if (opens === "page") tokensBefore = 0
    const lead = 1 + LEAD_BONUS / (1 + tokensBefore / LEAD_TOKENS)
    if (kind !== "menu") tokensBefore += tokens
    if (scores[index] === 0) return
    const rank = 1 + RANK_BONUS / (1 + page / 4)
    const number = wantsNumber && /\d/.test(texts[page]!.slice(start, end)) ? NUMBER_BONUS : 1
    const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * tokens) / USUAL_UNIT_TOKENS
    scores[index]! *= (lead * rank * number) / length
  })
  return scores
}
