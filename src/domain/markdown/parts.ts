import type { Block } from "./blocks.ts"
import type { Structure } from "./structure.ts"

/** A block or some of it. */
export interface Part {
  readonly block: Block | undefined
  readonly start: number
  readonly end: number
}

/** The parts that tile a page from `from` to `to`. What lies between blocks is a part with no block. */
export function* partsOf({ blocks }: Structure, from: number, to: number): Generator<Part> {
  let start = from
  for (const block of blocks) {
    if (block.end <= from) continue
    if (block.start >= to) break
    if (block.start > start) yield { block: undefined, start, end: block.start }
    yield { block, start: Math.max(start, block.start), end: (start = Math.min(block.end, to)) }
  }
  if (start < to) yield { block: undefined, start, end: to }
}

/** A part's text, through `rewrite` unless it is code, which stays verbatim. */
export function textOf(
  { text }: Structure,
  { block, start, end }: Part,
  rewrite: (markdown: string) => string,
): string {
  const source = text.slice(start, end)
  if (block === undefined) return source.replace(/^[ \t]*\{#.*\n*/gm, "")
  return block.kind === "code" ? source : rewrite(source)
}
