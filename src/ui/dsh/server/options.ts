import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { SearchDepth } from "../../../domain/backend/tavily.ts"
import { Amount, between, generalFields, settingsDecoder, wholeBetween } from "../../../domain/settings/settings.ts"

/** The stock profiles give a search 60 s, and then replace whatever we had to say. */
export const LONGEST_SEARCH_SECONDS = 55

const optional = Schema.optionalKey

/** The page's options, in the order of its form. Each in `search` and `caps` is the setting of the same name. */
export const optionSections = {
  search: {
    ...Struct.pick(generalFields, ["count", "maxTokens"]),
    timeoutSeconds: optional(between(1, LONGEST_SEARCH_SECONDS)),
    ...Struct.pick(generalFields, ["cacheTtlMinutes", "allowKeyless", "hedge", "merge"]),
  },
  caps: { dailyUsd: optional(Amount), monthlyUsd: optional(Amount) },
  tavily: {
    tavilyCount: optional(wholeBetween(1, 10)),
    tavilyDepth: optional(SearchDepth),
    tavilyTimeoutSeconds: optional(between(1, 600)),
    tavilyKeyless: optional(Schema.Boolean),
  },
}

export const Options = Schema.Struct({ ...optionSections.search, ...optionSections.caps, ...optionSections.tavily })
export type Options = typeof Options.Type

/** A number as people type it, such as "2,000", "$1" or "０。５", made plain. "1,5" is left to be refused, as it may mean either. */
const plain = (name: string, typed: string): string =>
  typed
    .normalize("NFKC")
    .trim()
    .replace("。", ".")
    .replace(name in optionSections.caps ? /^(?:US)?\$ ?(?=[\d.])|(?<=\d) ?(?:\$|USD|美元)$/i : /^$/, "")
    .replace(/^[1-9]\d{0,2}(?:[, ]\d{3})+(?=\.|$)/, (digits) => digits.replace(/[, ]/g, ""))

const decode = settingsDecoder(Options)

/** The options as the form sends them, decoded; or the names of those that are wrong. */
export const typedOptions = (typed: Readonly<Record<string, unknown>>): Result.Result<Options, Array<string>> => {
  const entries = Object.entries(typed).map(
    ([name, value]) => [name, typeof value === "string" ? plain(name, value) : value] as const,
  )
  return Result.mapError(decode(Object.fromEntries(entries)), () =>
    entries.filter(([name, value]) => Result.isFailure(decode({ [name]: value }))).map(([name]) => name),
  )
}
