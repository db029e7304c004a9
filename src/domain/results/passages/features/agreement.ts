import { pacer, type Steps } from "../../../steps.ts"
import { HASHES, type Matches, PROPER } from "../matches.ts"
import type { Unit } from "../units.ts"
import { type Features, highest } from "./features.ts"

/** The best units are compared for the words that they share. */
const COMPARED_UNITS = 60

/** A word in more than this share of the units says nothing. */
const COMMON_SHARE = 1 / 3

/** For each word, how strongly the pages have it near the query's words, leaving out the page that has it most. */
function supportOf(near: Float32Array, units: ReadonlyArray<Unit>, { others, othersAt }: Matches): Float32Array {
  const support = new Float32Array(HASHES)
  const strongest = new Float32Array(HASHES)
  const onPage = new Float32Array(HASHES)
  const lastPage = new Uint16Array(HASHES)
  const compared = highest(near, COMPARED_UNITS)
  const best = Math.max(...compared.map((unit) => near[unit]!))
  for (const unit of compared) {
    const { page } = units[unit]!
    const strength = (near[unit]! / best) ** 2
    for (const word of others.subarray(othersAt[unit], othersAt[unit + 1])) {
      if (lastPage[word] !== page) onPage[word] = 0
      lastPage[word] = page
      if (strength <= onPage[word]!) continue
      support[word]! += Math.min(strength, strongest[word]!) - onPage[word]!
      onPage[word] = strength
      strongest[word] = Math.max(strongest[word]!, strength)
    }
  }
  return support
}

/** Adds how far a unit has the rare words that recur near the query's words on other pages, as an answer's do. */
export function* addAgreement(features: Features, units: ReadonlyArray<Unit>, matches: Matches): Steps<void> {
  if (units[0]?.page === units.at(-1)?.page) return
  const { others, othersAt } = matches
  const { agreement, agreedProper } = features
  const support = supportOf(features.near, units, matches)
  const counts = new Uint32Array(HASHES)
  for (let at = 0; at < othersAt[units.length]!; at++) counts[others[at]!]!++
  const pauseIsDue = pacer()
  for (let unit = 0; unit < units.length; unit++) {
    let sum = 0
    let proper = 0
    for (let at = othersAt[unit]!; at < othersAt[unit + 1]!; at++) {
      const word = others[at]!
      if (support[word]! <= 0) continue
      const value = support[word]! * Math.max(0, Math.log((COMMON_SHARE * units.length) / counts[word]!))
      if (word & PROPER) proper = Math.max(proper, value)
      sum += value
    }
    agreement[unit] = Math.log(1 + sum)
    agreedProper[unit] = Math.log(1 + proper)
    if (pauseIsDue(50)) yield
  }
}
