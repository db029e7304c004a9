import * as Arr from "effect/Array"
import { readOperators } from "../../../domain/query/operators.ts"
import { withinCharacters } from "../../../domain/results/cut.ts"
import type { Found, SearchResult } from "../../../domain/results/results.ts"
import { largestWithin, shownSize } from "./allowance.ts"

/** The host shows a model no more rows than this. */
export const HOST_ROWS = 10
/** One longer URL would make the host give up on the whole reply's shape. */
const HOST_URL_CHARACTERS = 2_048
/** The host's 20,000 characters, less what it writes around the rows and around each row. */
const ROWS_ALLOWANCE = 18_500
const ROW_FRAME = 480

// The host's tool writes the rows as JSON, so behind `tool_call` they are escaped twice.
const rowsSize = (results: ReadonlyArray<SearchResult>): number =>
  results.reduce((sum, { url, title, text }) => sum + ROW_FRAME + shownSize(JSON.stringify(url + title + text)), 0)

/** The host spends its allowance in row order, so a long first row would leave nothing for the others. */
const withinAllowance = (results: ReadonlyArray<SearchResult>, query: string): ReadonlyArray<SearchResult> =>
  largestWithin(
    ROWS_ALLOWANCE,
    (characters) => withinCharacters(results, readOperators(query).words, characters),
    rowsSize,
  )

const rowOf = ({ url, title, text, publishedAt, backends }: SearchResult): object => ({
  // A row without a title would also lose the reply its shape.
  title: title ?? "",
  url,
  snippet: text,
  ...(publishedAt && { published: publishedAt }),
  backends,
})

/** A search's results as rows that the host passes on whole. */
export const rowsOf = ({ query, results }: Found): Array<object> => {
  const usable = results.filter(({ url }) => new URL(url).href.length <= HOST_URL_CHARACTERS)
  return Arr.chunksOf(usable, HOST_ROWS).flatMap((shown) => withinAllowance(shown, query).map(rowOf))
}
