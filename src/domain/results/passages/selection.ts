import { estimateTokens } from "../../text/tokens.ts"
import { writePages } from "./write.ts"
import type { Unit } from "./units.ts"

/** About what a gap mark and the white space around it cost. */
const GAP_TOKENS = 1

/** The units kept so far, and what is left of the budget. */
export class Selection {
  readonly #texts: ReadonlyArray<string>
  readonly #units: ReadonlyArray<Unit>
  readonly maxTokens: number
  readonly #kept: Uint8Array
  readonly #pageStarted: Uint8Array
  /** The units that each successful `take` added, so that the last can be undone. */
  readonly #takes: Array<ReadonlyArray<number>> = []
  #left: number

  constructor(texts: ReadonlyArray<string>, units: ReadonlyArray<Unit>, maxTokens: number) {
    this.#texts = texts
    this.#units = units
    this.maxTokens = maxTokens
    this.#kept = new Uint8Array(units.length)
    this.#pageStarted = new Uint8Array(texts.length)
    this.#left = maxTokens
  }

  has(index: number): boolean {
    return this.#kept[index] === 1
  }

  /** Keeps a unit if it fits with the units it needs. A table row does without its header rather than be lost. */
  take(index: number): boolean {
    if (this.has(index)) return true
    const { needs, kind, tokens } = this.#units[index]!
    if (tokens > this.#left + GAP_TOKENS) return false
    const missing = needs.filter((needed) => needed !== index && !this.has(needed))
    return this.#takeAll([index, ...missing]) || (kind === "row" && missing.length > 0 && this.#takeAll([index]))
  }

  /** The text kept of each page. Costs of units are close, not exact, so the last ones taken go if they must. */
  render(): Array<string> {
    for (;;) {
      const pages = writePages(this.#texts, this.#units, this.#kept)
      let excess = pages.reduce((sum, page) => sum + estimateTokens(page), 0) - this.maxTokens
      if (excess <= 0 || this.#takes.length === 0) return pages
      while (excess > 0 && this.#takes.length > 0) {
        for (const index of this.#takes.pop()!) {
          this.#kept[index] = 0
          excess -= Math.max(GAP_TOKENS, this.#units[index]!.tokens)
        }
      }
    }
  }

  #takeAll(indexes: ReadonlyArray<number>): boolean {
    const { page } = this.#units[indexes[0]!]!
    // A page's first unit brings the gap that all its text stood for, and the rounding up of its estimate.
    let cost = this.#pageStarted[page] === 1 ? 0 : GAP_TOKENS + 0.5
    for (const index of indexes) {
      const gaps = Number(this.#isGap(index - 1, page)) + Number(this.#isGap(index + 1, page)) - 1
      cost += this.#units[index]!.tokens + gaps * GAP_TOKENS
      this.#kept[index] = 1
    }
    if (cost > this.#left) {
      for (const index of indexes) this.#kept[index] = 0
      return false
    }
    this.#left -= cost
    this.#pageStarted[page] = 1
    this.#takes.push(indexes)
    return true
  }

  #isGap(index: number, page: number): boolean {
    return this.#units[index]?.page === page && !this.has(index)
  }
}
