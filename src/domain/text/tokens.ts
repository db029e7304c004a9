const LOWER = 0
const UPPER = 1
const DIGIT = 2
const SPACE = 3
const NEWLINE = 4
const PUNCTUATION = 5
const ACCENTED = 6
const ALPHABET = 7
const SYMBOL = 8
const HAN = 9
const SYLLABLE = 10
const SURROGATE = 11
const TRADITIONAL = 12

/** Costs are whole hundredths of a token, so that sums are exact. */
const SCALE = 100

/** The share of a full slice that `pageEnd` gives up to end on a boundary. */
const BOUNDARY_REACH = 0.25

/** Where a slice may end, best first: after a paragraph, a line, a sentence, a clause or a word. */
const BOUNDARIES = [/\n\r?\n/g, /\n/g, /[.!?]\s|[。！？]/g, /[\s，；、]/g]

/** Unicode orders Han by radical, and keeps the Traditional forms of 糹, 言, 貝, 車, 金, 門 and 頁 in runs of their own. */
function hasTraditionalRadical(code: number): boolean {
  if (code < 0x8a01) return code >= 0x7d30 && code <= 0x7e9e
  if (code < 0x91d2) return code <= 0x8b9f || (code >= 0x8c9d && code <= 0x8d1c) || (code >= 0x8eca && code <= 0x8f65)
  return code <= 0x9484 || (code >= 0x9580 && code <= 0x95e7) || (code >= 0x9801 && code <= 0x9874)
}

function kindOf(code: number): number {
  if (code < 0x80) {
    if (code >= 97 && code <= 122) return LOWER
    if (code === 32 || code === 9) return SPACE
    if (code >= 65 && code <= 90) return UPPER
    if (code >= 48 && code <= 57) return DIGIT
    return code === 10 || code === 13 ? NEWLINE : PUNCTUATION
  }
  if (code >= 0x3100 && code < 0xa000) return hasTraditionalRadical(code) ? TRADITIONAL : HAN
  if (code < 0xc0) return SYMBOL
  if (code < 0x370) return ACCENTED
  if (code < 0x2000) return ALPHABET
  if (code < 0x3040) return SYMBOL
  if (code < 0xd800) return SYLLABLE
  return code < 0xe000 ? SURROGATE : SYMBOL
}

/**
 * What a character adds, given the kind before it and how many of its own kind precede it. A tokenizer starts a token
 * where the kind changes, so starts are dear and continuations cheap. The figures are fitted to o200k_base.
 */
function costOf(kind: number, before: number, run: number): number {
  switch (kind) {
    case LOWER:
      if (run > 0) return run < 7 ? 3 : run < 16 ? 10 : 50
      if (before === SPACE) return 94
      return before === UPPER || before === ACCENTED ? 3 : 76
    case SPACE:
      return run === 0 ? 0 : run === 1 ? 78 : 4
    case HAN:
      return run === 0 ? 85 : 82
    // Traditional text costs more throughout, and these characters are the cheap way to notice it.
    case TRADITIONAL:
      return 220
    case UPPER:
      if (run > 0) return 15
      return before === LOWER || before === DIGIT ? 135 : 102
    case PUNCTUATION:
      return run === 0 ? 73 : run < 4 ? 27 : 12
    case DIGIT:
      if (run % 3 !== 0) return 0
      return before === SPACE ? 220 : 125
    case NEWLINE:
      return run > 0 || before === PUNCTUATION || before === SYMBOL ? 4 : 88
    case ACCENTED:
      return 150
    case ALPHABET:
      return 30
    case SYLLABLE:
      return 70
    case SURROGATE:
      return 88
    default:
      return 60
  }
}

const KINDS = 13

/** Past this run, costs repeat every three characters. */
const RUNS = 19

/** `kindOf` and `costOf` as tables, which are faster. A state is the last kind and its run. */
const ASCII_KINDS = Uint8Array.from({ length: 0x80 }, (_, code) => kindOf(code))
const COSTS = new Uint8Array(KINDS * RUNS * KINDS)
const NEXT_STATES = new Uint16Array(COSTS.length)
for (let step = 0; step < COSTS.length; step++) {
  const kind = step % KINDS
  const before = Math.floor(step / KINDS / RUNS)
  const run = kind === before ? (Math.floor(step / KINDS) % RUNS) + 1 : 0
  COSTS[step] = costOf(kind, before, run)
  NEXT_STATES[step] = (kind * RUNS + (run < RUNS ? run : run - 3)) * KINDS
}

/** Reads from `start` up to `end`, stopping before the character that would take the cost past `limit`. */
function scan(text: string, start: number, end: number, limit: number): { cost: number; stop: number } {
  let cost = 0
  let state = NEWLINE * RUNS * KINDS
  let stop = start
  for (; stop < end; stop++) {
    const code = text.charCodeAt(stop)
    const step = state + (code < 0x80 ? ASCII_KINDS[code]! : kindOf(code))
    if (cost + COSTS[step]! > limit) break
    cost += COSTS[step]!
    state = NEXT_STATES[step]!
  }
  return { cost, stop }
}

/** The estimate, not rounded, so that the parts of a text add up to about the whole. */
export const tokensIn = (text: string): number => scan(text, 0, text.length, Infinity).cost / SCALE

/** A cheap estimate of the tokens a model would count in `text`. */
export function estimateTokens(text: string): number {
  return text === "" ? 0 : Math.max(1, Math.ceil(tokensIn(text)))
}

const isDigitAt = (text: string, at: number): boolean => kindOf(text.charCodeAt(at)) === DIGIT

/** Whether the character at `at` is a digit, or the point or comma between two. */
function isInNumber(text: string, at: number): boolean {
  if (isDigitAt(text, at)) return true
  return (text[at] === "." || text[at] === ",") && isDigitAt(text, at - 1) && isDigitAt(text, at + 1)
}

/** Even a family's emoji is shorter. */
const MAX_CHARACTER_UNITS = 32

/** Where the character that holds `at` starts, counting a letter with its accents, or a joined emoji, as one. */
export function characterStart(text: string, at: number): number {
  if (at >= text.length || (text.charCodeAt(at) < 0x300 && text.charCodeAt(at - 1) !== 0x200d)) return at
  const from = Math.max(0, at - MAX_CHARACTER_UNITS)
  const index = (characters ??= new Intl.Segmenter()).segment(text.slice(from, at + 2)).containing(at - from)!.index
  if (index > 0 || from === 0) return from + index
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at
}

let characters: Intl.Segmenter | undefined

/** A cut at or just before `limit` that leaves a number whole if it can, and a character always. */
function hardCut(text: string, offset: number, limit: number): number {
  let cut = limit
  while (cut > offset && isInNumber(text, cut) && isInNumber(text, cut - 1)) cut--
  if (cut === offset) cut = Math.max(limit, offset + 1)
  while (characterStart(text, cut) <= offset) cut++
  return characterStart(text, cut)
}

/**
 * Where a slice of `text` from `offset` should end to fit `maxTokens`, on the best boundary near the limit.
 * It advances by at least one character, even one that does not fit.
 */
export function pageEnd(text: string, offset: number, maxTokens: number): number {
  const { stop } = scan(text, offset, text.length, Math.floor(maxTokens) * SCALE)
  if (stop >= text.length) return text.length
  const from = stop - Math.ceil((stop - offset) * BOUNDARY_REACH)
  const tail = text.slice(from, stop)
  for (const boundary of BOUNDARIES) {
    let end = 0
    while (boundary.test(tail)) end = boundary.lastIndex
    if (end > 0) return from + end
  }
  return hardCut(text, offset, stop)
}
