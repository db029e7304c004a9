import { pacer, type Steps } from "../../steps.ts"
import { isUnspaced, isWordCharacter, keysOf, pairKey, type Query } from "./query.ts"

/** A piece of text. Those of one block run on from each other. */
export interface Searched {
  readonly plain: string
  readonly block: object
}

/** Where a query's terms occur, and which other words the units hold. */
export interface Matches {
  /** For each term, the units that hold it, in ascending order. */
  readonly holders: ReadonlyArray<ReadonlyArray<number>>
  /** Hashes of the words that the query lacks, unit after unit. */
  readonly others: Uint16Array
  /** Where each unit's hashes start in `others`, and last where they end. */
  readonly othersAt: Uint32Array
  /** How many of each unit's words the query has. */
  readonly matched: Uint16Array
}

export const HASHES = 1 << 14

/** Set in the hash of a number, or of a capitalised word inside a sentence: the usual answers to questions of fact. */
export const PROPER = HASHES >> 1

const UNDERSCORE = 95
const NO_TERMS: ReadonlyArray<number> = []

const isLower = (code: number): boolean => code >= 97 && code <= 122
const isUpper = (code: number): boolean => code >= 65 && code <= 90
const hashOf = (seed: number): number => Math.imul(seed, 0x9e3779b1) >>> 19

/** A slot for a word's first two characters, in either case. It spares nearly every word of a page the stemmer. */
const openingSlot = (word: string, start: number, end: number): number =>
  ((word.charCodeAt(start) & 31) << 5) | (end - start > 1 ? word.charCodeAt(start + 1) & 31 : 0)

function* findWords(
  units: ReadonlyArray<Searched>,
  query: Query,
  holders: Array<Array<number>>,
): Steps<Omit<Matches, "holders">> {
  const { byKey } = query
  const openings = new Uint8Array(1024)
  const characters = new Uint8Array(1024)
  for (const key of byKey.keys()) {
    if (typeof key !== "string") characters[key & 1023] = 1
    // A stem of two letters may end otherwise than its word, as "ti" does for "ty".
    else if (key.length === 2) openings.fill(1, openingSlot(key, 0, 1), openingSlot(key, 0, 1) + 32)
    else openings[openingSlot(key, 0, key.length)] = 1
  }
  const known = new Map<string, ReadonlyArray<number>>()
  const termsOf = (text: string, start: number, end: number): ReadonlyArray<number> => {
    const startsInAscii = text.charCodeAt(start) < 0x80 && (end - start < 2 || text.charCodeAt(start + 1) < 0x80)
    if (startsInAscii && openings[openingSlot(text, start, end)] === 0) return NO_TERMS
    const word = text.slice(start, end)
    let terms = known.get(word)
    if (terms === undefined) known.set(word, (terms = keysOf(word).flatMap((key) => byKey.get(key) ?? [])))
    return terms
  }
  const record = (term: number | undefined, unit: number): boolean => {
    if (term !== undefined && holders[term]!.at(-1) !== unit) holders[term]!.push(unit)
    return term !== undefined
  }

  const others = new Uint16Array(units.reduce((sum, { plain }) => sum + plain.length, 0))
  const othersAt = new Uint32Array(units.length + 1)
  const matched = new Uint16Array(units.length)

  const scan = (text: string, unit: number): void => {
    let count = othersAt[unit]!
    let wordStart = 0
    for (let at = 0; at < text.length;) {
      let code = text.charCodeAt(at)
      if (!isWordCharacter(code)) {
        // `NULL_GLOB` is also one word, which `nullglob` and `nullGlob` match.
        if (code !== UNDERSCORE || wordStart === at) wordStart = at + 1
        at++
        if (!isUnspaced(code)) continue
        const before = at > 1 ? text.charCodeAt(at - 2) : 0
        const mayMatch = characters[code & 1023] === 1
        if (mayMatch && record(byKey.get(code), unit)) matched[unit]!++
        else if (isUnspaced(before)) others[count++] = hashOf(pairKey(before, code))
        if (mayMatch && isUnspaced(before)) record(byKey.get(pairKey(before, code)), unit)
        continue
      }
      // A word ends at a capital too, so that the parts of `maxSockets` match.
      const start = at
      let seed = 0
      let wasLower = false
      do {
        seed = (Math.imul(seed, 31) + (code | 32)) | 0
        wasLower = isLower(code)
        code = ++at < text.length ? text.charCodeAt(at) : 0
      } while (isWordCharacter(code) && !(wasLower && isUpper(code)))
      if (wordStart < start && !isWordCharacter(code))
        for (const term of termsOf(text, wordStart, at)) record(term, unit)
      const terms = termsOf(text, start, at)
      if (terms.length === 0) {
        const initial = text.charCodeAt(start)
        others[count++] = hashOf(seed) | (initial <= 57 || (start > 1 && isUpper(initial)) ? PROPER : 0)
        continue
      }
      matched[unit]!++
      for (const term of terms) record(term, unit)
    }
    othersAt[unit + 1] = count
  }

  const pauseIsDue = pacer()
  for (let unit = 0; unit < units.length; unit++) {
    scan(units[unit]!.plain, unit)
    if (pauseIsDue(units[unit]!.plain.length)) yield
  }
  return { others, othersAt, matched }
}

/** Matches run over a whole block, since a phrase may span its sentences. */
function* findPatterns(
  units: ReadonlyArray<Searched>,
  { byPattern }: Query,
  holders: Array<Array<number>>,
): Steps<void> {
  const pauseIsDue = pacer()
  for (let first = 0, next = 0; first < units.length && byPattern.size > 0; first = next) {
    let text = ""
    while (units[next]?.block === units[first]!.block && text.length < 40_000) text += units[next++]!.plain
    for (const [pattern, term] of byPattern) {
      let unit = first
      let unitStart = 0
      pattern.lastIndex = 0
      for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
        for (; ; unitStart += units[unit++]!.plain.length) {
          const unitEnd = unitStart + units[unit]!.plain.length
          if (unitEnd > match.index && holders[term]!.at(-1) !== unit) holders[term]!.push(unit)
          if (unitEnd >= pattern.lastIndex) break
        }
      }
    }
    if (pauseIsDue(text.length)) yield
  }
}

export function* findMatches(units: ReadonlyArray<Searched>, query: Query): Steps<Matches> {
  const holders = query.terms.map((): Array<number> => [])
  yield* findPatterns(units, query, holders)
  return { holders, ...(yield* findWords(units, query, holders)) }
}
