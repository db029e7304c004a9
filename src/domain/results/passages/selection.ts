import { type KeepsLink, linksToOtherPages, plainOf } from "../../markdown/inline.ts"
import type { Structure } from "../../markdown/structure.ts"
import { estimateTokens, tokensIn } from "../../text/tokens.ts"
import { NONE, type Unit, withoutPadding } from "./units.ts"
import { type Excerpt, writeExcerpt } from "./write.ts"

/** About what a gap mark costs with the white space around it, and what the fences around code do. */
const GAP_TOKENS = 1
const FENCE_TOKENS = 4

export interface Limits {
  readonly maxTokens: number
  readonly maxTokensPerPage?: number | undefined
  /** Keep links to other pages. */
  readonly links?: boolean
  /** What each page's title and URL cost, and the most to spend on those, where a page without text is not listed. */
  readonly headers?: { readonly tokens: ReadonlyArray<number>; readonly maxTokens: number }
}

/** The units kept so far, and what is left of the budget. */
export class Selection {
  readonly #pages: ReadonlyArray<Structure>
  readonly #units: ReadonlyArray<Unit>
  readonly #limits: Limits
  readonly #keepsLink: ReadonlyArray<KeepsLink | undefined>
  /** The text to show for each unit kept. */
  readonly #shown = new Map<number, string>()
  /** The units that each `take` added, so that the last can be undone. */
  readonly #takes: Array<ReadonlyArray<number>> = []
  readonly #wordings = new Set<string>()
  /** What is spent on each page that has any text. */
  readonly #spent = new Map<number, number>()
  #left: number
  #leftForHeaders: number

  constructor(pages: ReadonlyArray<Structure>, units: ReadonlyArray<Unit>, limits: Limits) {
    this.#pages = pages
    this.#units = units
    this.#limits = limits
    this.#keepsLink = pages.map(({ dialect }) =>
      limits.links ? linksToOtherPages(dialect, { images: false }) : undefined,
    )
    this.#left = limits.maxTokens
    this.#leftForHeaders = limits.headers?.maxTokens ?? 0
  }

  has(index: number): boolean {
    return this.#shown.has(index)
  }

  /** Whether the same words under the same name are kept already, as from a page that mirrors another. */
  repeats(index: number): boolean {
    return this.#wordings.has(this.#wording(index))
  }

  /** About what a unit would add, with those that it needs. */
  cost(index: number): number {
    const { page, block } = this.#units[index]!
    let cost = this.#spent.has(page) ? 0 : GAP_TOKENS + 0.5
    const neighbours = Number(this.has(index - 1)) + Number(this.has(index + 1))
    if (block.kind === "code" && neighbours === 0) cost += FENCE_TOKENS
    for (let at = index; at !== NONE && !this.has(at); at = this.#units[at]!.needs) {
      cost += this.#units[at]!.tokens + (this.#units[at]!.needs === at - 1 && !this.has(at - 1) ? 0 : GAP_TOKENS)
    }
    return cost - neighbours * GAP_TOKENS
  }

  /** Keeps a unit if it fits with the units that it needs. A query's first passage is worth any header. */
  take(index: number, isFirstOfQuery: boolean): boolean {
    if (this.has(index)) return true
    const { page } = this.#units[index]!
    const { headers, maxTokensPerPage = Infinity } = this.#limits
    const spent = this.#spent.get(page)
    const room = Math.min(this.#left, maxTokensPerPage - (spent ?? 0))
    const header = spent === undefined ? (headers?.tokens[page] ?? 0) : 0
    let cost = this.cost(index)
    if (cost > room || (header > this.#leftForHeaders && !isFirstOfQuery)) return false
    const taken: Array<number> = []
    for (let at = index; at !== NONE && !this.has(at); at = this.#units[at]!.needs) taken.unshift(at)
    const linked = taken.map((at) => this.#withLinks(at))
    const extra = this.#limits.links
      ? linked.reduce((sum, text, at) => sum + tokensIn(text) - this.#units[taken[at]!]!.tokens, 0)
      : 0
    // A passage does without its links rather than be lost.
    const hasRoom = cost + extra <= room
    if (hasRoom) cost += extra
    taken.forEach((at, place) => this.#shown.set(at, hasRoom ? linked[place]! : this.#units[at]!.plain))
    this.#takes.push(taken)
    this.#left -= cost
    this.#leftForHeaders = Math.max(0, this.#leftForHeaders - header)
    this.#spent.set(page, (spent ?? 0) + cost)
    this.#wordings.add(this.#wording(index))
    return true
  }

  /** What is kept of each page. Costs are close, not exact, so the last units taken go if they must. */
  write(): Array<Excerpt> {
    const { maxTokens, maxTokensPerPage = Infinity } = this.#limits
    const takes = [...this.#takes]
    for (;;) {
      const kept = this.#pages.map((): Array<number> => [])
      for (const index of takes.flat().sort((a, b) => a - b)) kept[this.#units[index]!.page]!.push(index)
      const excerpts = this.#pages.map((page, at) => writeExcerpt(page.text, this.#units, kept[at]!, this.#shown))
      const costs = excerpts.map(({ text }) => estimateTokens(text))
      const overfull = costs.findIndex((cost) => cost > maxTokensPerPage)
      let excess = overfull === -1 ? costs.reduce((a, b) => a + b, 0) - maxTokens : costs[overfull]! - maxTokensPerPage
      if (excess <= 0 || takes.length === 0) return excerpts
      for (let at = takes.length - 1; at >= 0 && excess > 0; at--) {
        if (overfull !== -1 && this.#units[takes[at]![0]!]!.page !== overfull) continue
        for (const index of takes.splice(at, 1)[0]!) excess -= Math.max(GAP_TOKENS, this.#units[index]!.tokens)
      }
    }
  }

  #withLinks(index: number): string {
    const { page, block, start, end, plain } = this.#units[index]!
    const keeps = this.#keepsLink[page]
    if (keeps === undefined || block.kind === "code") return plain
    const { text, dialect } = this.#pages[page]!
    return withoutPadding(plainOf(text.slice(start, end), dialect, keeps), block)
  }

  #wording(index: number): string {
    const { plain, needs } = this.#units[index]!
    return `${needs === NONE ? "" : this.#units[needs]!.plain.trim()}\n${plain.trim()}`
  }
}
