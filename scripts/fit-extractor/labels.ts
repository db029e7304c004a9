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

/**
 * The stretch of blocks where the main text leaves out much prose that is laid out just like the prose that it has.
 * Long pages were often labelled only in part, and a model that learnt from that would cut long pages short.
 */
const abridged = (
  { blocks, places, prose }: Structure,
  labels: ReadonlyArray<number>,
  slack: number,
): [number, number] => {
  const indexes = [...blocks.keys()].filter((at) => prose(at, at + 1) > 80)
  const templateOf = (at: number) => places[blocks[at]!.region.index]!.template
  const kept = indexes.filter((at) => labels[at]! > 0.8)
  const templates = new Set(kept.map(templateOf))
  const left = indexes.filter((at) => labels[at]! < 0.3 && templates.has(templateOf(at)))
  return left.reduce((sum, at) => sum + prose(at, at + 1), 0) > slack ? [kept[0]!, left.at(-1)!] : [0, -1]
}

/** A block's label is the share of its words that lie in a run of words that the main text has too. */
const fromText = (page: Structure, text: string, type: string): Array<Label> | undefined => {
  const words = page.blocks.map((block) => wordsOf(block.text))
  const main = wordsOf(text)
  const shingles = shinglesOf(words.flat())
  const [inMain, inPage] = [tally(shinglesOf(main)), tally(shingles)]
  const covered = new Float32Array(shingles.length + SHINGLE)
  const isInLongBlock = words.flatMap((own) => own.map(() => own.length > 20))
  const used = new Map<string, number>()
  shingles.forEach((shingle, start) => {
    const wanted = inMain.get(shingle) ?? 0
    // Of a paragraph that the page repeats, the first copy is the one. Of a short line, it could be any.
    const share = isInLongBlock[start]
      ? +(used.set(shingle, (used.get(shingle) ?? 0) + 1).get(shingle)! <= wanted)
      : Math.min(1, wanted / inPage.get(shingle)!)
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
  const [from, to] = abridged(page, labels, type === "forum" ? 300 : 1_500)
  return labels.map((label, at) => {
    const isKnown = words[at]!.length > 0 && (label > 0.5 || at < from || at > to)
    // A block weighs what it can do to its page's score.
    return { label, weight: isKnown ? Math.min(25, (150 * (words[at]!.length + 3)) / (main.length + 100)) : 0 }
  })
}

const squeeze = (text: string): string => text.replace(/\s+/g, "")

/** Known are the blocks that hold one of the phrases, and less surely those laid out just like them. */
const fromPhrases = ({ blocks, places, size }: Structure, phrases: NonNullable<Sample["phrases"]>): Array<Label> => {
  const texts = blocks.map(({ text }) => squeeze(text))
  const labels = texts.map(() => ({ label: 0, weight: 0 }))
  for (const [label, list] of [phrases.without, phrases.with].entries()) {
    for (const phrase of list.map(squeeze)) {
      const places = texts.flatMap((text, at) => (text.includes(phrase) ? [at] : []))
      if (label === 0 || places.length === 1)
        for (const at of places) labels[at] = { label, weight: 20 / places.length }
    }
  }
  const kindOf = (at: number) =>
    `${places[blocks[at]!.region.index]!.template} ${places[blocks[at]!.region.index]!.style}`
  const known = Map.groupBy(
    [...labels.keys()].filter((at) => labels[at]!.weight > 0),
    kindOf,
  )
  return labels.map((own, at) => {
    const votes = new Set(known.get(kindOf(at))?.map((each) => labels[each]!.label))
    return own.weight > 0 || votes.size !== 1
      ? own
      : { label: [...votes][0]!, weight: Math.min(6, size(at, at + 1) / 50) }
  })
}

export const labelsOf = (page: Structure, { text, type, phrases }: Sample): Array<Label> | undefined =>
  phrases ? fromPhrases(page, phrases) : fromText(page, text ?? "", type)
