import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import type { InvalidSettings } from "../../domain/errors.ts"
import { allowedBackends, isNamed } from "../../domain/routes.ts"
import {
  defaults,
  override,
  type Overrides,
  type Policy,
  settingsDecoder,
  settingsSchema,
} from "../../domain/settings.ts"
import { builtInBackends } from "../../layers/backends/all.ts"
import type { Secrets } from "../../services/Secrets.ts"
import {
  backendsOf,
  oldFields,
  oldKeys,
  type OldSettings,
  opencodeOverrides,
  OpencodeProvider,
  TAVILY_VARIABLE,
  type TavilyDefaults,
  tavilyDefaults,
} from "./old-plugins.ts"
import type { Saved } from "./saved.ts"

export interface DshSettings {
  readonly policy: Policy
  readonly tavily: TavilyDefaults
  /** The order of `policy.use` varies with the query. */
  readonly isSplit: boolean
  readonly charactersPerResult: number | undefined
  /** The backends that the row lets a query go to. The page can choose among them, and add none. */
  readonly permitted: ReadonlyArray<string>
  /** The credential that holds Tavily's key, unless `backends.tavily.apiKey` is set. */
  readonly tavilyCredential: string | undefined
}

const PROVIDER_VARIABLE = "OPENCODE_WEBSEARCH_PROVIDER"

const decodeRow = settingsDecoder(settingsSchema(builtInBackends, oldFields))
const decodeVariables = settingsDecoder(Schema.Struct({ [PROVIDER_VARIABLE]: Schema.optionalKey(OpencodeProvider) }))

const permittedBy = (policy: Policy): Array<string> => {
  const allOn = Object.fromEntries(Object.keys(policy.backends).map((id) => [id, { enabled: true }]))
  return allowedBackends(builtInBackends, override(policy, { backends: allOn })).map(({ id }) => id)
}

/** Leaves out the settings of backends that the policy does not permit, since naming one can permit it. */
const within = (policy: Policy, overrides: Overrides): Overrides => {
  const permitted = permittedBy(policy)
  const kept = Object.entries(overrides.backends ?? {}).filter(
    ([id]) => permitted.includes(id) || builtInBackends.some((each) => each.id === id && isNamed(each, policy)),
  )
  return { ...overrides, backends: Object.fromEntries(kept) }
}

/** Our own settings, over the old plugins'. */
const policyOfRow = (row: Overrides & OldSettings, hasTavilyCredential: boolean): Policy => {
  const own: Overrides = Struct.omit(row, Struct.keys(oldFields))
  const keys = oldKeys(row, hasTavilyCredential)
  const use = row.provider && backendsOf(row.provider)
  const stated = [{ ...keys, use }, own].reduce(override, defaults)
  return [within(stated, opencodeOverrides(row)), own].reduce(override, stated)
}

const withSaved = (policy: Policy, { order, enabled = {}, options = {} }: Saved): Policy => {
  const switches = Object.entries(enabled).map(([id, isOn]) => [id, { enabled: isOn }])
  const allowKeyless = options.tavilyKeyless
  const general = {
    ...Struct.pick(options, ["count", "maxTokens", "timeoutSeconds", "cacheTtlMinutes"]),
    ...Struct.pick(options, ["allowKeyless", "merge", "hedge"]),
    budget: { ...policy.budget, ...Struct.pick(options, ["dailyUsd", "monthlyUsd"]) },
    backends: Object.fromEntries(switches),
  }
  const layers = [general, allowKeyless === undefined ? {} : { backends: { tavily: { allowKeyless } } }]
  return { ...layers.map((each) => within(policy, each)).reduce(override, policy), ...(order && { order }) }
}

/** Decodes the row once. The function lays what the page saved over it, with the keys as they are at that moment. */
export const rowSettings = (
  config: unknown,
  secrets: Secrets["Service"],
): ((saved: Saved) => Effect.Effect<DshSettings, InvalidSettings>) => {
  const decoded = decodeRow(config)
  const variables = decodeVariables({ [PROVIDER_VARIABLE]: process.env[PROVIDER_VARIABLE] ?? "" })
  return Effect.fnUntraced(function* (saved) {
    const row = yield* Effect.fromResult(decoded)
    const credential = row.apiKeyEnv || TAVILY_VARIABLE
    const stated = policyOfRow(row, !!row.apiKey && !!(yield* secrets.read({ source: "env", id: credential })))

    // A project's .env can set the variable, so it only chooses among the backends that the row permits.
    const fromVariable = stated.use ? undefined : (yield* Effect.fromResult(variables))[PROVIDER_VARIABLE]
    const chosen = fromVariable ? backendsOf(fromVariable).filter((id) => permittedBy(stated).includes(id)) : []
    const policy = chosen.length > 0 ? { ...stated, use: chosen } : stated

    const { tavilyCount, tavilyDepth, tavilyTimeoutSeconds, tavilyKeyless } = saved.options ?? {}
    const tavily = tavilyDefaults(row, policy.backends["tavily"])
    return {
      policy: withSaved(policy, saved),
      tavily: {
        ...tavily,
        count: tavilyCount ?? tavily.count,
        searchDepth: tavilyDepth ?? tavily.searchDepth,
        requestSeconds: tavilyTimeoutSeconds ?? tavily.requestSeconds,
        allowKeyless: tavilyKeyless ?? tavily.allowKeyless,
      },
      isSplit: row.use === undefined && policy.use?.length === 2,
      charactersPerResult: row.contextMaxCharacters,
      permitted: permittedBy(policy),
      tavilyCredential: row.backends?.["tavily"]?.apiKey === undefined ? credential : undefined,
    }
  })
}
