import type { Steps } from "../../steps.ts"
import { dropInserts, dropFrame, dropRepeatedTitle } from "./article.ts"
import type { Block, Region } from "./blocks.ts"
import { describeBlocks, describeOpinions, placeOf, ROW_LENGTH, totalling } from "./features.ts"
import { predictor } from "./forest.ts"
import { bitOf, FURNITURE } from "./hints.ts"
import { summing } from "./measures.ts"
import model from "./model.json" with { type: "json" }
import type { Structure } from "./structure.ts"
import { isHeading } from "./visible.ts"

const firstPass = predictor(model.first)
const secondPass = predictor(model.second)

// When in doubt a block is kept, since passages can cut text later and nothing can bring it back.
const DOUBTFUL = 0.25
const PLAUSIBLE = 0.15
/** A first opinion this sure, either way, needs no second. */
const SURE = 0.96
/** In letters. */
const TINY_PAGE = 1_000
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
  const second = first.slice()
  for (let index = 0; index < count; index++) {
    if (index % 1_000 === 999) yield
    if (Math.abs((first[index] ?? 0) - 0.5) > SURE - 0.5) continue
    describeOpinion(index, row, describe(index, row, 0))
    second[index] = secondPass(row)
  }
  return second
}

/** Where most blocks of one kind are kept, such as the posts of a thread, the doubtful ones are kept with them. */
const keepAlike = (page: Structure, chances: Float32Array, kept: Array<boolean>): void => {
  const balance = totalling(page, "style", (index) => page.size(index, index + 1) * (kept[index] ? 1 : -2))
  page.blocks.forEach(({ region, linked }, index) => {
    kept[index] ||= (chances[index] ?? 0) > DOUBTFUL && linked < 0.5 && balance(placeOf(page, region)) > 0
  })
}

/** What a thread names as the text of a post is kept, however short, once any such text is. */
const keepPosts = (page: Structure, kept: Array<boolean>): void => {
  const keptAlike = totalling(page, "template", (index) => +(kept[index] === true))
  page.blocks.forEach(({ region, linked }, index) => {
    const place = placeOf(page, region)
    const isPost = (place.hints[bitOf("body")] ?? 2) < 0.3 && (place.hints[bitOf("thread")] ?? 2) < 2
    kept[index] ||= isPost && linked < 0.5 && keptAlike(place) > 0
  })
}

/** A text with a piece missing misleads, so a short gap in it is closed unless that is surely clutter. */
const closeGaps = ({ blocks }: Structure, chances: Float32Array, kept: Array<boolean>): void => {
  blocks.forEach(({ kind, linked }, index) => {
    if (kept[index] || !kept[index - 1] || linked > 0.5) return
    const isEnclosed = kept.slice(index + 1, index + 3).includes(true)
    kept[index] = kind === "code" || ((isEnclosed || kind === "table") && (chances[index] ?? 0) > PLAUSIBLE)
  })
}

const isReference = ({ kind, region, nodes }: Block): boolean =>
  kind === "code" ||
  region.element.tag === "dt" ||
  nodes.some((node) => typeof node !== "string" && (node.tag === "code" || node.tag === "math"))

/**
 * The region to keep whole, if any: the body of a manual or of a very long text, where short lines and lists of links
 * look like clutter but any one can be what a reader came for; or all of a tiny page, which has nothing worth cutting.
 */
const bodyOf = (page: Structure, chances: Float32Array, kept: ReadonlyArray<boolean>): Region | undefined => {
  const { blocks, regions, size } = page
  if (size(0, blocks.length) < TINY_PAGE) return regions[0]
  const likely = summing(chances.map((chance, index) => (chance > PLAUSIBLE ? chance * size(index, index + 1) : 0)))
  const total = likely(0, blocks.length)
  const isManual = blocks.filter((block, index) => kept[index] && isReference(block)).length >= 4
  return isManual || total > LONG_TEXT
    ? regions.findLast(({ start, end }) => likely(start, end) >= 0.98 * total)
    : undefined
}

/** Keeps all of a region but what the page itself calls furniture, and the headline just before it. */
const keepWhole = ({ blocks, regions, headline }: Structure, body: Region, kept: Array<boolean>): void => {
  const inBody = new Set<Region | undefined>([body])
  for (const region of regions) {
    const isFurniture = (region.hints & FURNITURE) !== 0 && !isHeading(region.element.tag)
    if (inBody.has(region.parent) && !isFurniture) inBody.add(region)
  }
  const { start } = body
  const opening = headline >= 0 && start - headline <= 4 ? headline : start
  blocks.forEach(({ region, linked }, index) => {
    kept[index] ||= inBody.has(region) || (index >= opening && index < start && linked < 0.5)
  })
}

/** The blocks of the page's main content. */
export function* selectContent(page: Structure): Steps<Array<Block>> {
  const { blocks } = page
  const chances = yield* chancesOf(page)
  // Half the best chance, so that a page with no likely block still gives its best ones.
  const bar = chances.reduce((best, chance) => Math.max(best, chance), 0) / 2
  const kept = Array.from(chances, (chance) => chance >= bar)
  keepAlike(page, chances, kept)
  keepPosts(page, kept)
  closeGaps(page, chances, kept)
  dropInserts(page, kept)
  dropFrame(page, kept)
  const body = bodyOf(page, chances, kept)
  if (body !== undefined) keepWhole(page, body, kept)
  // Text without its heading, or its term, would seem to belong to the one before.
  for (let index = blocks.length - 2; index >= 0; index--) {
    const block = blocks[index]
    if (kept[index + 1] && (block?.kind === "heading" || block?.region.element.tag === "dt")) kept[index] = true
  }
  if (body === undefined) dropRepeatedTitle(page, kept)
  return blocks.filter((_, index) => kept[index])
}
