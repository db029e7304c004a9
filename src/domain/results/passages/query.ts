import { escape } from "effect/RegExp"
import { stemmer } from "stemmer"

/** One thing that a query asks for, which a page may hold. */
export interface Term {
  /** The query's word that it comes from. */
  readonly word: string
  /** A "literal" is an identifier, a flag or a symbol as it was typed, and a "phrase" was in quotes. */
  readonly kind: "word" | "literal" | "phrase"
  readonly weight: number
}

/** A query's terms, and how to find each: by its index in `terms`. */
export interface Query {
  readonly text: string
  readonly terms: ReadonlyArray<Term>
  /** By stem, by prefix, by character or by pair of characters. */
  readonly byKey: ReadonlyMap<string | number, number>
  readonly byPattern: ReadonlyMap<RegExp, number>
}

/** Scoring takes time for each term, so a pasted page of a query is read only this far. */
const MAX_TERMS = 128

/** No language has longer words, and the stemmer's patterns are slow on them. */
const MAX_WORD_CHARS = 40

/** A word's weight of 1 is shared with its first letters, which match forms the stemmer misses, in any language. */
const PREFIX_CHARS = 4
const PREFIX_WEIGHT = 0.4

/** A two-character word is two characters and a pair, so it weighs about as much as a spaced word. */
const CHARACTER_WEIGHT = 0.3
const CHARACTER_PAIR_WEIGHT = 0.4

const STOP_WORDS = new Set(
  (
    "a about after also an and any are as at be been being but by can could did do does during for from had has have " +
    "he her his how i if in into is it its many me much my of on or s she should so some such than that the their " +
    "them then there these they this those to was we were what when where which who whom whose why will with would " +
    "you your vs versus difference between mean meaning"
  ).split(" "),
)
const CHINESE_QUESTION_WORDS =
  /为什么|什么时候|是什么|什么|怎么样|怎么办|怎么|怎样|如何|多少|是否|区别|意思|含义|哪[一个些里种位]*|[谁吗呢]/g
const CHINESE_PARTICLES = "的了是在和与有被为个"

/** Scripts whose words are not set apart by spaces, or carry their particles: matched by characters and pairs. */
export function isUnspaced(code: number): boolean {
  return code >= 0x3040 ? code < 0xd800 : code >= 0xe00 && code < 0xf00
}

const ASCII_WORD = Uint8Array.from({ length: 0x80 }, (_, code) => Number(/[a-z\d]/i.test(String.fromCharCode(code))))

export function isWordCharacter(code: number): boolean {
  if (code < 0x80) return ASCII_WORD[code] === 1
  return code >= 0xc0 && code < 0x2000 && !isUnspaced(code)
}

function fold(word: string): string {
  const lower = word.slice(0, MAX_WORD_CHARS).toLowerCase().replaceAll("_", "")
  return /^\w*$/.test(lower) ? lower : lower.normalize("NFD").replace(/[\u0300-\u036f]/g, "")
}

export const pairKey = (first: number, second: number): number => (first << 16) | second

/** A word's stem, then its first letters if it has enough. */
export function keysOf(word: string): Array<string> {
  const folded = fold(word)
  const hasPrefix = folded.length >= PREFIX_CHARS && !/\d/.test(folded)
  return hasPrefix ? [stemmer(folded), `${folded.slice(0, PREFIX_CHARS)}*`] : [stemmer(folded)]
}

/** The words of an identifier such as `maxSockets`. */
const wordsOf = (word: string): Array<string> => word.split(/(?<=[a-z])(?=[A-Z])/)

const SYMBOL = /[-<>=|&#@?!~^+]/

/** Matches `--ff` but not `--ff-only`, and `->` but not `->>`. Case tells short flags apart, as `-s` from `-S`. */
function literalPattern(literal: string): RegExp {
  // Beside any other symbol, an asterisk is emphasis.
  const edge = (character: string): string =>
    /\w/.test(character) ? "[\\w-]" : character === "*" ? "[*=]" : SYMBOL.test(character) ? SYMBOL.source : "(?!)"
  const before = literal.startsWith("-") ? String.raw`[\w-]` : edge(literal[0]!)
  // In a table, a bar is escaped.
  const spelling = escape(literal).replaceAll("\\|", String.raw`\\?\|`)
  const pattern = `${spelling}(?<!${before}${spelling})(?!${edge(literal.at(-1)!)})`
  return new RegExp(pattern, literal.length <= 4 ? "g" : "gi")
}

/** What is typed with marks in it, such as `fs.cp`, `--soft`, `%ai` or `->>`, without the punctuation of a sentence. */
function literalsOf(query: string): Array<string> {
  return query.split(/[\s\u3000-\uffff“”]+/).flatMap((typed) => {
    const bare = typed
      .replace(/^(["'`])(.+)\1[,.?]?$/, "$2")
      .replace(/^["(](?=\w)|(?<=[\w)])[,.;:?!"]+$/g, "")
      .replace(/(?<=\w)\(\)$|(?<=^[^(]*\w)\)$|['’]s$/, "")
    // In `nargs='+'` and `shell=True`, each side counts too.
    const sides = /^([\w.-]+)=(.+)$/.exec(bare)?.slice(1) ?? []
    return [bare, ...sides].filter(
      (each) => /[^\p{L}\d]|[a-z][A-Z]/u.test(each) && !/^[-–—?,.:&"]$/.test(each) && each.length <= 80,
    )
  })
}

/** Matches the words in order, whatever the case, the white space and the emphasis between them. */
const phrasePattern = (phrase: string): RegExp => {
  const marks = "[`*_]{0,3}"
  const words = phrase
    .trim()
    .split(/\s+/)
    .map((word) => (word.match(/\w+|[^]/gu) ?? []).map(escape).join(marks))
  const pattern = words.join(String.raw`[\s\x60*_]{1,40}`).replace(/['’]/g, "['’]")
  return new RegExp(
    `${/^\s*\w/.test(phrase) ? "(?<![a-z\\d])" : ""}${pattern}${/\w\s*$/.test(phrase) ? "(?![a-z\\d])" : ""}`,
    "gi",
  )
}

const QUOTED = /(?<![-\w])["“]([^"“”]{2,300})["”]/g
const WORD = /[A-Za-z\d\u00c0-\u0dff\u0f00-\u1fff]+|[\u0e00-\u0eff\u3040-\ud7ff]+/g

function read(text: string, searched: string, stopWords: ReadonlySet<string>): Query {
  const terms: Array<Term> = []
  const byKey = new Map<string | number, number>()
  const byPattern = new Map<RegExp, number>()
  const add = <Key>(index: Map<Key, number>, key: Key, term: Term): void => {
    if (!index.has(key) && terms.length < MAX_TERMS) index.set(key, terms.push(term) - 1)
  }
  for (const [, word = ""] of text.matchAll(QUOTED)) {
    if (word.trim() !== "") add(byPattern, phrasePattern(word), { word, kind: "phrase", weight: 1 })
  }
  for (const word of [...new Set(literalsOf(searched))].slice(0, 12)) {
    add(byPattern, literalPattern(word), { word, kind: "literal", weight: 1 })
  }
  for (const [word] of searched.matchAll(WORD)) {
    if (isUnspaced(word.charCodeAt(0))) {
      for (let at = 0; at < word.length; at++) {
        const code = word.charCodeAt(at)
        if (!CHINESE_PARTICLES.includes(word[at]!)) add(byKey, code, { word, kind: "word", weight: CHARACTER_WEIGHT })
        if (at === 0) continue
        add(byKey, pairKey(word.charCodeAt(at - 1), code), { word, kind: "word", weight: CHARACTER_PAIR_WEIGHT })
      }
      continue
    }
    const parts = wordsOf(word)
    if (parts.length > 1) add(byKey, keysOf(word)[0]!, { word, kind: "word", weight: 0.5 })
    for (const part of parts.filter((each) => !stopWords.has(each.toLowerCase()))) {
      const [stem, prefix] = keysOf(part)
      const weight = parts.length > 1 ? 1 / parts.length : 1
      add(byKey, stem!, { word, kind: "word", weight: prefix === undefined ? weight : weight * (1 - PREFIX_WEIGHT) })
      if (prefix !== undefined) add(byKey, prefix, { word, kind: "word", weight: weight * PREFIX_WEIGHT })
    }
  }
  return { text, terms, byKey, byPattern }
}

export function readQuery(text: string): Query {
  const normal = text.normalize("NFKC")
  const query = read(text, normal.replace(CHINESE_QUESTION_WORDS, " "), STOP_WORDS)
  // A query such as "the who" has nothing else to go by.
  return query.byKey.size > 0 ? query : read(text, normal, new Set())
}
