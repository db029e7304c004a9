// What users of openclaw-plugin-deepseek-search rely on: its settings, and the provider `deepseek-search`.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { parseQuery } from "../../domain/query/query.ts"
import { givenKeys } from "../../domain/settings/keys.ts"
import {
  Amount,
  ApiKey,
  type BackendSettings,
  backendFields,
  between,
  defaults,
  Endpoint,
  override,
  type Overrides,
  type Policy,
  ResultCount,
  setting,
  sitesOf,
} from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import { deepseekOptions } from "../../layers/app/host.ts"
import type { HostConfig } from "./host.ts"
import { optionsOf, searchParameters } from "./search.ts"

/** What the provider `deepseek-search` does unless `webSearch` says otherwise. */
export const webSearchDefaults = { maxResults: 10, needContent: false, timeoutSeconds: 30, cacheTtlMinutes: 15 }

export const WebSearch = Schema.Struct({
  apiKey: setting(ApiKey, "A key or a SecretRef. Default: DEEPSEEK_API_KEY."),
  baseUrl: setting(Endpoint, "A private gateway to ask instead of DeepSeek."),
  maxResults: setting(ResultCount, "Results, when the call gives no count."),
  ...deepseekOptions,
  timeoutSeconds: setting(between(1, 300), "The deadline of a search."),
  cacheTtlMinutes: setting(
    Amount,
    "How long a reply is reused. 0 turns the cache off. Default: tools.web.search.cacheTtlMinutes.",
  ),
})
type WebSearch = typeof WebSearch.Type

type Account = Pick<BackendSettings, "apiKey" | "baseUrl">

const isSet = ({ apiKey, baseUrl }: Account): boolean => baseUrl !== undefined || givenKeys(apiKey).length > 0

/** DeepSeek's key and endpoint as `webSearch` has them. They move together, so a key never meets another's endpoint. */
const withOldAccount = (policy: Policy, { apiKey, baseUrl }: WebSearch): Policy => {
  const { apiKey: _key, baseUrl: _endpoint, ...others } = policy.backends["deepseek"] ?? {}
  return {
    ...policy,
    backends: { ...policy.backends, deepseek: { ...others, ...(apiKey && { apiKey }), ...(baseUrl && { baseUrl }) } },
    keyPlaces: { ...policy.keyPlaces, deepseek: "webSearch.apiKey" },
  }
}

/** `webSearch` lends the provider `searchlayer` its account, unless DeepSeek has one in our own settings. */
export const orOldAccount = (policy: Policy, old: WebSearch): Policy =>
  isSet(old) && !isSet(policy.backends["deepseek"] ?? {}) ? withOldAccount(policy, old) : policy

// The host's limit in characters is the only one, so that the text asked for with `need_content` reaches the model.
const UNLIMITED_TOKENS = Number.MAX_SAFE_INTEGER

export const deepseekPolicy = (ours: Overrides, old: WebSearch, { tools }: HostConfig): Policy => {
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
    readTop: 0,
    count: maxResults,
    maxTokens: UNLIMITED_TOKENS,
    timeoutSeconds,
    cacheTtlMinutes: old.cacheTtlMinutes ?? tools?.web?.search?.cacheTtlMinutes ?? webSearchDefaults.cacheTtlMinutes,
    backends: { deepseek: { ...Object.fromEntries(account), needContent: needContent || undefined, localization } },
  })
  return isSet(old) || !isSet(policy.backends["deepseek"] ?? {}) ? withOldAccount(policy, old) : policy
}

/** The old plugin ignored the host's filters, so one that cannot be read must not fail a search that used to work. */
export const withoutUnreadable = Effect.fnUntraced(function* (
  raw: unknown,
  policy: Policy,
): Effect.fn.Return<{ readonly args: unknown; readonly notes: ReadonlyArray<string> }> {
  if (!Predicate.isObject(raw)) return { args: raw, notes: [] }
  const context = { count: 1, sites: sitesOf(policy), now: yield* Clock.currentTimeMillis }
  const [args, notes] = [{ ...raw }, [] as Array<string>]
  for (const [name, value] of Object.entries(raw)) {
    const problem = yield* searchParameters.decode({ [name]: value, query: "any" }).pipe(
      Effect.flatMap((one) => Effect.fromResult(parseQuery("any", { ...context, filters: optionsOf(one.args) }))),
      Effect.match({ onSuccess: () => undefined, onFailure: ({ message }) => message }),
    )
    if (problem === undefined) continue
    delete args[name]
    notes.push(`Ignored ${quote(name)}: ${problem}`)
  }
  return { args, notes }
})
