// The settings of dsh-web-search-opencode and @zx06/tavily, which our row takes as they are.
import * as Effect from "effect/Effect"
import * as Fnv1a from "effect/encoding/Fnv1a"
import * as Rec from "effect/Record"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { SearchDepth } from "../../domain/backend/tavily.ts"
import type { InvalidSettings } from "../../domain/errors.ts"
import type { Shape } from "../../domain/input/shape.ts"
import { givenKeys } from "../../domain/settings/keys.ts"
import {
  between,
  defaults,
  override,
  type Overrides,
  settingsDecoder,
  wholeBetween,
} from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import { type BuiltInTool, hostSettingsDecoder } from "../../layers/app/host.ts"
import type { ToolOptions } from "../../services/Tools.ts"
import { type DshSettings, permittedBy, type TavilyDefaults } from "../../ui/dsh/server/settings.ts"
import type { Mounting, ProviderId } from "./host.ts"
import { readCredential, usersVariable } from "./secrets.ts"

/** Whose settings a call runs on: a provider's, or those of @zx06/tavily's five tools. */
export type Scope = ProviderId | "tavily-tools"

const optional = Schema.optionalKey
const Key = optional(Schema.RedactedFromValue(Schema.String))
const Milliseconds = optional(between(50, 3_600_000))

const OpencodeProvider = Schema.Literals(["auto", "exa", "parallel"])

const oldFields = {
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
type OldSettings = Schema.Struct<typeof oldFields>["Type"]

const TAVILY_VARIABLE = "TAVILY_API_KEY"
const PROVIDER_VARIABLE = "OPENCODE_WEBSEARCH_PROVIDER"

const decodeRow = hostSettingsDecoder(oldFields)
const decodeVariables = settingsDecoder(Schema.Struct({ [PROVIDER_VARIABLE]: optional(OpencodeProvider) }))

const secondsOf = (ms: number | undefined): number | undefined => ms && ms / SECOND

const backendsOf = (provider: typeof OpencodeProvider.Type): Array<string> =>
  provider === "auto" ? ["exa", "parallel"] : [provider]

/** `auto`'s even split, which is fixed for a given query. The other backend is its failover. */
export const splitBy = (query: string, use: ReadonlyArray<string>): ReadonlyArray<string> =>
  (Fnv1a.hash32(query) >>> 8) % 2 === 0 ? use : use.toReversed()

/** dsh-web-search-opencode's keys and options. */
const fromOpencode = (old: OldSettings): Overrides => {
  const timeoutSeconds = secondsOf(old.timeoutMs)
  const account = (apiKey: OldSettings["apiKey"]): object => ({ apiKey: givenKeys(apiKey)[0], timeoutSeconds })
  return {
    count: old.numResults,
    timeoutSeconds: timeoutSeconds && Math.max(timeoutSeconds, defaults.timeoutSeconds),
    backends: {
      exa: {
        ...account(old.exaApiKey),
        // Exa no longer has `deep`, and `auto` is the most thorough that is left.
        type: old.searchType === "fast" ? "fast" : undefined,
        maxAgeHours: old.livecrawl === "preferred" ? 0 : undefined,
      },
      parallel: { ...account(old.parallelApiKey) },
    },
  }
}

/** @zx06/tavily's key: the credential `id` if it has a value, and else the literal `apiKey`. */
const tavilyKey = (old: OldSettings, id: string, hasValue: boolean): Overrides => {
  const [literal] = givenKeys(old.apiKey)
  if (literal === undefined && id === TAVILY_VARIABLE) return {}
  return { backends: { tavily: { apiKey: literal && !hasValue ? literal : { source: "env", id } } } }
}

/** A row with any of @zx06/tavily's keys names Tavily for its tools. */
const namingTavily = (old: OldSettings): Overrides => {
  const { defaultMaxResults, defaultSearchDepth, requestTimeoutMs, researchTimeoutMs, apiKeyEnv } = old
  const isNamed = defaultMaxResults || defaultSearchDepth || requestTimeoutMs || researchTimeoutMs || apiKeyEnv
  return isNamed ? { backends: { tavily: { enabled: true } } } : {}
}

/** The old names ask Tavily and nobody else, whatever our own settings say. */
const FIXED: Readonly<Record<Scope, Overrides>> = {
  searchlayer: {},
  tavily: { use: ["tavily"], readTop: 0 },
  "tavily-tools": { readTop: 0 },
}

/** The row's config for one scope, with the keys as they are now: our own settings, over the old plugins'. */
export const rowSettings = Effect.fnUntraced(function* (
  mounting: Mounting,
  scope: Scope,
  hostResults: number,
): Effect.fn.Return<DshSettings, InvalidSettings> {
  const row = yield* Effect.fromResult(decodeRow(mounting.config))
  const credential = row.apiKeyEnv || TAVILY_VARIABLE
  const hasValue = !!row.apiKey && !!(yield* Effect.promise(() => readCredential(mounting, credential)))
  const stated = [
    { count: hostResults },
    fromOpencode(row),
    tavilyKey(row, credential, hasValue),
    scope === "tavily-tools" ? namingTavily(row) : { use: row.provider && backendsOf(row.provider) },
    Struct.omit(row, Struct.keys(oldFields)),
    FIXED[scope],
  ].reduce(override, { ...defaults, inHost: true })

  // The variable only chooses among the backends that the row permits.
  const isOpen = scope === "searchlayer" && stated.use === undefined
  const variable = isOpen && (yield* Effect.promise(() => usersVariable(mounting, PROVIDER_VARIABLE)))
  const variables = yield* Effect.fromResult(decodeVariables(variable ? { [PROVIDER_VARIABLE]: variable } : {}))
  const provider = variables[PROVIDER_VARIABLE]
  const chosen = provider ? backendsOf(provider).filter((id) => permittedBy(stated).includes(id)) : []
  const policy = chosen.length > 0 ? { ...stated, use: chosen } : stated

  return {
    policy,
    tavily: {
      count: row.defaultMaxResults ?? 5,
      searchDepth: String(policy.backends["tavily"]?.["searchDepth"] ?? row.defaultSearchDepth ?? "advanced"),
      requestSeconds: secondsOf(row.requestTimeoutMs),
      researchSeconds: secondsOf(row.researchTimeoutMs),
    },
    isSplit: row.use === undefined && policy.use?.length === 2,
    charactersPerResult: scope === "searchlayer" ? row.contextMaxCharacters : undefined,
    tavilyCredential: row.backends?.["tavily"]?.apiKey === undefined ? credential : undefined,
  }
})

/** @zx06/tavily gave a search this long. */
export const TAVILY_SEARCH_SECONDS = 45

export const tavilyOptions = ({ count, searchDepth, requestSeconds }: TavilyDefaults): ToolOptions => ({
  count,
  timeoutSeconds: requestSeconds,
  backends: { tavily: { searchDepth: searchDepth as typeof SearchDepth.Type } },
})

/** The arguments that @zx06/tavily filled in where a call left them out. */
const OLD_ARGUMENTS: Readonly<Record<string, Readonly<Record<string, string | number | boolean>>>> = {
  tavily_search: { include_answer: true },
  tavily_extract: { extract_depth: "advanced" },
  tavily_crawl: { extract_depth: "advanced", limit: 10, max_depth: 2, allow_external: false },
  tavily_map: { limit: 50, allow_external: false },
}

/** The tools are declared before the row is read, so these are described by their usual values. */
const SET_BY_ROW = { max_results: "usually 5", search_depth: "usually advanced" }

/** A tool with the old plugin's defaults, which its description gives in place of the usual ones. */
export const withOldArguments = (tool: BuiltInTool): BuiltInTool => {
  const { jsonSchema, decode } = tool.parameters
  const old = OLD_ARGUMENTS[tool.name]
  const shown: Readonly<Record<string, unknown>> = { ...SET_BY_ROW, ...old }
  const described = (shape: Shape, name: string): Shape =>
    name in shown
      ? {
          ...shape,
          description: `${shape.description?.replace(/ ?\([^()]*\)$/, "") ?? ""} (default: ${shown[name]})`.trim(),
        }
      : shape
  if (old === undefined) return tool
  return {
    ...tool,
    description: tool.description.replace("3 credits", "5 credits"),
    parameters: {
      ...tool.parameters,
      jsonSchema: () => ({ ...jsonSchema(), properties: Rec.map(jsonSchema().properties ?? {}, described) }),
      decode: (raw) =>
        Effect.map(decode(raw), ({ args, ignored }) => ({ args: { ...old, ...(args as object) }, ignored })),
    },
  }
}

/** One of the five tools, with the row's options. */
export const withRowOptions = (
  tool: BuiltInTool,
  current: Effect.Effect<DshSettings, InvalidSettings>,
): BuiltInTool => ({
  ...tool,
  handler: Effect.map(tool.handler, (run) =>
    Effect.fnUntraced(function* (args, options) {
      const { tavily } = yield* current
      const timeoutSeconds = tool.name === "tavily_research" ? tavily.researchSeconds : tavily.requestSeconds
      return yield* run(args, { ...options, ...tavilyOptions(tavily), timeoutSeconds })
    }),
  ),
})
