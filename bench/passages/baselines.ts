export type Counter = (text: string) => number

/** A half-open range of a page. */
export type Span = readonly [start: number, end: number]

const CJK = /[\u3000-\u9fff\uff00-\uffef]/g

/** The rule of thumb: a token is one CJK character or four others. */
export function roughTokens(text: string): number {
  const cjk = text.match(CJK)?.length ?? 0
  return cjk + (text.length - cjk) / 4
}

/** The longest start of the page that fits. */
export function cutFromTop(page: string, budget: number, count: Counter): Array<Span> {
  let fits = 0
  let tooLong = page.length + 1
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1
    if (count(page.slice(0, middle)) <= budget) fits = middle
    else tooLong = middle
  }
  return [[0, fits]]
}

function wordsAndBigrams(text: string): Array<string> {
  const bigrams = (text.match(/[\u3400-\u9fff]+/g) ?? []).flatMap((run) =>
    Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2)),
  )
  return [...(text.toLowerCase().match(/[a-z0-9]+/g) ?? []), ...bigrams]
}

/** Plain BM25 over a page's sentences (k1 1.2, b 0.75): the best that fit, with nothing charged for gaps. */
export function sentenceBm25(page: string, count: Counter): (query: string, budget: number) => Array<Span> {
  let start = 0
  const sentences = page
    .split(/(?<=[.!?]\s|[。！？\n])/)
    .map((text) => {
      const span: Span = [start, (start += text.length)]
      return { span, tokens: count(text.trim()), terms: wordsAndBigrams(text) }
    })
    .filter((sentence) => sentence.tokens > 0)
  const meanLength = sentences.reduce((sum, { terms }) => sum + terms.length, 0) / sentences.length
  const frequency = new Map<string, number>()
  for (const { terms } of sentences)
    for (const term of new Set(terms)) frequency.set(term, (frequency.get(term) ?? 0) + 1)

  const score = (terms: ReadonlyArray<string>, wanted: ReadonlyArray<string>): number =>
    wanted.reduce((sum, term) => {
      const holders = frequency.get(term) ?? 0
      const occurrences = holders === 0 ? 0 : terms.filter((other) => other === term).length
      const idf = Math.log(1 + (sentences.length - holders + 0.5) / (holders + 0.5))
      return sum + (idf * occurrences * 2.2) / (occurrences + 1.2 * (0.25 + (0.75 * terms.length) / meanLength))
    }, 0)

  return (query, budget) => {
    const wanted = [...new Set(wordsAndBigrams(query))]
    const ranked = sentences.map((sentence) => ({ sentence, score: score(sentence.terms, wanted) }))
    const kept: Array<Span> = []
    let left = budget
    for (const { sentence } of ranked.sort((a, b) => b.score - a.score)) {
      if (sentence.tokens > left) continue
      left -= sentence.tokens
      kept.push(sentence.span)
    }
    return kept
  }
}
