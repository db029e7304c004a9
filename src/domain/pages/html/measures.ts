import type { Block } from "./blocks.ts"

/** What a block's text is like, in terms that hold in any script. */
export interface Measures {
  /** Its length in letters, where a Chinese, Japanese or Korean character counts as three. */
  readonly size: number
  /** The part of its size that reads as sentences, not as links or labels. */
  readonly prose: number
  readonly punctuation: number
  readonly digits: number
  readonly endsSentence: boolean
}

const PUNCTUATION = new Uint8Array(0x10000)
for (const mark of ".,;!?。，、；！？．،؟।") PUNCTUATION[mark.charCodeAt(0)] = 1

export const measure = ({ text, linked, kind }: Block): Measures => {
  let size = 0
  let punctuation = 0
  let digits = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code <= 0x20 || code === 0xa0 || code === 0x3000) continue
    size += code >= 0x3040 && code < 0xd7b0 ? 3 : 1
    punctuation += PUNCTUATION[code] ?? 0
    if (code >= 0x30 && code <= 0x39) digits++
  }
  const unlinked = size * (1 - linked)
  return {
    size,
    prose: kind === "heading" ? 0 : Math.max(0, unlinked - 30) * (punctuation > 0 ? 1 : 0.3),
    punctuation,
    digits,
    endsSentence: /[.!?:。！？：؟।]["”’)）」]?$/.test(text.slice(-2)),
  }
}

/** Makes a function that adds up any stretch of the values at once. */
export const summing = (values: ArrayLike<number>): ((start: number, end: number) => number) => {
  const sums = new Float64Array(values.length + 1)
  for (let index = 0; index < values.length; index++) sums[index + 1] = (sums[index] ?? 0) + (values[index] ?? 0)
  return (start, end) => (sums[Math.min(end, values.length)] ?? 0) - (sums[Math.max(start, 0)] ?? 0)
}
