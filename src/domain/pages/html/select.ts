import type { Block } from "./blocks.ts"
import { describeBlocks, describeOpinions, ROW_LENGTH } from "./features.ts"
import { predictor } from "./forest.ts"
import model from "./model.json" with { type: "json" }
import type { Structure } from "./structure.ts"
import type { Steps } from "./tree.ts"

const firstPass = predictor(model.first)
const secondPass = predictor(model.second)

/** Under a half, since passages can cut text later and nothing can bring it back. */
const KEEP = 0.4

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

/** The blocks of the page's main content. */
export function* selectContent(page: Structure): Steps<Array<Block>> {
  const chances = yield* chancesOf(page)
  const bar = Math.min(KEEP, chances.reduce((best, chance) => Math.max(best, chance), 0) / 2)
  return page.blocks.filter((_, index) => (chances[index] ?? 0) >= bar)
}
