import { isFrame } from "../../markdown/structure.ts"
import type { PassagePlace } from "../results.ts"
import { fencesOf, type Unit } from "./units.ts"

/** Stands where text was left out. */
export const GAP = "…"

/** What is kept of one page. */
export interface Excerpt {
  readonly text: string
  readonly passages: ReadonlyArray<PassagePlace>
}

/** The kept units of one block. Where some of it is left out, a gap mark stands in the line, or in code on its own. */
function writeBlock(
  page: string,
  units: ReadonlyArray<Unit>,
  kept: ReadonlyArray<number>,
  shown: ReadonlyMap<number, string>,
): string {
  const { block } = units[kept[0]!]!
  const space = block.kind === "code" ? "\n" : " "
  let text = kept[0]! > 0 && units[kept[0]! - 1]!.block === block ? GAP + space : ""
  for (const [at, index] of kept.entries()) {
    const isCut = kept[at + 1] !== index + 1 && units[index + 1]?.block === block
    text += isCut ? shown.get(index)!.trimEnd() + space + GAP + space : shown.get(index)!
  }
  if (block.kind !== "code") return text.trimEnd()
  const { opening } = fencesOf(page, block)
  const closing = opening.replace(
    /^(.*?)([`~]{3,})[^]*/,
    (_, margin: string, fence: string) => `\n${margin.replace(/[^>]/g, " ")}${fence}`,
  )
  return opening + text.trimEnd() + closing
}

/** Writes a page's kept units in order, given the text to show for each: a block on each line, and a gap mark where blocks are left out. */
export function writeExcerpt(
  page: string,
  units: ReadonlyArray<Unit>,
  kept: ReadonlyArray<number>,
  shown: ReadonlyMap<number, string>,
): Excerpt {
  const passages: Array<PassagePlace> = []
  let text = ""
  // A passage starts with the headings that lead to it, wherever they are, but is placed where its own text is.
  let unplaced: number | undefined = 0
  let offset = 0
  let previousLast: number | undefined
  for (let at = 0, next = 0; at < kept.length; at = next) {
    const { block, page: number, start } = units[kept[at]!]!
    while (next < kept.length && units[kept[next]!]!.block === block) next++
    let [first, last] = [kept[at]!, kept[next - 1]!]
    while (first > 0 && units[first - 1]!.block === block) first--
    while (units[last + 1]?.block === block) last++
    const isApart = previousLast !== first - 1 && units[first - 1]?.page === number
    if (isApart) unplaced ??= text.length
    if (isApart || at === 0) offset = start - block.start < 2000 ? block.start : start
    const written = writeBlock(page, units, kept.slice(at, next), shown)
    if (isApart && !text.endsWith(`${GAP}\n`) && !written.startsWith(GAP)) text += `${GAP}\n`
    text += `${written}\n`
    if (next === kept.length && units[last + 1]?.page === number && !written.endsWith(GAP)) text += GAP
    if (unplaced !== undefined && (!isFrame(block) || next === kept.length)) {
      passages.push({ index: unplaced, offset })
      unplaced = undefined
    }
    previousLast = last
  }
  return { text: text.trimEnd(), passages }
}
