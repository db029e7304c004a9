import { parseDay, parseLastDay } from "../text/dates.ts"
import { parseLanguage } from "./locale.ts"
import { headOf } from "../text/clean.ts"
import { parseSite, type Sites } from "../text/url.ts"

export interface Operators {
  readonly words: string
  readonly include: ReadonlyArray<string>
  readonly exclude: ReadonlyArray<string>
  readonly after: ReadonlyArray<string>
  readonly before: ReadonlyArray<string>
  /** As they were typed. */
  readonly languages: ReadonlyArray<string>
  /** What looked like an operator but had no usable value, and so stays among the words. */
  readonly unread: ReadonlyArray<string>
}

// Chinese is often typed with a wide colon, and with no space before an operator or after its value.
const OPERATOR = /(?<=^|[\s(\u3000-\u9fff\uff00-\uffef])(-?site|after|before|lang)[:：]/
const VALUE = /"[^"\s]+"|[\w.,:/|*-]*(?:[a-z]|\d(?![年月日]))(?=[\u4e00-\u9fff])|[^\s()"，。；、]+/
// A phrase is matched only to skip it.
const PHRASE_OR_OPERATOR = new RegExp(`"[^"]*"|“[^“”]*”|${OPERATOR.source}(${VALUE.source})`, "gi")
const TAKEN = "\0"
// What joined the operators goes with them: `(site:a OR site:b)`.
// oxlint-disable-next-line no-control-regex
const JOINED = /\( ?\0(?: (?:OR |AND |\| )?\0)* ?\)|\0(?: (?:OR |AND |\| )\0)*/g

/** Takes `site:`, `-site:`, `after:`, `before:` and `lang:` out of one clean line. */
export const readOperators = (line: string): Operators => {
  const found: Record<Exclude<keyof Operators, "words">, Array<string>> = {
    include: [],
    exclude: [],
    after: [],
    before: [],
    languages: [],
    unread: [],
  }
  const sites = (value: string): Array<string | undefined> => value.split(/[,|]/).filter(Boolean).map(parseSite)
  const read = (name: string, value: string): readonly [Array<string>, Array<string | undefined>] => {
    if (name === "site") return [found.include, sites(value)]
    if (name === "-site") return [found.exclude, sites(value)]
    if (name === "after") return [found.after, [parseDay(value)?.day]]
    if (name === "before") return [found.before, [parseLastDay(value)]]
    return [found.languages, value.split(",").map((tag) => parseLanguage(tag) && tag)]
  }

  const marked = line.replace(PHRASE_OR_OPERATOR, (whole, name: string | undefined, value: string) => {
    if (name === undefined) return whole
    const [list, values] = read(name.toLowerCase(), value.replace(/^"|[",.;]$/g, ""))
    const usable = values.length > 0 && values.every((each) => each !== undefined)
    if (usable) list.push(...values)
    else found.unread.push(whole)
    return usable ? TAKEN : whole
  })
  return { ...found, words: marked.replace(JOINED, " ").replace(/ {2,}/g, " ").trim() }
}

/** The query's sites as operators. The `site:` terms are one entry, since a part of them would mean something else. */
export const siteOperators = ({ include, exclude }: Sites): Array<string> => [
  ...(include.length > 0 ? [include.map((site) => `site:${site}`).join(" OR ")] : []),
  ...exclude.map((site) => `-site:${site}`),
]

/** Whether a query that was fitted to a vendor still keeps to the wanted sites. */
export const keepsToSites = (fitted: string, query: Sites): boolean =>
  query.include.length === 0 || fitted.includes(siteOperators(query)[0] ?? "")

const PHRASE_OR_EXCLUSION = /(?<=^| )(?:-?"[^"]+"|-[^\s"-][^\s"]*)(?= |$)/g

/** A quote that is never closed would swallow the operators behind it. */
const withQuotesPaired = (words: string): string =>
  words.split('"').length % 2 === 0 ? words.replace(/"(?=[^"]*$)/, "") : words

const cutWords = (words: string, limit: number): string => {
  const head = headOf(words, limit)
  const space = head.lastIndexOf(" ")
  const midWord = head.length < words.length && /^\w\w/.test(words.slice(head.length - 1))
  return withQuotesPaired(midWord && space > limit / 2 ? head.slice(0, space) : head).trim()
}

/**
 * Words and operators within a vendor's limit. The words give way first, down to a quarter of it.
 * Operators that still find no room are left out, last first; domains and dates are enforced on the results anyway.
 */
export const fitQuery = (words: string, operators: ReadonlyArray<string>, limit: number): string => {
  const whole = [operators.length > 0 ? withQuotesPaired(words) : words, ...operators].join(" ")
  if (whole.length <= limit) return whole

  let room = limit - Math.min(words.length, Math.ceil(limit / 4))
  const kept: Array<string> = []
  const keep = (operator: string): boolean => {
    if (operator.length >= room) return false
    room -= operator.length + 1
    kept.push(operator)
    return true
  }
  operators.forEach(keep)
  const fits = (text: string): boolean => [text, ...kept].join(" ").length <= limit
  const plain = fits(words) ? words : words.replace(PHRASE_OR_EXCLUSION, (term) => (keep(term) ? "" : term))
  const head = cutWords(plain.replace(/ {2,}/g, " ").trim(), limit - ["", ...kept].join(" ").length)
  return [head, ...kept].join(" ").trim()
}
