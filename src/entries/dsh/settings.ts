import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import type { InvalidSettings } from "../../domain/errors.ts"
import { allowedBackends, isNamed } from "../../domain/routing/choice.ts"
import {
  defaults,
  override,
  type Overrides,
  type Policy,
  settingsDecoder,
  settingsSchema,
} from "../../domain/settings/settings.ts"
import { builtInBackends } from "../../layers/backends/all.ts"
import { requireTavilyConsent } from "../../layers/tools/tavily-consent.ts"
import {
  backendsOf,
  namingTavily,
  oldFields,
  oldKeys,
  type OldSettings,
  opencodeOverrides,
  OpencodeProvider,
  TAVILY_VARIABLE,
  type TavilyDefaults,
  tavilyDefaults,
} from "./compat.ts"
import type { Plugin } from "./plugin.ts"
import type { Saved } from "./saved.ts"
import { credentialSecrets, usersVariable } from "./secrets.ts"

export interface DshSettings {
  readonly policy: Policy
  readonly tavily: TavilyDefaults
  /** Fails if the row leaves Tavily out. The old `provider` does not: the tools work whichever is chosen. */
  readonly tavilyConsent: Effect.Effect<void, InvalidSettings>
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
  const allOn = Object.fromEntries(
    Object.entries(policy.backends).flatMap(([id, { enabled }]) =>
      enabled === false ? [[id, { enabled: true }]] : [],
    ),
  )
  return allowedBackends(builtInBackends, override(policy, { backends: allOn })).map(({ id }) => id)
}

/** Leaves out the settings of backends that the policy does not permit, since naming one can permit it. Off stays off. */
const within = (policy: Policy, overrides: Overrides): Overrides => {
  const permitted = permittedBy(policy)
  const kept = Object.entries(overrides.backends ?? {}).filter(
    ([id, { enabled }]) =>
      enabled === false ||
      permitted.includes(id) ||
      builtInBackends.some((each) => each.id === id && isNamed(each, policy)),
  )
  return { ...overrides, backends: Object.fromEntries(kept) }
}

const ownIn = (row: Overrides & OldSettings): Overrides => Struct.omit(row, Struct.keys(oldFields))

/** Our own settings, over the old plugins'. */
const policyOfRow = (row: Overrides & OldSettings, hasTavilyCredential: boolean): Policy => {
  const own = ownIn(row)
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
export const rowSettings = (plugin: Plugin): ((saved: Saved) => Effect.Effect<DshSettings, InvalidSettings>) => {
  const decoded = decodeRow(plugin.config)
  const secrets = credentialSecrets(plugin)
  return Effect.fnUntraced(function* (saved) {
    const row = yield* Effect.fromResult(decoded)
    const credential = row.apiKeyEnv || TAVILY_VARIABLE
    const stated = policyOfRow(row, !!row.apiKey && !!(yield* secrets.read({ source: "env", id: credential })))

    // The variable only chooses among the backends that the row permits.
    const variable = stated.use ? undefined : yield* usersVariable(plugin, PROVIDER_VARIABLE)
    const variables = yield* Effect.fromResult(decodeVariables(variable ? { [PROVIDER_VARIABLE]: variable } : {}))
    const fromVariable = variables[PROVIDER_VARIABLE]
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
      tavilyConsent: requireTavilyConsent([namingTavily(row), ownIn(row)].reduce(override, defaults)),
      isSplit: row.use === undefined && policy.use?.length === 2,
      charactersPerResult: row.contextMaxCharacters,
      permitted: permittedBy(policy),
      tavilyCredential: row.backends?.["tavily"]?.apiKey === undefined ? credential : undefined,
    }
  })
}
