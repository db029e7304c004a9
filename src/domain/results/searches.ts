import type { Steps } from "../steps.ts"
import { quote } from "../text/mask.ts"
import { estimateTokens } from "../text/tokens.ts"
import { pageIdentity } from "../text/url.ts"
import { cutTexts, shareBudget } from "./cut.ts"
import type { MatchQuality } from "./passages/quality.ts"
import { GAP } from "./passages/write.ts"
import type { Found, SearchResult } from "./results.ts"

/** A search's results before their text is cut. */
export interface UncutSearch extends Found {
  /** The query without its operators. */
  readonly words: string
}

export interface SearchBudget {
  readonly maxTokens: number
  readonly maxTokensPerResult?: number | undefined
  /** Choose passages for all the queries together, for showing each page once. */
  readonly together?: boolean | undefined
}

/** Searches cut to a budget, and what the caller should know about the cut. */
export interface CutSearches {
  readonly searches: Array<Found>
  readonly notes: Array<string>
}

/** The share of the budget that the titles and URLs of a list of queries may take, beside it. */
const HEADER_SHARE = 0.25

const headerTokensOf = ({ url, title = "" }: SearchResult): number => estimateTokens(`[10] ${url} ${title}\n`)
const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((a, b) => a + b, 0)

function noteOn({ words, results }: UncutSearch, quality: MatchQuality | undefined): Array<string> {
  if (quality === undefined || words === "" || results.length === 0) return []
  if (quality.otherScript && quality.strength !== "good")
    return [
      `The results are not in the script of ${quote(words)}, so their passages may miss the answer; ask in their language.`,
    ]
  return quality.strength === "none"
    ? [`No result's text has the words of ${quote(words)}, so their beginnings are shown.`]
    : []
}

/** Each search gets its share of the budget, and its own passages. */
function* cutApart(
  uncut: ReadonlyArray<UncutSearch>,
  { maxTokens, maxTokensPerResult }: SearchBudget,
): Steps<CutSearches> {
  const needOf = ({ results }: Found): number =>
    sum(results.map(({ text }) => estimateTokens(text.slice(0, 20 * maxTokens))))
  const shares = uncut.length === 1 ? [maxTokens] : shareBudget(uncut.map(needOf), maxTokens)
  const cut: CutSearches = { searches: [], notes: [] }
  for (const [at, search] of uncut.entries()) {
    const { query, words, results } = search
    const limits = { maxTokens: shares[at]!, maxTokensPerPage: maxTokensPerResult || undefined }
    const { texts, qualities } = yield* cutTexts(results, [{ words, sources: [...results.keys()] }], limits)
    cut.searches.push({ query, results: results.map((result, index) => ({ ...result, text: texts[index]! })) })
    cut.notes.push(...noteOn(search, qualities[0]))
  }
  return cut
}

/**
 * One choice of passages serves all the searches, so a page has the same text in each that found it. Results without
 * text are left out, lowest rank first, when their titles and URLs would be out of proportion to the budget.
 */
function* cutTogether(
  uncut: ReadonlyArray<UncutSearch>,
  { maxTokens, maxTokensPerResult }: SearchBudget,
): Steps<CutSearches> {
  // A vendor may give each query another extract of the same page.
  const extracts: Array<SearchResult> = []
  const identities: Array<string> = []
  const numberOf = (result: SearchResult): number => {
    const identity = pageIdentity(result.url)
    const known = extracts.findIndex(({ text }, at) => identities[at] === identity && text === result.text)
    if (known !== -1) return known
    identities.push(identity)
    return extracts.push(result) - 1
  }
  const asks = uncut.map(({ words, results }) => ({ words, sources: results.map(numberOf) }))
  const headers = { tokens: extracts.map(headerTokensOf), maxTokens: HEADER_SHARE * maxTokens }
  const mayStayWhole = sum(headers.tokens) <= 2 * headers.maxTokens && new Set(identities).size === identities.length
  const { texts, qualities } = yield* cutTexts(
    extracts,
    asks,
    { maxTokens, maxTokensPerPage: maxTokensPerResult || undefined, headers },
    mayStayWhole,
  )

  const shown = new Map<string, string>()
  let left = headers.maxTokens
  const show = (extract: number): void => {
    const earlier = shown.get(identities[extract]!)
    if (earlier === undefined) left -= headers.tokens[extract]!
    shown.set(identities[extract]!, earlier ?? "")
  }
  for (const [extract, text] of texts.entries()) {
    if (text === "") continue
    show(extract)
    const earlier = shown.get(identities[extract]!)!
    const gap = earlier.endsWith(GAP) || text.startsWith(GAP) ? "\n" : `\n${GAP}\n`
    shown.set(identities[extract]!, earlier === "" ? text : earlier + gap + text)
  }
  for (const { sources } of asks)
    if (sources.length > 0 && !sources.some((each) => shown.has(identities[each]!))) show(sources[0]!)
  const byRank = asks.flatMap(({ sources }) => [...sources.entries()]).sort(([a], [b]) => a - b)
  for (const [, extract] of byRank) if (headers.tokens[extract]! <= left) show(extract)

  const leftOut = new Set(identities).size - shown.size
  return {
    searches: uncut.map(({ query, results }) => ({
      query,
      results: results.flatMap((result) => {
        const text = shown.get(pageIdentity(result.url))
        return text === undefined ? [] : [{ ...result, text }]
      }),
    })),
    notes: [
      ...uncut.flatMap((search, at) => noteOn(search, qualities[at])),
      ...(leftOut > 0
        ? [`${leftOut} more results did not fit the budget; a query sent alone lists all of its own.`]
        : []),
    ],
  }
}

/** Cuts the text of the searches' results to one budget. */
export const cutSearches = (uncut: ReadonlyArray<UncutSearch>, budget: SearchBudget): Steps<CutSearches> =>
  budget.together && uncut.length > 1 ? cutTogether(uncut, budget) : cutApart(uncut, budget)
