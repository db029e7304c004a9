import type { Hit, Page } from "../results/results.ts"
import { listWithin, withPassages } from "../results/cut.ts"
import type { Steps } from "../steps.ts"
import { cutPages } from "./cut.ts"
import { estimateTokens } from "../text/tokens.ts"

const heading = ({ url, title = "" }: Hit): string => `[100] ${url} ${title}\n> `

/**
 * A crawl's pages within one budget, in their order. With hundreds of pages their URLs alone would spend it,
 * so those get a third at most, and the pages that best answer `words` are listed before any other.
 */
export function* cutSite(all: ReadonlyArray<Hit>, words: string, maxTokens: number): Steps<Array<Page>> {
  const hits = all.filter(({ text }) => text !== "")
  let listed = listWithin(hits, heading, maxTokens / 3)
  if (words !== "" && listed.length < hits.length) {
    const sample = yield* withPassages(hits, words, Math.ceil(maxTokens / 6))
    const answering = hits.filter((_, index) => sample[index]?.text)
    const chosen = new Set(listWithin([...new Set([...answering, ...listed])], heading, maxTokens / 3))
    listed = hits.filter((hit) => chosen.has(hit))
  }
  const left = listed.reduce((tokens, hit) => tokens - estimateTokens(heading(hit)), maxTokens)
  return (yield* cutPages(listed, { query: words, maxTokens: Math.max(left, 1), textOnly: true })).pages
}
