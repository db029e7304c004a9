// The settings of dsh-web-search-opencode and @zx06/tavily, which our row takes as they are.
import * as Fnv1a from "effect/encoding/Fnv1a"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import {
  type BackendSettings,
  between,
  defaults,
  type Overrides,
  wholeBetween,
} from "../../domain/settings/settings.ts"
import { SearchDepth } from "../../domain/backend/tavily.ts"
import { SECOND } from "../../domain/time.ts"
import type { TavilyOptions } from "../../services/Tavily.ts"
import { givenKeys } from "../../domain/settings/keys.ts"

const optional = Schema.optionalKey
const Key = optional(Schema.RedactedFromValue(Schema.String))
const Milliseconds = optional(between(50, 3_600_000))

export const OpencodeProvider = Schema.Literals(["auto", "exa", "parallel"])

export const oldFields = {
  provider: optional(OpencodeProvider),
  exaApiKey: Key,
  parallelApiKey: Key,
  numResults: optional(wholeBetween(1, 100)),
  searchType: optional(Schema.Literals(["auto", "fast", "deep"])),
  livecrawl: optional(Schema.Literals(["fallback", "preferred"])),
  contextMaxCharacters: optional(wholeBetween(1, 10_000_000)),
  timeoutMs: Milliseconds,

  apiKeyEnv: optional(Schema.String),
  apiKey: Key,
  defaultMaxResults: optional(wholeBetween(1, 10)),
  defaultSearchDepth: optional(SearchDepth),
  requestTimeoutMs: Milliseconds,
  researchTimeoutMs: Milliseconds,
}
export type OldSettings = Schema.Struct<typeof oldFields>["Type"]

export const TAVILY_VARIABLE = "TAVILY_API_KEY"

const secondsOf = (ms: number | undefined): number | undefined => ms && ms / SECOND

/** To have settings for a backend is to name it, which can let queries go there. So empty ones are left out. */
const naming = (id: string, own: Readonly<Record<string, unknown>>): Record<string, BackendSettings> =>
  Object.values(own).every((value) => value === undefined) ? {} : { [id]: own }

/** Both plugins' keys. `hasCredential`: the credential that `apiKeyEnv` names has a value, which beats `apiKey`. */
export const oldKeys = (old: OldSettings, hasCredential: boolean): Overrides => {
  const id = old.apiKeyEnv || TAVILY_VARIABLE
  const literal = givenKeys(old.apiKey)[0]
  const credential = id === TAVILY_VARIABLE && literal === undefined ? undefined : { source: "env", id }
  return {
    backends: {
      ...naming("exa", { apiKey: givenKeys(old.exaApiKey)[0] }),
      ...naming("parallel", { apiKey: givenKeys(old.parallelApiKey)[0] }),
      ...naming("tavily", { apiKey: hasCredential ? credential : (literal ?? credential) }),
    },
  }
}

/** Names Tavily if the row has any of @zx06/tavily's keys. */
export const namingTavily = (old: OldSettings): Overrides => {
  const own = Struct.pick(old, ["defaultMaxResults", "defaultSearchDepth", "requestTimeoutMs", "researchTimeoutMs"])
  const isNamed = Object.keys(own).length > 0 || old.apiKeyEnv || givenKeys(old.apiKey).length > 0
  return isNamed ? { backends: { tavily: { enabled: true } } } : {}
}

export const backendsOf = (provider: typeof OpencodeProvider.Type): Array<string> =>
  provider === "auto" ? ["exa", "parallel"] : [provider]

/** `auto`'s even split, which is fixed for a given query. The other backend is its failover. */
export const splitBy = (query: string, use: ReadonlyArray<string>): ReadonlyArray<string> =>
  (Fnv1a.hash32(query) >>> 8) % 2 === 0 ? use : use.toReversed()

/** dsh-web-search-opencode's options, for the provider `searchlayer`. */
export const opencodeOverrides = ({ numResults, searchType, livecrawl, timeoutMs }: OldSettings): Overrides => {
  const timeoutSeconds = secondsOf(timeoutMs)
  return {
    count: numResults,
    timeoutSeconds: timeoutSeconds && Math.max(timeoutSeconds, defaults.timeoutSeconds),
    backends: {
      // Exa no longer has `deep`, and `auto` is the most thorough that is left.
      exa: {
        ...(timeoutSeconds && { timeoutSeconds }),
        type: searchType === "fast" ? "fast" : undefined,
        maxAgeHours: livecrawl === "preferred" ? 0 : undefined,
      },
      parallel: { ...(timeoutSeconds && { timeoutSeconds }) },
    },
  }
}

export interface TavilyDefaults {
  readonly count: number
  readonly searchDepth: string
  /** Unless it is set, each operation has its own: Tavily itself gives a crawl longer than the old 45 s. */
  readonly requestSeconds: number | undefined
  readonly researchSeconds: number | undefined
  /** Unless it is set, the general `allowKeyless` holds. */
  readonly allowKeyless: boolean | undefined
}

/** @zx06/tavily's options and defaults, for the provider `tavily` and the five tools. */
export const tavilyDefaults = (old: OldSettings, own: BackendSettings | undefined): TavilyDefaults => ({
  count: old.defaultMaxResults ?? 5,
  searchDepth: String(own?.["searchDepth"] ?? old.defaultSearchDepth ?? "advanced"),
  requestSeconds: secondsOf(old.requestTimeoutMs),
  researchSeconds: secondsOf(old.researchTimeoutMs),
  allowKeyless: own?.allowKeyless,
})

export const tavilyOptions = (given: TavilyDefaults, isResearch: boolean): TavilyOptions => ({
  count: given.count,
  timeoutSeconds: isResearch ? given.researchSeconds : given.requestSeconds,
  backends: {
    tavily: {
      searchDepth: given.searchDepth,
      ...(given.allowKeyless !== undefined && { allowKeyless: given.allowKeyless }),
    },
  },
})
