import { DAY, dayOf, HOUR, MINUTE, SECOND } from "./time.ts"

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
  const [, count, unit = ""] = /^(\d{1,3}) ?(\D+?) ?(?:ago|前)$/i.exec(text) ?? []
  const ms = UNITS.find(([name]) => name.test(unit))?.[1]
  return ms === undefined ? undefined : dayOf(now - Number(count) * ms)
}

/** A vendor's date in ISO 8601: a day stays a day, and a time with no zone is taken as UTC. */
export const toIsoDate = (spelling: string, now: number): string | undefined => {
  const text = spelling.trim()
  if (text.length > 64) return undefined
  const hasTime = /\d:\d\d/.test(text)
  if (!hasTime) {
    const known = parseDay(text)
    if (known !== undefined) return known.exact ? known.day : undefined
    if (/(?:ago|前)$/i.test(text)) return daysAgo(text, now)
  }
  // Date.parse guesses at anything, so it gets only ISO times and dates that name their month.
  const isIso = /^\d{4}-\d\d-\d\d[T ]\d/.test(text)
  if (!isIso && !/(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d{4}/i.test(text)) return undefined
  const zoned = hasTime && /(?:Z|GMT|UTC|[ECMP][SD]T|[+-]\d\d:?\d\d)$/i.test(text)
  const time = Date.parse(zoned ? text : `${text}${isIso ? "Z" : " UTC"}`)
  if (Number.isNaN(time) || !/^[12]/.test(dayOf(time))) return undefined
  return hasTime ? new Date(time).toISOString() : dayOf(time)
}
