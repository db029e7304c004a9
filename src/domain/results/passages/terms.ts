import { stemmer } from "stemmer"
import type { Unit } from "./units.ts"

/** Something a query asks for, and where it occurs. */
export interface Term {
  readonly weight: number
  /** Indexes of units in ascending order, once for each occurrence. */
  readonly units: Array<number>
}

/** Scoring takes time for each term, so a pasted page of a query is read only this far. */
const MAX_TERMS = 96

/** No language has longer words, and the stemmer's patterns are slow on them. */
const MAX_WORD_CHARS = 40

/** A word's weight of 1 is shared with its first letters, which match forms the stemmer misses, in any language. */
const PREFIX_CHARS = 5
const PREFIX_WEIGHT = 0.4

/** A two-character word is two characters and a pair, so it weighs about as much as a spaced word. */
const CHARACTER_WEIGHT = 0.45
const PAIR_WEIGHT = 0.3

const STOP_WORDS = new Set(
  (
    "a about after also an and any are as at be been being but by can could did do does during for from had has have " +
    "he her his how i if in into is it its many me much my of on or s she should so some such than that the their " +
    "them then there these they this those to was we were what when where which who whom whose why will with would " +
    "you your"
  ).split(" "),
)
const CHINESE_QUESTION_WORDS = /为什么|什么时候|什么|怎么样|怎么|怎样|如何|多少|是否|哪[一个些里种位]*|[谁吗呢]/g
const CHINESE_PARTICLES = "的了是在和与有被为个"

/** Scripts whose words are not set apart by spaces, or carry their particles: matched by characters and pairs. */
function isUnspaced(code: number): boolean {
  return code >= 0x3040 ? code < 0xd800 : code >= 0xe00 && code < 0xf00
}

function isWordCharacter(code: number): boolean {
  if (code < 0x80) return ((code | 32) >= 97 && (code | 32) <= 122) || (code >= 48 && code <= 57)
  return code >= 0xc0 && code < 0x2000 && !isUnspaced(code)
}

function wordEnd(text: string, start: number, limit: number): number {
  let end = start + 1
  while (end < limit && isWordCharacter(text.charCodeAt(end))) end++
  return end
}

function fold(word: string): string {
  const lower = word.slice(0, MAX_WORD_CHARS).toLowerCase()
  return /^\w*$/.test(lower) ? lower : lower.normalize("NFD").replace(/[\u0300-\u036f]/g, "")
}

/** A slot for a word's first two characters, in either case. It spares nearly every word of a page the stemmer. */
function openingSlot(text: string, start: number, end: number): number {
  return ((text.charCodeAt(start) & 31) << 5) | (end - start > 1 ? text.charCodeAt(start + 1) & 31 : 0)
}

const pairKey = (first: number, second: number): number => (first << 16) | second
const prefixKey = (word: string): string => (word.length >= PREFIX_CHARS ? `${word.slice(0, PREFIX_CHARS)}*` : "")

interface Vocabulary {
  /** By stem, by prefix, by character or by pair of characters. */
  readonly terms: Map<string | number, Term>
  /** Filters in front of `terms`: by `openingSlot`, and by the low bits of an unspaced character. */
  readonly openings: Uint8Array
  readonly characters: Uint8Array
}

function readQuery(query: string, stopWords: ReadonlySet<string>): Vocabulary {
  const vocabulary: Vocabulary = { terms: new Map(), openings: new Uint8Array(1024), characters: new Uint8Array(1024) }
  const { terms, openings, characters } = vocabulary
  const add = (key: string | number, weight: number): void => {
    if (key !== "") terms.set(key, { weight, units: [] })
  }
  for (let at = 0; at < query.length && terms.size < MAX_TERMS; at++) {
    const code = query.charCodeAt(at)
    if (isUnspaced(code)) {
      characters[code & 1023] = 1
      if (!CHINESE_PARTICLES.includes(query[at]!)) add(code, CHARACTER_WEIGHT)
      const next = query.charCodeAt(at + 1)
      if (isUnspaced(next)) add(pairKey(code, next), PAIR_WEIGHT)
    } else if (isWordCharacter(code)) {
      const end = wordEnd(query, at, query.length)
      const word = fold(query.slice(at, end))
      at = end - 1
      if (stopWords.has(word)) continue
      openings[openingSlot(word, 0, word.length)] = 1
      const prefix = /\d/.test(word) ? "" : prefixKey(word)
      add(stemmer(word), prefix === "" ? 1 : 1 - PREFIX_WEIGHT)
      add(prefix, PREFIX_WEIGHT)
    }
  }
  return vocabulary
}

function termsOfWord(word: string, { terms }: Vocabulary): Array<Term> {
  const folded = fold(word)
  return [terms.get(stemmer(folded)), terms.get(prefixKey(folded))].filter((term) => term !== undefined)
}

function recordMatches(
  text: string,
  unit: Unit,
  index: number,
  vocabulary: Vocabulary,
  known: Map<string, Array<Term>>,
): void {
  const { terms, openings, characters } = vocabulary
  for (let at = unit.start; at < unit.end; at++) {
    const code = text.charCodeAt(at)
    if (isWordCharacter(code)) {
      const start = at
      const end = wordEnd(text, start, unit.end)
      at = end - 1
      const startsInAscii = code < 0x80 && (end - start < 2 || text.charCodeAt(start + 1) < 0x80)
      if (startsInAscii && openings[openingSlot(text, start, end)] === 0) continue
      const word = text.slice(start, end)
      let matched = known.get(word)
      if (matched === undefined) known.set(word, (matched = termsOfWord(word, vocabulary)))
      for (const term of matched) term.units.push(index)
    } else if (characters[code & 1023] === 1 && isUnspaced(code)) {
      terms.get(code)?.units.push(index)
      const next = text.charCodeAt(at + 1)
      if (isUnspaced(next)) terms.get(pairKey(code, next))?.units.push(index)
    }
  }
}

/** The query's terms that occur in the units. */
export function findTerms(texts: ReadonlyArray<string>, units: ReadonlyArray<Unit>, query: string): Array<Term> {
  const plain = query.normalize("NFKC")
  let vocabulary = readQuery(plain.replace(CHINESE_QUESTION_WORDS, " "), STOP_WORDS)
  // A query such as "the who" has nothing else to go by.
  if (vocabulary.terms.size === 0) vocabulary = readQuery(plain, new Set())
  if (vocabulary.terms.size === 0) return []
  const known = new Map<string, Array<Term>>()
  units.forEach((unit, index) => recordMatches(texts[unit.page]!, unit, index, vocabulary, known))
  return [...vocabulary.terms.values()].filter((term) => term.units.length > 0)
}
