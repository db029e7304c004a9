import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import type { InvalidSettings } from "../../domain/errors.ts"
import { defaults, override, type Overrides, type Policy } from "../../domain/settings/settings.ts"
import { hostSettingsDecoder } from "../../layers/app/host.ts"
import { HOST_ROWS } from "../../ui/openclaw/answers/rows.ts"
import { formFields, withFormFields } from "../../ui/openclaw/form.ts"
import { deepseekPolicy, orOldAccount, WebSearch } from "./compat.ts"
import { type HostConfig, type ProviderId, settingsIn } from "./host.ts"

/** Whose settings a call runs on. */
export interface Scope {
  readonly config: HostConfig
  readonly provider: ProviderId
  /** The host filled a blank `webSearch.apiKey` from the variable, so the user did not choose that key. */
  readonly keyWasCopied?: boolean
}

const isBlank = (row: unknown): boolean => String(row ?? "").trim() === ""

/** The form leaves an empty list or a blank row in `use`, and saves it at once. */
const withoutEmptyUse = (raw: unknown): unknown =>
  Predicate.hasProperty(raw, "use") && [raw.use].flat().every(isBlank) ? Struct.omit(raw, ["use"]) : raw

const decode = hostSettingsDecoder({ ...formFields, webSearch: Schema.optionalKey(WebSearch) }, withoutEmptyUse)

const searchlayerPolicy = (ours: Overrides, { tools }: HostConfig): Policy => {
  const { maxResults: count, timeoutSeconds, cacheTtlMinutes } = tools?.web?.search ?? {}
  const policy = [{ count, timeoutSeconds, cacheTtlMinutes }, ours].reduce(override, defaults)
  return { ...policy, count: Math.min(policy.count, HOST_ROWS) }
}

/** The host's config as the policy of one provider. */
export const policyOf = ({ config, provider, keyWasCopied }: Scope): Result.Result<Policy, InvalidSettings> =>
  Result.map(decode(settingsIn(config)), ({ webSearch = {}, ...given }) => {
    const ours = withFormFields(given)
    const old = keyWasCopied ? { ...webSearch, apiKey: [] } : webSearch
    return provider === "searchlayer"
      ? orOldAccount(searchlayerPolicy(ours, config), old)
      : deepseekPolicy(ours, old, config)
  })
