import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { InvalidSettings } from "../../domain/errors.ts"
import {
  ApiKey,
  type BackendSettings,
  backendFields,
  between,
  defaults,
  Endpoint,
  override,
  type Overrides,
  type Policy,
  setting,
  settingsDecoder,
  settingsSchema,
  ResultCount,
} from "../../domain/settings/settings.ts"
import { builtInBackends } from "../../layers/backends/all.ts"
import { deepseekOptions } from "../../layers/backends/deepseek.ts"
import { forLatest } from "../../layers/settings.ts"
import { givenKeys } from "../../domain/settings/keys.ts"
import { type HostConfig, type ProviderId, settingsIn } from "./host.ts"

/** What the provider `deepseek-search` does unless `webSearch` says otherwise. */
export const webSearchDefaults = { maxResults: 10, needContent: false, timeoutSeconds: 30, cacheTtlMinutes: 15 }

/** The settings of openclaw-plugin-deepseek-search. */
export const WebSearch = Schema.Struct({
  apiKey: setting(ApiKey, "A key or a SecretRef. Default: DEEPSEEK_API_KEY."),
  baseUrl: setting(Endpoint, "A private gateway to ask instead of DeepSeek."),
  maxResults: setting(ResultCount, "Results, when the call gives no count."),
  ...deepseekOptions,
  timeoutSeconds: setting(between(1, 300), "The deadline of a search."),
  cacheTtlMinutes: setting(
    Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0)),
    "How long a reply is reused. 0 turns the cache off. Default: tools.web.search.cacheTtlMinutes.",
  ),
})
type WebSearch = typeof WebSearch.Type

/** Whose settings a call runs on. */
export interface Scope {
  readonly config: HostConfig
  readonly provider: ProviderId
  /** The host filled a blank `webSearch.apiKey` from the variable, so the user did not choose that key. */
  readonly keyWasCopied?: boolean
}

const decode = forLatest(settingsDecoder(settingsSchema(builtInBackends, { webSearch: Schema.optionalKey(WebSearch) })))

type Account = Pick<BackendSettings, "apiKey" | "baseUrl">

const isSet = ({ apiKey, baseUrl }: Account): boolean => baseUrl !== undefined || givenKeys(apiKey).length > 0

/** DeepSeek's key and endpoint as `webSearch` has them. They move together, so a key never meets another's endpoint. */
const withOldAccount = (policy: Policy, { apiKey, baseUrl }: WebSearch): Policy => {
  const { apiKey: _key, baseUrl: _endpoint, ...others } = policy.backends["deepseek"] ?? {}
  return {
    ...policy,
    backends: { ...policy.backends, deepseek: { ...others, ...(apiKey && { apiKey }), ...(baseUrl && { baseUrl }) } },
    keyPlaces: { deepseek: "webSearch.apiKey" },
  }
}

const searchlayerPolicy = (ours: Overrides, old: WebSearch, { tools }: HostConfig): Policy => {
  const { maxResults: count, timeoutSeconds, cacheTtlMinutes } = tools?.web?.search ?? {}
  const policy = override(override(defaults, { count, timeoutSeconds, cacheTtlMinutes }), ours)
  return isSet(old) && !isSet(policy.backends["deepseek"] ?? {}) ? withOldAccount(policy, old) : policy
}

// The host's limit in characters is the only one, so that the text asked for with `need_content` reaches the model.
const UNLIMITED_TOKENS = Number.MAX_SAFE_INTEGER

const deepseekPolicy = (ours: Overrides, old: WebSearch, { tools }: HostConfig): Policy => {
  const { maxResults, needContent, localization, timeoutSeconds } = { ...webSearchDefaults, ...old }
  // Our rate, price and switch describe the account, so they hold here too. How to search is `webSearch`'s to say.
  const account = Object.entries(ours.backends?.["deepseek"] ?? {}).filter(
    ([name]) => name in backendFields && name !== "timeoutSeconds",
  )
  const policy = override(defaults, {
    ...ours,
    use: ["deepseek"],
    merge: false,
    hedge: false,
    count: maxResults,
    maxTokens: UNLIMITED_TOKENS,
    timeoutSeconds,
    cacheTtlMinutes: old.cacheTtlMinutes ?? tools?.web?.search?.cacheTtlMinutes ?? webSearchDefaults.cacheTtlMinutes,
    backends: { deepseek: { ...Object.fromEntries(account), needContent: needContent || undefined, localization } },
  })
  return isSet(old) ? withOldAccount(policy, old) : policy
}

/** The host's config as the policy of one provider. */
export const policyOf = ({ config, provider, keyWasCopied }: Scope): Result.Result<Policy, InvalidSettings> =>
  Result.map(decode(settingsIn(config)), ({ webSearch: old = {}, ...ours }) => {
    const chosen = keyWasCopied ? { ...old, apiKey: [] } : old
    return { ...(provider === "searchlayer" ? searchlayerPolicy : deepseekPolicy)(ours, chosen, config), inHost: true }
  })
