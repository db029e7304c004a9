import { type Sample, wordsOf } from "../../bench/extraction/sets.ts"
import type { Structure } from "../../src/domain/pages/html/structure.ts"

export interface Label {
  readonly label: number
  readonly weight: number
}

const SHINGLE = 4

const shinglesOf = (words: ReadonlyArray<string>): Array<string> =>
  words.slice(SHINGLE - 1).map((_, at) => words.slice(at, at + SHINGLE).join(" "))

const tally = (items: ReadonlyArray<string>): Map<string, number> =>
  items.reduce((counts, item) => counts.set(item, (counts.get(item) ?? 0) + 1), new Map<string, number>())

/** A block's label is the share of its words that lie in a run of words that the main text has too. */
const fromText = ({ blocks }: Structure, text: string): Array<Label> | undefined => {
  const words = blocks.map((block) => wordsOf(block.text))
  const main = wordsOf(text)
  const shingles = shinglesOf(words.flat())
  const [inMain, inPage] = [tally(shinglesOf(main)), tally(shingles)]
  const covered = new Float32Array(shingles.length + SHINGLE)
  shingles.forEach((shingle, start) => {
    const share = Math.min(1, (inMain.get(shingle) ?? 0) / inPage.get(shingle)!)
    for (let at = start; at < start + SHINGLE; at++) covered[at] = Math.max(covered[at]!, share)
  })
  // The main text of such a page is not in its HTML, or was reworded.
  if (main.length < 20 || covered.reduce((sum, each) => sum + each, 0) < main.length * 0.6) return undefined
  const lines = new Set(text.split("\n").map((line) => wordsOf(line).join(" ")))
  const copies = tally(words.map((each) => each.join(" ")))
  let start = 0
  const labels = words.map((own) => {
    const share =
      covered.subarray(start, (start += own.length)).reduce((sum, each) => sum + each, 0) / (own.length || 1)
    return own.length > 0 && lines.has(own.join(" ")) && copies.get(own.join(" ")) === 1 ? 1 : share
  })
  // A block weighs what it can do to its page's score. Some main texts were cut short, so their end says nothing.
  const end = text.length > 45_000 ? labels.findLastIndex((label) => label > 0.9) : Infinity
  return labels.map((label, at) => ({
    label,
    weight:
      at > end || words[at]!.length === 0 ? 0 : Math.min(25, (150 * (words[at]!.length + 3)) / (main.length + 100)),
  }))
}

const squeeze = (text: string): string => text.replace(/\s+/g, "")

/** Only the blocks that hold one of the phrases are known. */
const fromPhrases = ({ blocks }: Structure, phrases: NonNullable<Sample["phrases"]>): Array<Label> => {
  const texts = blocks.map(({ text }) => squeeze(text))
  const labels = texts.map(() => ({ label: 0, weight: 0 }))
  for (const [label, list] of [phrases.without, phrases.with].entries()) {
    for (const phrase of list.map(squeeze)) {
      const places = texts.flatMap((text, at) => (text.includes(phrase) ? [at] : []))
      if (label === 0 || places.length === 1)
        for (const at of places) labels[at] = { label, weight: 12 / places.length }
    }
  }
  return labels
}

export const labelsOf = (page: Structure, { text, phrases }: Sample): Array<Label> | undefined =>
  phrases ? fromPhrases(page, phrases) : fromText(page, text ?? "")
