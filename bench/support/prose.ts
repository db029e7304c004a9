// Text for replies and queries: the tokenizer's English words, drawn as unevenly as a language draws them.
import { decode } from "gpt-tokenizer/encoding/o200k_base"
import { chance } from "./random.ts"
import { times } from "./stats.ts"

const vocabulary = times(40_000, (token) => decode([token]))
  .filter((word) => /^ [a-z]{3,}$/.test(word))
  .map((word) => word.trim())

const words = (count: number, seed: string): string =>
  times(count, (index) => vocabulary[Math.floor(vocabulary.length ** chance(seed, index)) - 1]).join(" ")

/** Distinct for each number, so that no cache can answer. */
export const queryNumbered = (number: number): string => `${words(6, `query ${number}`)} ${number}`

const sentence = (number: number): string =>
  `The ${words(8 + Math.floor(chance(number) * 20), `sentence ${number}`)}.${number % 5 === 4 ? "\n\n" : " "}`

let corpus: string | undefined

/** That many characters, from a place in some 2 MB of text that the seed picks. */
export function prose(characters: number, seed: string): string {
  corpus ??= times(20_000, sentence).join("")
  const start = corpus.indexOf("The ", Math.floor(chance(seed) * (corpus.length - characters - 1000)))
  return corpus.slice(start, start + characters)
}
