import { estimateTokens } from "../tokens.ts"

/** Stands where text was left out. */
export const GAP = "…"

/** Cuts `texts` to the sentences that best match `query`, within `maxTokens` in all. */
export function selectPassages(texts: ReadonlyArray<string>, query: string, maxTokens: number): Array<string> {
  if (texts.reduce((sum, text) => sum + estimateTokens(text), 0) <= maxTokens) return [...texts]
  const words = query.toLowerCase().match(/[a-z0-9]{3,}|\p{Script=Han}/gu) ?? []
  const pages = texts.map((text) =>
    text.split(/(?<=[.!?]\s|[。\n])/).map((sentence, place) => {
      const lower = sentence.toLowerCase()
      return { sentence, place, kept: false, score: words.filter((word) => lower.includes(word)).length }
    }),
  )
  let left = maxTokens - texts.length * 2
  for (const unit of pages.flat().sort((a, b) => b.score - a.score || a.place - b.place)) {
    const cost = estimateTokens(`${unit.sentence}${GAP} `)
    if (cost > left) continue
    left -= cost
    unit.kept = true
  }
  return pages.map((units) =>
    units
      .map((unit, at) => (unit.kept ? unit.sentence : units[at - 1]?.kept ? `${GAP} ` : ""))
      .join("")
      .trim(),
  )
}
