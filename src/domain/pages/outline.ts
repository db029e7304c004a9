import type { Block } from "../markdown/blocks.ts"
import { isName } from "../markdown/structure.ts"
import type { OutlineEntry } from "../results/results.ts"
import { shorten } from "../text/clean.ts"
import { tokensIn } from "../text/tokens.ts"
import type { Section } from "./sections.ts"

const TITLE_CHARACTERS = 80

/** How many of the headings and terms from `from` on a block comes under. */
function depthOf({ owner }: Block, from: number): number {
  return owner === undefined || owner.start < from ? 0 : depthOf(owner, from) + Number(isName(owner))
}

const costOf = ({ fragment }: { readonly fragment: string }): number => 1 + tokensIn(fragment)

/**
 * The sections that start between `from` and `to`, as deep as fits `maxTokens`: headings level by level, then terms.
 * If even the top level does not fit, its sections are sampled evenly.
 */
export function outlineOf(
  sections: ReadonlyArray<Section>,
  from: number,
  to: number,
  maxTokens: number,
): Array<OutlineEntry> {
  const inRange = sections.filter(({ block, hasText }) => hasText && block.start >= from && block.start < to)
  const headings = inRange.filter(({ block }) => block.kind === "heading").length
  const tiers: Array<Array<Section>> = []
  for (const section of inRange) {
    const { block } = section
    // Among many headings, a bare term is mostly a caption.
    if (block.kind === "term" && block.anchor === undefined && inRange.length < 3 * headings) continue
    const tier = block.kind === "heading" ? depthOf(block, from) : block.anchor === undefined ? 7 : 6
    ;(tiers[tier] ??= []).push(section)
  }
  let chosen: Array<Section> = []
  let left = maxTokens
  for (const tier of tiers.filter(Boolean)) {
    const cost = tier.reduce((sum, section) => sum + costOf(section), 0)
    if (cost > left && chosen.length > 2) break
    const step = Math.ceil(cost / Math.max(left, 1))
    chosen = chosen.concat(tier.filter((section, at) => at % step === 0 && (left -= costOf(section)) >= 0))
  }
  // A title alone is no outline.
  if (chosen.length < 2) return []
  return chosen
    .sort((a, b) => a.block.start - b.block.start)
    .map(({ block, title, fragment }) => ({
      title: shorten(title, TITLE_CHARACTERS),
      level: depthOf(block, from) + 1,
      fragment,
      offset: block.start,
    }))
}

/** What an outline costs where it is shown, as a list of its fragments. */
export const outlineTokens = (outline: ReadonlyArray<OutlineEntry>): number =>
  Math.ceil(outline.reduce((sum, entry) => sum + costOf(entry), 0))

/** An outline as its fragments. A section with others in it starts a line, and they follow it. */
export const outlineText = (outline: ReadonlyArray<OutlineEntry>): string =>
  outline
    .map(({ fragment, level }, at) => {
      const hasParts = (outline[at + 1]?.level ?? 0) > level
      const startsLine = hasParts || level < (outline[at - 1]?.level ?? 0)
      return `${at === 0 ? "" : startsLine ? "\n" : " "}#${fragment}${hasParts ? " >" : ""}`
    })
    .join("")
