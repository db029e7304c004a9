import { pageEnd, spanTokens } from "../../text/tokens.ts"

/** Receives a piece of a text, its cost, and whether it begins a sentence. */
export type PieceSink = (start: number, end: number, tokens: number, opensSentence: boolean) => void

/** A shorter piece joins its neighbour: alone it says little. */
const MIN_PIECE_CHARS = 8

/** A longer sentence is cut into clauses, so that its relevant half can be kept without the other. */
const MAX_SENTENCE_TOKENS = 36
const MIN_CLAUSE_TOKENS = 12

/** Text that runs on for longer without punctuation is cut into fragments. */
const MAX_CLAUSE_TOKENS = 80
const FRAGMENT_TOKENS = 40

const SENTENCE_END = /[.!?]["'”’)\]*_]{0,3}(?:\[\d{1,3}\]){0,5}\s+(?![\sa-z])|[。！？।؟][”’」』）]{0,2}\s*/g
const CLAUSE_END = /[,;:]\s+|[，；：](?!\d)\s*|(?<!\d)[，；：]|[.!?]\s+/g
const ABBREVIATION =
  /(?:^|[\s(.])(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|No|Vol|Figs?|Eq|Sec|al|vs?|cf|ca?|pp?|e\.g|i\.e)$/

function endsAbbreviation(prose: string, stop: number): boolean {
  return prose[stop] === "." && ABBREVIATION.test(prose.slice(Math.max(0, stop - 6), stop))
}

/** Cuts at words, or anywhere but inside a number where there are none. */
export function splitAnywhere(text: string, start: number, end: number, maxTokens: number, sink: PieceSink): void {
  const span = text.slice(start, end)
  for (let from = 0; from < span.length;) {
    const to = pageEnd(span, from, Math.min(maxTokens, FRAGMENT_TOKENS))
    sink(start + from, start + to, spanTokens(span, from, to), from === 0)
    from = to
  }
}

function splitClauses(text: string, start: number, end: number, maxTokens: number, sink: PieceSink): void {
  const sentence = text.slice(start, end)
  const clauseSink: PieceSink = (from, to, tokens) => sink(from, to, tokens, from === start)
  let from = 0
  let counted = 0
  let tokens = 0
  while (from < sentence.length) {
    CLAUSE_END.lastIndex = counted + MIN_PIECE_CHARS
    const next = CLAUSE_END.test(sentence) ? CLAUSE_END.lastIndex : sentence.length
    const to = sentence.length - next < MIN_PIECE_CHARS ? sentence.length : next
    tokens += spanTokens(sentence, counted, to)
    counted = to
    if (tokens < MIN_CLAUSE_TOKENS && to < sentence.length) continue
    if (tokens <= Math.min(maxTokens, MAX_CLAUSE_TOKENS)) clauseSink(start + from, start + to, tokens, false)
    else splitAnywhere(text, start + from, start + to, maxTokens, clauseSink)
    from = to
    tokens = 0
  }
}

/** Cuts prose into sentences, and long sentences into clauses. The pieces tile the span. */
export function splitProse(text: string, start: number, end: number, maxTokens: number, sink: PieceSink): void {
  const prose = text.slice(start, end)
  for (let from = 0; from < prose.length;) {
    SENTENCE_END.lastIndex = from + MIN_PIECE_CHARS
    let stop = SENTENCE_END.exec(prose)
    while (stop !== null && endsAbbreviation(prose, stop.index)) stop = SENTENCE_END.exec(prose)
    const to = stop === null ? prose.length : SENTENCE_END.lastIndex
    const tokens = spanTokens(prose, from, to)
    if (tokens <= Math.min(maxTokens, MAX_SENTENCE_TOKENS)) sink(start + from, start + to, tokens, true)
    else splitClauses(text, start + from, start + to, maxTokens, sink)
    from = to
  }
}
