import { shareBudget, withPassages } from "../results/cut.ts"
import type { Hit, Page } from "../results/results.ts"
import { estimateTokens, pageEnd } from "../text/tokens.ts"

/** Pages within one budget: the best passages when there are words to answer, else a stretch of each from `offset`. */
export const cutPages = (hits: ReadonlyArray<Hit>, words: string, maxTokens: number, offset = 0): Array<Page> => {
  if (words !== "") {
    return withPassages(hits, words, maxTokens).map((hit, index) => {
      const whole = hits[index]?.text ?? ""
      return { ...hit, characters: whole.length, truncated: hit.text !== whole }
    })
  }
  const slice = (text: string, tokens: number): string =>
    offset < text.length && tokens > 0 ? text.slice(offset, pageEnd(text, offset, tokens)) : ""
  const fitsWhole = (text: string): boolean => offset + slice(text, maxTokens).length >= text.length
  const needs = hits.map(({ text }) => (fitsWhole(text) ? estimateTokens(text.slice(offset)) : maxTokens))
  const shares = shareBudget(needs, maxTokens)
  return hits.map((hit, index) => {
    const share = shares[index] ?? 0
    const text = share < maxTokens && share === needs[index] ? hit.text.slice(offset) : slice(hit.text, share)
    const more = offset + text.length < hit.text.length
    return {
      ...hit,
      text,
      characters: hit.text.length,
      truncated: more,
      ...(more && { nextOffset: offset + text.length }),
    }
  })
}

/** The part of the pages that a call asked for. */
export const partOf = (
  hits: ReadonlyArray<Hit>,
  { query = "", offset }: { readonly query?: string; readonly offset?: number },
  maxTokens: number,
): { readonly pages: ReadonlyArray<Page>; readonly notes: ReadonlyArray<string> } => ({
  pages: offset ? cutPages(hits, "", maxTokens, Math.floor(offset)) : cutPages(hits, query.trim(), maxTokens),
  notes: query && offset ? ["With an offset the text comes in page order, so the query was not used."] : [],
})
