import type { Steps } from "../../steps.ts"
import type { Layout, Region } from "./blocks.ts"
import { HINT_COUNT } from "./hints.ts"
import { measure, type Measures, summing } from "./measures.ts"
import type { Metadata } from "./metadata.ts"

/** Where a region stands in the page. */
export interface Place {
  /** The nearest region around it that holds more blocks, so that mere wrappers do not count. */
  readonly wider: Region
  /** How many such regions are around it. */
  readonly depth: number
  /** The same for regions that the page's template made alike, such as the posts of a thread. */
  readonly template: number
  /** The same for regions whose class, and the nearest class around them, are the same. */
  readonly style: number
  readonly className: string
  /** For each kind of hint, the share of the page's text in the nearest region that has it, or 2 if none does. */
  readonly hints: ReadonlyArray<number>
  /** The nearest region, itself included, that holds the headline. */
  readonly withHeadline: Region
}

/** What is worked out once for a page, and read for each of its blocks. */
export interface Structure extends Layout {
  readonly measures: ReadonlyArray<Measures>
  readonly places: ReadonlyArray<Place>
  readonly size: (start: number, end: number) => number
  readonly prose: (start: number, end: number) => number
  readonly linked: (start: number, end: number) => number
  /** The block that shows the page's title, or -1. */
  readonly headline: number
  /** For each block, the last heading at or before it, or -1. */
  readonly headings: ReadonlyArray<number>
  readonly metadata: Metadata
}

const NO_HINTS: ReadonlyArray<number> = Array.from({ length: HINT_COUNT }, () => 2)

const findHeadline = ({ blocks }: Layout, title: string): number => {
  let [best, bestScore] = [-1, 0]
  for (const [index, { text, region, linked, kind }] of blocks.entries()) {
    const match = text.length > title.length / 5 && title.includes(text) ? 1 + text.length / title.length : 0
    const rank = region.element.tag === "h1" ? 1.2 : kind === "heading" && match > 0 ? 0.6 : 0
    const score = (match + rank) * (1 - linked / 2)
    if (score > bestScore) [best, bestScore] = [index, score]
  }
  return best
}

/** Makes a function that numbers its keys from 0, in the order that it meets them. */
const numbering = (): ((key: string) => number) => {
  const numbers = new Map<string, number>()
  return (key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1
}

export function* structureOf(layout: Layout, metadata: Metadata): Steps<Structure> {
  const { blocks, regions } = layout
  const measures = blocks.map(measure)
  yield
  const size = summing(measures.map((each) => each.size))
  const total = size(0, blocks.length)
  const headline = findHeadline(layout, metadata.title ?? "")
  const headings: Array<number> = []
  blocks.forEach(({ kind }, index) => headings.push(kind === "heading" ? index : (headings.at(-1) ?? -1)))
  const [templateOf, styleOf] = [numbering(), numbering()]
  const places: Array<Place> = []
  for (const region of regions) {
    const { parent, element, start, end } = region
    const outer = parent && places[parent.index]
    const isWrapped = parent?.start === start && parent.end === end
    const share = size(start, end) / total
    const own = region.hints
    const inherited = outer?.hints ?? NO_HINTS
    const ownClass = /[^\s\d]+/.exec(element.attributes["class"] ?? "")?.[0]
    places.push({
      wider: (isWrapped ? outer?.wider : parent) ?? region,
      depth: (outer?.depth ?? 0) + (isWrapped ? 0 : 1),
      template: templateOf(`${outer?.template} ${element.tag} ${own}`),
      style: styleOf(`${outer?.className} ${ownClass}`),
      className: ownClass ?? outer?.className ?? "",
      hints: own === 0 ? inherited : inherited.map((value, bit) => ((own >> bit) & 1 ? share : value)),
      withHeadline: start <= headline && headline < end ? region : (outer?.withHeadline ?? region),
    })
    if (region.index % 5_000 === 4_999) yield
  }
  return {
    ...layout,
    measures,
    places,
    size,
    prose: summing(measures.map((each) => each.prose)),
    linked: summing(measures.map((each, index) => each.size * (blocks[index]?.linked ?? 0))),
    headline,
    headings,
    metadata,
  }
}
