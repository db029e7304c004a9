import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { parseDay, parseLastDay } from "../text/dates.ts"
import { InvalidArguments } from "../errors.ts"
import { limits } from "../limits.ts"
import { parseCountry, parseLanguage, parseLocale } from "./locale.ts"
import { readOperators } from "./operators.ts"
import { flatten } from "../text/clean.ts"
import { quote } from "../text/mask.ts"
import { DAY, dayOf } from "../time.ts"
import { domainOf, isWithin, parseSite, type Sites } from "../text/url.ts"

/** How recent results must be. */
export type Recency = "day" | "week" | "month" | "year"

/** Filters given beside the query's own operators. Each narrows the others. */
export interface Filters {
  readonly includeDomains?: ReadonlyArray<string> | undefined
  readonly excludeDomains?: ReadonlyArray<string> | undefined
  /** Published on or after this day, as `YYYY-MM-DD`. */
  readonly after?: string | undefined
  /** Published on or before this day, as `YYYY-MM-DD`. */
  readonly before?: string | undefined
  readonly recency?: Recency | undefined
  /** An ISO 639-1 code such as `zh`, or a tag such as `zh-TW`. */
  readonly language?: string | undefined
  /** A two-letter code, such as `DE`. */
  readonly country?: string | undefined
}

const Text = Schema.optionalKey(Schema.String)
const Texts = Schema.optionalKey(Schema.Array(Schema.String))

export const filterFields = {
  includeDomains: Texts,
  excludeDomains: Texts,
  after: Text,
  before: Text,
  recency: Schema.optionalKey(Schema.Literals(["day", "week", "month", "year"])),
  language: Text,
  country: Text,
} satisfies Record<keyof Filters, Schema.Top>

/** One search, as every backend gets it: operators, arguments and settings together. */
export interface Query extends Sites {
  /** The query without its operators. Phrases and `-word` stay as typed. */
  readonly words: string
  /** The query as typed, when its operators are the only filters and its languages are bare codes. */
  readonly typed?: string | undefined
  readonly count: number
  /** The first day of publication, as `YYYY-MM-DD`. */
  readonly after?: string | undefined
  /** The last day of publication, as `YYYY-MM-DD`. */
  readonly before?: string | undefined
  /** Set when it says the same as `after`, for vendors that prefer this form. */
  readonly recency?: Recency | undefined
  /** ISO 639-1 codes. */
  readonly languages: ReadonlyArray<string>
  /** The one language with its region, such as `zh-TW`, if it was given with a region or a script. */
  readonly locale?: string | undefined
  readonly country?: string | undefined
}

/** A filter that a backend may or may not be able to apply. */
export type Filter = "include" | "exclude" | "after" | "before" | "language" | "country"

export const filtersOf = (query: Query): ReadonlyArray<Filter> => {
  const { include, exclude, after, before, languages, country } = query
  const values = { include: include[0], exclude: exclude[0], after, before, language: languages[0], country }
  return (Object.keys(values) as Array<Filter>).filter((filter) => values[filter] !== undefined)
}

export const RECENCY_DAYS: Readonly<Record<Recency, number>> = { day: 1, week: 7, month: 31, year: 366 }

/** A query, or none when its filters leave nothing that could match; `notes` then says why. */
export interface ParsedQuery {
  readonly query?: Query
  readonly notes: ReadonlyArray<string>
}

const refuse = (problem: string): Result.Result<never, InvalidArguments> =>
  Result.fail(new InvalidArguments({ problem }))

const readDomains = (list: ReadonlyArray<string> = []): Result.Result<ReadonlyArray<string>, InvalidArguments> => {
  const typed = list.flatMap((entry) => entry.split(/[\s,，]+/)).filter((entry) => entry !== "")
  if (typed.length > limits.domainsPerList) return refuse(`Send ${limits.domainsPerList} domains a list at most.`)
  return Result.all(
    typed.map((entry) => {
      const site = parseSite(entry)
      if (site === undefined) return refuse(`${quote(entry)} is not a domain. Send one such as example.com.`)
      // A whole URL where a domain is wanted stands for its domain.
      return Result.succeed(entry.includes("://") ? domainOf(site) : site)
    }),
  )
}

const readField = (
  value: string | undefined,
  read: (text: string) => string | undefined,
  wanted: string,
): Result.Result<string | undefined, InvalidArguments> => {
  const text = value?.trim()
  const parsed = text ? read(text) : undefined
  return text && parsed === undefined ? refuse(`${quote(text)} is not ${wanted}.`) : Result.succeed(parsed)
}

type Given = Sites & Record<"after" | "before" | "language" | "country", string | undefined>

const readFilters = (filters: Filters): Result.Result<Given, InvalidArguments> => {
  const date = "a date. Send it as YYYY-MM-DD"
  // `ALL` is Brave's word for no country, and models have learnt it.
  const country = filters.country?.replace(/^all$/i, "")
  return Result.all({
    include: readDomains(filters.includeDomains),
    exclude: readDomains(filters.excludeDomains),
    after: readField(filters.after, (text) => parseDay(text)?.day, date),
    before: readField(filters.before, parseLastDay, date),
    language: readField(
      filters.language,
      (tag) => parseLanguage(tag) && tag,
      "a language. Send a two-letter code such as zh or en",
    ),
    country: readField(country, parseCountry, "a country. Send a two-letter code such as US"),
  })
}

/** The sites that lie within every list that has any, or none when the lists share nothing. */
const narrow = (lists: ReadonlyArray<ReadonlyArray<string>>): ReadonlyArray<string> | undefined => {
  const given = lists.filter((list) => list.length > 0)
  const shared = given.flatMap((own) =>
    own.filter((site) => given.every((list) => list === own || list.some((outer) => isWithin(site, outer)))),
  )
  return given.length > 0 && shared.length === 0 ? undefined : [...new Set(shared)]
}

export const checkQueryLength = (text: string): Result.Result<string, InvalidArguments> =>
  text.length > limits.queryCharacters
    ? refuse(
        `A query may have ${limits.queryCharacters} characters at most; this one has ${text.length}. Send its key words.`,
      )
    : Result.succeed(text)

/** Makes one `Query` of the text's operators, the call's filters and the settings' sites. */
export const parseQuery = (
  text: string,
  context: { readonly count: number; readonly filters: Filters; readonly sites: Sites; readonly now: number },
): Result.Result<ParsedQuery, InvalidArguments> => {
  const checked = checkQueryLength(text)
  if (Result.isFailure(checked)) return Result.fail(checked.failure)
  const line = flatten(text)
  const typed = readOperators(line)
  const words = typed.words || typed.include.join(" ")
  if (words === "") return refuse("The query has no words. Send what to search for.")

  return Result.map(readFilters(context.filters), (given): ParsedQuery => {
    const { recency } = context.filters
    const recent = recency && dayOf(context.now - RECENCY_DAYS[recency] * DAY)
    const after = [...typed.after, given.after, recent]
      .filter((day) => day !== undefined)
      .sort()
      .at(-1)
    const before = [...typed.before, given.before].filter((day) => day !== undefined).sort()[0]
    const exclude = [...new Set([...typed.exclude, ...given.exclude, ...context.sites.exclude])]
    const wanted = narrow([typed.include, given.include, context.sites.include])
    const include = wanted?.filter((site) => !exclude.some((outer) => isWithin(site, outer))) ?? []

    if (include.length === 0 && wanted?.length !== 0) {
      return {
        notes: ["Nothing was searched: the site filters, with includeDomains and excludeDomains, leave no site."],
      }
    }
    if (after !== undefined && before !== undefined && after > before) {
      return { notes: [`Nothing was searched: no day is both after ${after} and before ${before}.`] }
    }
    const outside = [recency, ...Object.values(given), context.sites.include, context.sites.exclude]
    const tags = typed.languages.length > 0 || given.language === undefined ? typed.languages : [given.language]
    const locales = new Set(tags.map(parseLocale))
    const query: Query = {
      words,
      typed: outside.some((filter) => filter?.length) || tags.some((tag) => tag.length > 2) ? undefined : line,
      count: context.count,
      include,
      exclude,
      after,
      before,
      recency: after === recent && before === undefined ? recency : undefined,
      languages: [...new Set(tags.flatMap((tag) => parseLanguage(tag) ?? []))],
      locale: locales.size === 1 ? [...locales][0] : undefined,
      country: given.country,
    }
    return {
      query,
      notes: typed.unread
        .slice(0, 3)
        .map((operator) => `${quote(operator)} is not a filter, so it was searched as words.`),
    }
  })
}
