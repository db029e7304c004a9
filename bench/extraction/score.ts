import { sum } from "../support/stats.ts"
import { type Sample, wordsOf } from "./sets.ts"

export interface Score {
  readonly precision: number
  readonly recall: number
  readonly f1: number
}

/** Markdown without its link targets and images. Heading anchors and code languages stay, and count against us. */
export const plain = (markdown: string): string =>
  markdown
    .replace(/!\[[^\]]*\]\([^)]*\)/g, "")
    .replace(/\]\((?:\\.|[^)\s])*(?: "[^"]*")?\)/g, "")
    .replace(/[[\]*`\\]/g, "")

const scoreOf = (right: number, given: number, wanted: number): Score => {
  if (given + wanted === 0) return { precision: 1, recall: 1, f1: 1 }
  return { precision: right / (given || 1), recall: right / (wanted || 1), f1: (2 * right) / (given + wanted) }
}

/** WCXB's measure: the overlap of two bags of words. */
export const scoreWords = (text: string, main: string): Score => {
  const [given, wanted] = [wordsOf(text), wordsOf(main)]
  const left = new Map<string, number>()
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1)
  const right = given.filter((word) => left.set(word, (left.get(word) ?? 0) - 1).get(word)! >= 0)
  return scoreOf(right.length, given.length, wanted.length)
}

/** The mean over pages where a set gives whole texts, and the total over phrases where it gives phrases. */
export const scoreSet = (samples: ReadonlyArray<Sample>, markdowns: ReadonlyArray<string>): Score => {
  const texts = markdowns.map(plain)
  if (samples[0]?.phrases === undefined) {
    const scores = samples.map(({ text }, at) => scoreWords(texts[at]!, text ?? ""))
    const mean = (key: keyof Score) => sum(scores.map((score) => score[key])) / scores.length
    return { precision: mean("precision"), recall: mean("recall"), f1: mean("f1") }
  }
  const squeezed = texts.map((text) => wordsOf(text).join(""))
  const found = (side: "with" | "without") =>
    samples.flatMap(({ phrases }, at) =>
      phrases![side].filter((each) => squeezed[at]!.includes(wordsOf(each).join("") || each)),
    ).length
  return scoreOf(
    found("with"),
    found("with") + found("without"),
    sum(samples.map(({ phrases }) => phrases!.with.length)),
  )
}
