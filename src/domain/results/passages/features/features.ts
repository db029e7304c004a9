/** What is known of a unit. The first group is shares of the query, in which rare terms count for more. */
export const FEATURES = [
  "own", // in the unit itself
  "name", // in its heading or term
  "wholeName", // the same, as far as the name has no other words
  "shown", // in what would be shown for it: the unit, all that it needs, and the page's title
  "before", // in that or, fading, in the units before it
  "near", // in that or, fading, in the units on either side
  "block", // in that or in its paragraph
  "section", // in that or under the same name
  "title", // in its page's title or address
  "page", // often in its page

  "length",
  "short",
  "rank", // of its page
  "depthInPage",
  "depthInName",
  "opensPage",
  "opensBlock",
  "listed", // it is a row or an item
  "wantedCode", // it is code, and the query asks for an example
  "wantedNumber", // it has a digit, and the query asks "when" or "how many"
  "question",
  "afterQuestion",
  "echo", // it has little but the query's words
  "proper", // it has names or numbers that the query lacks
  "agreement", // it has rare words that recur near the query's on other pages
  "agreedProper", // one of those is a name or a number
] as const

export type Feature = (typeof FEATURES)[number]

/** Each unit's value of each feature. */
export type Features = Record<Feature, Float32Array>

export function emptyFeatures(units: number): Features {
  const all = new Float32Array(FEATURES.length * units)
  return Object.fromEntries(FEATURES.map((name, at) => [name, all.subarray(at * units, (at + 1) * units)])) as Features
}

/** The indexes of the `count` highest values above zero, in ascending order. */
export function highest(values: Float32Array, count: number): Array<number> {
  const bar = values.length > count ? values.toSorted()[values.length - count]! : 0
  let ties = count
  for (const value of values) if (value > bar) ties--
  const kept: Array<number> = []
  for (let index = 0; index < values.length; index++) {
    if (values[index]! > bar || (bar > 0 && values[index] === bar && ties-- > 0)) kept.push(index)
  }
  return kept
}
