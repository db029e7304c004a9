import type { Block } from "./blocks.ts"
import { describeBlocks, describeOpinions, placeOf, ROW_LENGTH, totalling } from "./features.ts"
import { predictor } from "./forest.ts"
import { bitOf } from "./hints.ts"
import { summing } from "./measures.ts"
import model from "./model.json" with { type: "json" }
import type { Structure } from "./structure.ts"
import type { Steps } from "./tree.ts"
import { isHeading } from "./visible.ts"

const firstPass = predictor(model.first)
const secondPass = predictor(model.second)

/** Under a half, since passages can cut text later and nothing can bring it back. */
const KEEP = 0.45
const PLAUSIBLE = 0.15
/** In letters. */
const LONG_TEXT = 30_000

/** Each block's chance of being main content. The second pass lets a block's surroundings speak for it. */
export function* chancesOf(page: Structure): Steps<Float32Array> {
  const count = page.blocks.length
  const row = new Float32Array(ROW_LENGTH)
  const describe = describeBlocks(page)
  const first = new Float32Array(count)
  for (let index = 0; index < count; index++) {
    if (index % 1_000 === 999) yield
    describe(index, row, 0)
    first[index] = firstPass(row)
  }
  const describeOpinion = describeOpinions(page, first)
  const second = new Float32Array(count)
  for (let index = 0; index < count; index++) {
    if (index % 1_000 === 999) yield
    describeOpinion(index, row, describe(index, row, 0))
    second[index] = secondPass(row)
  }
  return second
}

const FURNITURE = (
  [
    "navigation",
    "contents",
    "footer",
    "sidebar",
    "comments",
    "related",
    "sharing",
    "promotion",
    "overlay",
    "form",
  ] as const
).reduce((bits, hint) => bits | (1 << bitOf(hint)), 0)

/** Where most blocks of one kind are kept, such as the posts of a thread, the doubtful ones are kept with them. */
const keepAlike = (page: Structure, chances: Float32Array, kept: Array<boolean>): void => {
  const balance = totalling(page, "style", (index) => page.size(index, index + 1) * (kept[index] ? 1 : -2))
  page.blocks.forEach(({ region, linked }, index) => {
    kept[index] ||= (chances[index] ?? 0) > 0.25 && linked < 0.5 && balance(placeOf(page, region)) > 0
  })
}

const isReference = ({ kind, region, nodes }: Block): boolean =>
  kind === "code" ||
  region.element.tag === "dt" ||
  nodes.some((node) => typeof node !== "string" && node.tag === "code")

/**
 * Keeps the body of a manual, or of any very long text, whole. Its short lines and lists of links look like clutter
 * to the model, but any one of them can be what a reader came for.
 */
const keepBodyWhole = (
  { blocks, regions, measures, headline }: Structure,
  chances: Float32Array,
  kept: Array<boolean>,
): void => {
  const likely = summing(
    measures.map(({ size }, index) => ((chances[index] ?? 0) > PLAUSIBLE ? size * (chances[index] ?? 0) : 0)),
  )
  const total = likely(0, blocks.length)
  if (total < LONG_TEXT && blocks.filter((block, index) => kept[index] && isReference(block)).length < 4) return
  const body = regions.findLast(({ start, end }) => likely(start, end) >= 0.98 * total)
  const inBody = new Set([body])
  for (const region of regions) {
    const isFurniture = (region.hints & FURNITURE) !== 0 && !isHeading(region.element.tag)
    if (inBody.has(region.parent) && !isFurniture) inBody.add(region)
  }
  const start = body?.start ?? 0
  const opening = headline >= 0 && start - headline <= 4 ? headline : start
  blocks.forEach(({ region, linked }, index) => {
    kept[index] ||= inBody.has(region) || (index >= opening && index < start && linked < 0.5)
  })
}

/** The blocks of the page's main content. */
export function* selectContent(page: Structure): Steps<Array<Block>> {
  const { blocks } = page
  const chances = yield* chancesOf(page)
  const bar = Math.min(KEEP, chances.reduce((best, chance) => Math.max(best, chance), 0) / 2)
  const kept = Array.from(chances, (chance) => chance >= bar)
  keepAlike(page, chances, kept)
  keepBodyWhole(page, chances, kept)
  // Text without its heading, or its term, would seem to belong to the one before.
  for (let index = blocks.length - 2; index >= 0; index--) {
    const block = blocks[index]
    if (kept[index + 1] && (block?.kind === "heading" || block?.region.element.tag === "dt")) kept[index] = true
  }
  return blocks.filter((_, index) => kept[index])
}
