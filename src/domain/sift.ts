import { selectPassages } from "./passages/select.ts"
import type { Filter, Query } from "./query.ts"
import type { Hit, Page } from "./results.ts"
import { shorten } from "./text.ts"
import { estimateTokens, pageEnd } from "./tokens.ts"
import { isAllowed, pageIdentity } from "./url.ts"

/** Whether the hit passes the filters that can be checked here. One with no date passes a date filter. */
export const matches = (hit: Hit, query: Query): boolean => {
  const day = hit.publishedAt?.slice(0, 10)
  const inRange = day === undefined || (day >= (query.after ?? day) && day <= (query.before ?? day))
  return inRange && isAllowed(hit.url, query)
}

/** What the user should know of filters that a backend could not apply. Sites to leave out need no note: little is lost by dropping them here. */
export const unappliedNote = (backend: string, unapplied: ReadonlyArray<Filter>): string | undefined => {
  const sites = unapplied.includes("include")
  const dates = unapplied.includes("after") || unapplied.includes("before")
  const others = unapplied.filter((each) => each === "language" || each === "country")
  const names = [...(sites ? ["those sites"] : []), ...(dates ? ["date"] : []), ...others]
  if (names.length === 0) return undefined
  const dropped = sites ? "; results from other sites were dropped here" : ""
  const checked = dates ? "; results with a known date were checked here, the others kept" : ""
  return `${backend} could not filter by ${names.join(" or ")}${dropped}${checked}.`
}

/** A hit with the backends that found it. */
export type Credited = Hit & { readonly backends: ReadonlyArray<string> }

// Reciprocal rank fusion's usual constant: agreement between backends outweighs a few places of rank.
const RANK_DAMPING = 60

/** Fuses ranked lists into one, with each page once, under its best-ranked URL. A single list keeps its order. */
export const fuse = (
  lists: ReadonlyArray<{ readonly backend: string; readonly hits: ReadonlyArray<Hit> }>,
): Array<Credited> => {
  const ranked = lists.flatMap(({ backend, hits }) => hits.map((hit, rank) => ({ backend, hit, rank })))
  const pages = new Map<string, { hit: Hit; readonly backends: Array<string>; weight: number }>()
  for (const { backend, hit, rank } of ranked.sort((a, b) => a.rank - b.rank)) {
    const identity = pageIdentity(hit.url)
    const page = pages.get(identity) ?? { hit, backends: [], weight: 0 }
    if (page.hit !== hit) page.hit = { ...hit, ...page.hit, text: page.hit.text || hit.text }
    if (!page.backends.includes(backend)) {
      page.backends.push(backend)
      page.weight += 1 / (RANK_DAMPING + rank)
    }
    pages.set(identity, page)
  }
  return [...pages.values()].sort((a, b) => b.weight - a.weight).map(({ hit, backends }) => ({ ...hit, backends }))
}

/** The same items, with the passages of their texts that best answer `words` within one shared budget. */
export const withPassages = <A extends { readonly text: string }>(
  items: ReadonlyArray<A>,
  words: string,
  maxTokens: number,
): Array<A> => {
  const texts = selectPassages(
    items.map((item) => item.text),
    words,
    maxTokens,
  )
  return items.map((item, index) => ({ ...item, text: texts[index] ?? "" }))
}

/** As `withPassages`, for hosts that count characters. */
export const withinCharacters = <A extends { readonly text: string }>(
  items: ReadonlyArray<A>,
  words: string,
  maxCharacters: number,
): ReadonlyArray<A> => {
  const sum = (of: ReadonlyArray<A>, size: (text: string) => number): number =>
    of.reduce((total, item) => total + size(item.text), 0)
  let fitted = items
  // Each round aims a little under the limit, since the passages kept may be denser than the whole.
  for (let round = 0; round < 4; round++) {
    const characters = sum(fitted, (text) => text.length)
    if (characters <= maxCharacters) return fitted
    fitted = withPassages(items, words, Math.floor((0.95 * sum(fitted, estimateTokens) * maxCharacters) / characters))
  }
  return fitted.map((item) => ({ ...item, text: shorten(item.text, Math.floor(maxCharacters / items.length)) }))
}

/** Each need gets an equal share of the budget, and what the small ones leave goes to the others. */
export const shareBudget = (needs: ReadonlyArray<number>, budget: number): Array<number> => {
  const shares = needs.map(() => 0)
  let left = budget
  const smallestFirst = needs.map((need, index) => ({ need, index })).sort((a, b) => a.need - b.need)
  for (const [done, { need, index }] of smallestFirst.entries()) {
    const share = Math.min(need, Math.floor(left / (needs.length - done)))
    shares[index] = share
    left -= share
  }
  return shares
}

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

/** The first items whose labels fit the budget, and at least one. */
export const listWithin = <A>(items: ReadonlyArray<A>, labelOf: (item: A) => string, maxTokens: number): Array<A> => {
  let spent = 0
  const end = items.findIndex((item) => (spent += estimateTokens(labelOf(item))) > maxTokens)
  return items.slice(0, end === -1 ? undefined : Math.max(end, 1))
}
