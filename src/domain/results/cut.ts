import { shorten } from "../text/clean.ts"
import { estimateTokens } from "../text/tokens.ts"
import { selectPassages } from "./passages/select.ts"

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

/** The first items whose labels fit the budget, and at least one. */
export const listWithin = <A>(items: ReadonlyArray<A>, labelOf: (item: A) => string, maxTokens: number): Array<A> => {
  let spent = 0
  const end = items.findIndex((item) => (spent += estimateTokens(labelOf(item))) > maxTokens)
  return items.slice(0, end === -1 ? undefined : Math.max(end, 1))
}
