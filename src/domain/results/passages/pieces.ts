import { lineEnd } from "../../markdown/blocks.ts"
import { UNBREAKABLE } from "../../markdown/inline.ts"
import { pageEnd, tokensIn } from "../../text/tokens.ts"

const SENTENCE_END = String.raw`[.!?]["'”’)\]*_]{0,3}(?:\[\d{1,3}\]){0,5}\s+(?![\sa-z])|[。！？।؟][”’」』）]{0,2}\s*|(?<=[\u4e00-\u9fff])[!?]+\s*`
const CLAUSE_END = String.raw`[,;:]\s+|[，；：](?!\d)\s*|(?<!\d)[，；：]|[.!?]\s+|(?<=[\u4e00-\u9fff])[,; ]|\n`
const ABBREVIATION =
  /(?:^|[\s(.])(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|Sen|Rep|Gov|No|Vol|Figs?|Eq|Sec|al|vs?|cf|ca?|pp?|e\.g|i\.e)$/

// A link or a code span matches first, and is stepped over.
const outsideLinks = (boundary: string): RegExp => new RegExp(`${UNBREAKABLE}|(${boundary})`, "g")
const SENTENCES = outsideLinks(SENTENCE_END)
const CLAUSES = outsideLinks(CLAUSE_END)
const WORDS = outsideLinks(String.raw`\s+`)

/** A shorter piece joins the next: alone it says little. */
const MIN_SENTENCE_CHARS = 14

function cutAt(boundary: RegExp, text: string, minChars: number): Array<string> {
  const pieces: Array<string> = []
  let from = 0
  boundary.lastIndex = 0
  for (let match = boundary.exec(text); match !== null; match = boundary.exec(text)) {
    const to = boundary.lastIndex
    if (match[4] === undefined || to - from < minChars || to === text.length) continue
    if (text[match.index] === "." && ABBREVIATION.test(text.slice(Math.max(0, match.index - 6), match.index))) continue
    pieces.push(text.slice(from, to))
    from = to
  }
  pieces.push(text.slice(from))
  return pieces
}

export const sentencesOf = (prose: string): Array<string> => cutAt(SENTENCES, prose, MIN_SENTENCE_CHARS)

function cutAnywhere(text: string, maxTokens: number): Array<string> {
  const pieces: Array<string> = []
  for (let from = 0, to = 0; from < text.length; from = to)
    pieces.push(text.slice(from, (to = pageEnd(text, from, maxTokens))))
  return pieces
}

/** Joins neighbouring pieces of a text for as long as they stay within `maxTokens`. */
function pack(
  text: string,
  pieces: ReadonlyArray<string>,
  maxTokens: number,
  tokensOf: (piece: string) => number,
): Array<string> {
  const starts: Array<number> = []
  let at = 0
  let tokens = Infinity
  for (const piece of pieces) {
    const more = tokensOf(piece)
    tokens += more
    if (tokens > maxTokens) {
      starts.push(at)
      tokens = more
    }
    at += piece.length
  }
  return starts.map((start, index) => text.slice(start, starts[index + 1]))
}

/** Cuts a sentence that is too long to keep whole: at clauses, else at words, else between characters. */
export function clausesOf(sentence: string, maxTokens: number, tokensOf: (piece: string) => number): Array<string> {
  const unlessShort = (cut: (piece: string) => Array<string>) => (piece: string) =>
    tokensOf(piece) <= maxTokens ? [piece] : cut(piece)
  const pieces = cutAt(CLAUSES, sentence, 8)
    .flatMap(unlessShort((clause) => cutAt(WORDS, clause, 1)))
    .flatMap(unlessShort((word) => (word.includes("](") && word.length < 3000 ? [word] : cutAnywhere(word, maxTokens))))
  return pack(sentence, pieces, maxTokens, tokensOf)
}

/** Shorter code stays whole, and shorter definitions stay together. */
const WHOLE_CODE_TOKENS = 120
const MIN_CODE_TOKENS = 20

/** Cuts long code between its definitions; a long definition at its blank lines; and what has none between lines. */
export function* codePiecesOf(code: string, maxTokens: number): Generator<string> {
  const limit = Math.min(maxTokens, WHOLE_CODE_TOKENS)
  if (pageEnd(code, 0, limit) === code.length) return yield code
  const margin = code.search(/[^ \t]|$/)
  let from = 0
  let tokens = 0
  let afterBlank = false
  for (let line = 0, next = 0; line < code.length; line = next) {
    next = lineEnd(code, line)
    const source = code.slice(line, next)
    const indent = source.search(/\S/)
    const isHuge = pageEnd(source, 0, limit) < source.length
    const more = isHuge ? Infinity : tokensIn(source)
    const opens = indent !== -1 && indent <= margin && !/^\s*[)\]}]/.test(source)
    const enough = afterBlank && opens ? MIN_CODE_TOKENS : afterBlank || opens ? limit / 2 : Infinity
    if (line > from && indent !== -1 && (tokens >= enough || tokens + more > limit)) {
      yield code.slice(from, line)
      from = line
      tokens = 0
    }
    if (isHuge) {
      for (let to = 0; from < next; from = to) yield code.slice(from, (to = Math.min(next, pageEnd(code, from, limit))))
    } else tokens += more
    afterBlank = indent === -1
  }
  if (from < code.length) yield code.slice(from)
}
