import type { Block } from "../markdown/blocks.ts"
import { linksToOtherPages, outsideLink, withoutAnchors } from "../markdown/inline.ts"
import { partsOf, textOf } from "../markdown/parts.ts"
import { isContent, isFrame, type Structure } from "../markdown/structure.ts"
import { characterStart, pageEnd, tokensIn } from "../text/tokens.ts"

/** A page's text in order, and where in the page it stops. */
export interface Stretch {
  readonly text: string
  readonly end: number
}

/** A stretch this full ends before a block that does not fit, rather than inside it. */
const FULL_ENOUGH = 0.75

/**
 * The page from `offset` on, up to `to` or for as far as `maxTokens` reach, but at least one character. It loses only
 * anchors, links within the page, and the targets of links that it has given already. A table gets its header again.
 */
export function stretchOf(page: Structure, offset: number, to: number, maxTokens: number): Stretch {
  const from = characterStart(page.text, offset)
  const keeps = linksToOtherPages(page.dialect, { images: true })
  const rewrite = (markdown: string): string => withoutAnchors(markdown, page.dialect, keeps)
  let text = ""
  let left = Math.floor(maxTokens)
  // The longest stretch so far that does not end in a heading or a term without its text.
  let whole: Stretch | undefined
  let owesText = false
  for (const part of partsOf(page, from, to)) {
    const { block, start, end } = part
    if (text === "" && block?.kind === "row" && block.owner?.kind === "header") {
      const header = textOf(page, { ...block.owner, block: block.owner }, rewrite)
      if (tokensIn(header) < left / 2) left -= tokensIn((text = header))
    }
    // Long code is not copied only to find that it does not fit.
    const shown =
      block?.kind === "code" && pageEnd(page.text.slice(start, end), 0, left) < end - start
        ? undefined
        : textOf(page, part, rewrite)
    if (shown === undefined || tokensIn(shown) > left) {
      const isFull = left < maxTokens * (1 - FULL_ENOUGH) || (block?.kind === "row" && tokensIn(shown!) < maxTokens / 2)
      if (whole !== undefined && isFull) return whole
      const cut = outsideLink(page.text, start, Math.min(end, pageEnd(page.text, start, left)))
      const rest = textOf(page, { block, start, end: cut }, rewrite)
      return start > from && tokensIn(rest) > left ? { text, end: start } : { text: text + rest, end: cut }
    }
    text += shown
    left -= tokensIn(shown)
    if (block !== undefined) owesText = isFrame(block)
    if (!owesText) whole = { text, end }
  }
  return { text, end: Math.max(to, from) }
}

/** Prose this long that is under a heading, or more than `NOTICE_CHARS` of it anywhere, is the page's own. */
const PARAGRAPH_CHARS = 80
const NOTICE_CHARS = 600

/** A heading this close before the end of the menus is the content's own. */
const TITLE_REACH_CHARS = 1500

/** Where a page's content starts: after the menus that come before its first paragraph, if most of that is menus. */
export function contentStart({ blocks }: Structure): number {
  let menuChars = 0
  let textChars = 0
  let afterMenus: Block | undefined
  for (const [index, block] of blocks.entries()) {
    const length = block.end - block.start
    if (block.kind === "menu") {
      menuChars += length
      afterMenus = blocks[index + 1]
    }
    if (!isContent(block)) continue
    const isParagraph = block.kind !== "item" && length >= PARAGRAPH_CHARS && block.owner !== undefined
    if (!isParagraph && (textChars += block.kind === "item" ? length / 4 : length) <= NOTICE_CHARS) continue
    if (afterMenus === undefined || menuChars < block.start / 2) return 0
    let start = afterMenus.start
    for (let owner = block.owner; owner !== undefined; owner = owner.owner) {
      if (owner.level === 1 && owner.start > afterMenus.start) return owner.start
      if (owner.start > afterMenus.start - TITLE_REACH_CHARS) start = Math.min(start, owner.start)
    }
    return start
  }
  return 0
}
