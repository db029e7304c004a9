import { DAY, dayOf, HOUR, MINUTE, SECOND } from "../time.ts"

const YEAR_FIRST = /^(\d{4})(?:[-/.年](\d{1,2})(?:[-/.月](\d{1,2})日?|月)?|年|(\d\d)(\d\d))?$/

/** The first day of a typed day, month or year, and whether it named a single day. Only year-first forms: they are unambiguous. */
export const parseDay = (text: string): { readonly day: string; readonly exact: boolean } | undefined => {
  const match = YEAR_FIRST.exec(text.trim().replace(/T[\d:.]+(?:Z|[+-][\d:]+)?$/, ""))
  if (match === null) return undefined
  const [month, date] = [match[2] ?? match[4], match[3] ?? match[5]]
  const day = [match[1], (month ?? "1").padStart(2, "0"), (date ?? "1").padStart(2, "0")].join("-")
  const time = Date.parse(day)
  return day >= "1000" && !Number.isNaN(time) && dayOf(time) === day ? { day, exact: date !== undefined } : undefined
}

/** The last day that `before` lets through: a named day itself, but `2026` ends where 2026 starts. */
export const parseLastDay = (text: string): string | undefined => {
  const parsed = parseDay(text)
  return parsed === undefined || parsed.exact ? parsed?.day : dayOf(Date.parse(parsed.day) - DAY)
}

const UNITS: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(?:sec|秒)/i, SECOND],
  [/^(?:min|分)/i, MINUTE],
  [/^(?:h|小时|小時)/i, HOUR],
  [/^(?:day|天|日)/i, DAY],
  [/^(?:week|周|週)/i, 7 * DAY],
  [/^(?:month|个月|個月)/i, 30 * DAY],
  [/^(?:year|年)/i, 365 * DAY],
]

const daysAgo = (text: string, now: number): string | undefined => {
  const [, count, unit = ""] = /^(\d{1,3}) ?(\D+?) ?(?:ago|前)$/i.exec(text.replace(/^an? /i, "1 ")) ?? []
  const ms = UNITS.find(([name]) => name.test(unit))?.[1]
  return ms === undefined ? undefined : dayOf(now - Number(count) * ms)
}

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ")
const NAMED_MONTH = /^(?:[a-z]+,? )?(?:(\d\d?) ([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),? (\d{4})$/

/** `Tue, 03 Nov 2026` and `November 3, 2026` with the year first; anything else as it is. */
const yearFirst = (text: string): string => {
  const match = NAMED_MONTH.exec(text.toLowerCase())
  if (match === null) return text
  return [match[5], MONTHS.indexOf((match[2] ?? match[3] ?? "").slice(0, 3)) + 1, match[1] ?? match[4]].join("-")
}

const TIME_OF_DAY =
  /(?:T|,? (?:at )?)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: [AP]M)?) ?(Z|UTC|GMT|[ECMP][SD]T|(?:GMT|UTC)?[+-]\d\d(?::?\d\d)?)?(?: \(.*\))?$/i

/** A vendor's date in ISO 8601: a day stays a day, and a time with no zone is taken as UTC. */
export const toIsoDate = (spelling: string, now: number): string | undefined => {
  if (spelling.length > 80) return undefined
  const text = spelling.trim().replace(/\s+/g, " ")
  const time = TIME_OF_DAY.exec(text)
  const date = parseDay(yearFirst(text.slice(0, time?.index)))
  // The years 1 and 9999 stand for "unknown".
  if (!date?.exact || date.day >= "3000") return daysAgo(text, now)
  // Date.parse guesses at anything, so it gets only what is known to be a day and a time.
  const instant = time ? Date.parse(`${date.day} ${time[1]} ${time[2] ?? "UTC"}`) : Number.NaN
  return Number.isNaN(instant) ? date.day : new Date(instant).toISOString()
}
