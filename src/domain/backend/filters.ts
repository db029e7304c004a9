// A query's filters in the forms that several vendors share.
import { getDomain } from "tldts-icann"
import { fitQuery } from "../query/operators.ts"
import { type Filter, type Query, type Recency, RECENCY_DAYS } from "../query/query.ts"
import { DAY, dayOf } from "../time.ts"
import { domainOf } from "../text/url.ts"

/** The filters that a vendor applies to a query: those whose value is set, or true. */
export const applied = (filters: { readonly [Name in Filter]?: unknown }): Array<Filter> =>
  (Object.keys(filters) as Array<Filter>).filter((name) => filters[name])

/** Whether it has no name before its public suffix, as `gov`, `gov.cn` and `nhs.uk` have none. */
export const isSuffix = (domain: string): boolean => getDomain(domain) === null

/** What a vendor with fields for domains takes in one search. */
export interface Capacity {
  readonly included: number
  readonly excluded: number
  readonly results: number
  readonly characters?: number
  /** Its fields take a public suffix. Most refuse the call for one, or drop it silently. */
  readonly suffixes?: boolean
}

/** A query as such a vendor is asked it. */
export interface Fitted {
  readonly text: string
  readonly count: number
  /** The domains to keep to: all of them, or none. Paths are enforced on the results. */
  readonly include: Array<string> | undefined
  /** As many as it takes of the whole domains to leave out. The rest are enforced on the results. */
  readonly exclude: Array<string> | undefined
}

/** More would drown the query's own words. */
const MOST_SITES_AS_WORDS = 3

/** Sites that the field cannot hold go among the words, and the most results are asked for, so that some survive our filter. */
export const fitTo = (query: Query, { included, excluded, results, characters, suffixes }: Capacity): Fitted => {
  const isTaken = (domain: string): boolean => suffixes || !isSuffix(domain)
  const include = [...new Set(query.include.map(domainOf))]
  const exclude = query.exclude.filter((site) => site === domainOf(site) && isTaken(site)).slice(0, excluded)
  const fits = include.length <= included && include.every(isTaken)
  const asWords = fits || include.length > MOST_SITES_AS_WORDS ? [] : include.map(dotted)
  return {
    text: fitQuery(query.words, asWords, characters ?? Infinity),
    count: fits ? Math.min(query.count, results) : results,
    include: fits && include.length > 0 ? include : undefined,
    exclude: exclude.length > 0 ? exclude : undefined,
  }
}

/** A suffix is written `.gov`. */
export const dotted = (domain: string): string => (isSuffix(domain) && !/\d$/.test(domain) ? `.${domain}` : domain)

/** Whether the query asks for Chinese in traditional characters. */
export const isTraditional = ({ locale }: Query): boolean => ["zh-TW", "zh-HK", "zh-MO"].includes(locale ?? "")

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

/** A time with no zone, as China's vendors write it, is Beijing's. */
export const inBeijing = (time: string | undefined): string | undefined =>
  time?.replace(/^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)$/, "$1T$2+08:00")

/** The words for recency that China's vendors share. */
export const ONE_SPAN = { day: "oneDay", week: "oneWeek", month: "oneMonth", year: "oneYear" } as const

/** `YYYY-MM-DD` as `MM/DD/YYYY`. */
export const usDate = (day: string): string => `${day.slice(5, 7)}/${day.slice(8)}/${day.slice(0, 4)}`
