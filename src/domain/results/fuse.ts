import { pageIdentity } from "../text/url.ts"
import type { Hit } from "./results.ts"

/** A hit with the backends that found it. */
export type Credited = Hit & { readonly backends: ReadonlyArray<string> }

// Reciprocal rank fusion's usual constant: agreement between backends outweighs a few places of rank.
const RANK_DAMPING = 60

/** Fuses ranked lists into one, with each page once, under its best-ranked URL. A single list keeps its order. */
export const fuse = (
  lists: ReadonlyArray<{ readonly backend: string; readonly hits: ReadonlyArray<Hit> }>,
): Array<Credited> => {
  const ranked = lists.flatMap(({ backend, hits }) => hits.map((hit, rank) => ({ backend, hit, rank })))
  const pages = new Map<string, { hit: Hit; readonly backends: Array<string>; weight: number }>()
  for (const { backend, hit, rank } of ranked.sort((a, b) => a.rank - b.rank)) {
    const identity = pageIdentity(hit.url)
    const page = pages.get(identity) ?? { hit, backends: [], weight: 0 }
    if (page.hit !== hit) page.hit = { ...hit, ...page.hit, text: page.hit.text || hit.text }
    if (!page.backends.includes(backend)) {
      page.backends.push(backend)
      page.weight += 1 / (RANK_DAMPING + rank)
    }
    pages.set(identity, page)
  }
  return [...pages.values()].sort((a, b) => b.weight - a.weight).map(({ hit, backends }) => ({ ...hit, backends }))
}
