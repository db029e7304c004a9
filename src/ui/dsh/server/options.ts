import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { SearchDepth } from "../../../domain/backend/tavily.ts"
import { Amount, between, generalFields, wholeBetween } from "../../../domain/settings/settings.ts"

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
