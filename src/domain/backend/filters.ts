// A query's filters in the forms that several vendors share.
import { type Filter, type Query, type Recency, RECENCY_DAYS } from "../query/query.ts"
import { DAY, dayOf } from "../time.ts"
import { domainOf } from "../text/url.ts"

/** The filters that a vendor applies to a query: those whose value is set, or true. */
export const applied = (filters: { readonly [Name in Filter]?: unknown }): Array<Filter> =>
  (Object.keys(filters) as Array<Filter>).filter((name) => filters[name])

/** The domains to keep to, if there are any and the vendor takes that many. Paths are enforced on the results. */
export const includedDomains = ({ include }: Query, most: number): Array<string> | undefined => {
  const domains = [...new Set(include.map(domainOf))]
  return domains.length > 0 && domains.length <= most ? domains : undefined
}

/** The whole domains to leave out, as many as the vendor takes. */
export const excludedDomains = ({ exclude }: Query, most: number): Array<string> | undefined => {
  const domains = exclude.filter((site) => site === domainOf(site)).slice(0, most)
  return domains.length > 0 ? domains : undefined
}

/** For vendors that take one language, and so cannot apply a choice of several. */
export const soleLanguage = ({ languages }: Query): string | undefined =>
  languages.length === 1 ? languages[0] : undefined

/** The code, if it is in a vendor's list of codes. */
export const among = (codes: string, code: string | undefined): string | undefined =>
  codes.split(" ").find((each) => each === code)

/** For vendors that filter by recency alone: the shortest span that covers the query's. */
export const recencyOf = ({ after, recency }: Query, now: number): Recency | undefined =>
  recency ??
  (Object.keys(RECENCY_DAYS) as Array<Recency>).find((span) => after && dayOf(now - RECENCY_DAYS[span] * DAY) <= after)

/** For vendors whose date range needs both ends. */
export const dateRange = ({ after, before }: Query, now: number): readonly [string, string] | undefined =>
  after || before ? [after ?? "1970-01-01", before ?? dayOf(Math.max(now + DAY, Date.parse(after ?? "")))] : undefined

/** `YYYY-MM-DD` as `MM/DD/YYYY`. */
export const usDate = (day: string): string => `${day.slice(5, 7)}/${day.slice(8)}/${day.slice(0, 4)}`
