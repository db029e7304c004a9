import { readBlocks } from "../markdown/blocks.ts"
import { dialectOf, mayHaveMarkup, plainOf, withoutInlineData } from "../markdown/inline.ts"
import { partsOf, textOf } from "../markdown/parts.ts"
import { readStructure } from "../markdown/structure.ts"
import { finish, type Steps } from "../steps.ts"
import { shorten } from "../text/clean.ts"
import { estimateTokens } from "../text/tokens.ts"
import type { MatchQuality } from "./passages/quality.ts"
import { type Ask, selectPassages, type Source } from "./passages/select.ts"
import type { Limits } from "./passages/selection.ts"

/** Anything with a text from the web. */
export interface Texted {
  readonly text: string
  readonly url?: string | undefined
  readonly title?: string | undefined
}

export function* sourceOf({ text, url = "", title = "" }: Texted): Steps<Source> {
  return { ...(yield* readStructure(withoutInlineData(text), url)), title: `${url} ${title}` }
}

/** A text without link targets, images and escapes. Only its code need be found for that, which stays verbatim. */
function* plainTextOf(text: string): Steps<string> {
  if (!mayHaveMarkup(text)) return text
  const page = { text, dialect: dialectOf(text), blocks: yield* readBlocks(text) }
  const plain = (markdown: string): string => plainOf(markdown, page.dialect)
  return Array.from(partsOf(page, 0, text.length), (part) => textOf(page, part, plain)).join("")
}

/** Each item's plain text, if together they fit. Most searches end here. */
function* wholeTexts(
  items: ReadonlyArray<Texted>,
  { maxTokens, maxTokensPerPage = maxTokens }: Limits,
): Steps<Array<string> | undefined> {
  const sources = items.map(({ text }) => withoutInlineData(text))
  // Not even a page of long links shrinks from more.
  if (sources.reduce((sum, text) => sum + text.length, 0) > 12 * maxTokens + 2000) return undefined
  const texts: Array<string> = []
  let left = maxTokens
  for (const source of sources) {
    const text = yield* plainTextOf(source)
    const tokens = estimateTokens(text)
    if (!(tokens <= Math.min(left, maxTokensPerPage))) return undefined
    left -= tokens
    texts.push(text)
  }
  return texts
}

/** The items' texts within the limits: whole if they fit and may stay so, or else their passages, with how well each ask matched. */
export function* cutTexts(
  items: ReadonlyArray<Texted>,
  asks: ReadonlyArray<Ask>,
  limits: Limits,
  mayStayWhole = true,
): Steps<{ texts: ReadonlyArray<string>; isWhole: boolean; qualities: ReadonlyArray<MatchQuality> }> {
  const whole = mayStayWhole ? yield* wholeTexts(items, limits) : undefined
  if (whole !== undefined) return { texts: whole, isWhole: true, qualities: [] }
  const sources: Array<Source> = []
  for (const item of items) sources.push(yield* sourceOf(item))
  const { excerpts, qualities } = yield* selectPassages(sources, asks, limits)
  return { texts: excerpts.map(({ text }) => text), isWhole: false, qualities }
}

/** The same items, with the passages of their texts that best answer `words` within one shared budget. */
export function* withPassages<A extends Texted>(
  items: ReadonlyArray<A>,
  words: string,
  maxTokens: number,
): Steps<Array<A>> {
  const { texts } = yield* cutTexts(items, [{ words, sources: [...items.keys()] }], { maxTokens })
  return items.map((item, index) => ({ ...item, text: texts[index]! }))
}

function passagesWithin<A extends Texted>(item: A, words: string, maxCharacters: number): A {
  let fitted = item
  // Each round aims a little under the limit, since the passages kept may be denser than the whole.
  for (let round = 0; round < 4 && fitted.text.length > maxCharacters; round++) {
    const maxTokens = Math.floor((0.95 * estimateTokens(fitted.text) * maxCharacters) / fitted.text.length)
    fitted = finish(withPassages([item], words, maxTokens))[0]!
  }
  return { ...fitted, text: maxCharacters > 0 ? shorten(fitted.text, maxCharacters) : "" }
}

/** For hosts that count characters: each item's best passages within its share of them. The texts are short already. */
export const withinCharacters = <A extends Texted>(
  items: ReadonlyArray<A>,
  words: string,
  maxCharacters: number,
): ReadonlyArray<A> => {
  const shares = shareBudget(
    items.map(({ text }) => text.length),
    maxCharacters,
  )
  return items.map((item, index) => passagesWithin(item, words, shares[index]!))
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
