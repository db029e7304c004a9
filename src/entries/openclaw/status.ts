import { quote } from "../../domain/text/mask.ts"
import type { HostFacts } from "../../ui/openclaw/route.ts"
import { type HostApi, type HostConfig, pinnedProvider } from "./host.ts"

const PIN = "Run: openclaw config set tools.web.search.provider searchlayer"

/** With nothing pinned, the host picks the first provider that has a key. */
const pickedProvider = (api: HostApi, config: HostConfig): string | undefined =>
  api.runtime.webSearch
    .listProviders({ config })
    .filter(({ requiresCredential }) => requiresCredential !== false)
    .toSorted((a, b) => (a.autoDetectOrder ?? Number.MAX_VALUE) - (b.autoDetectOrder ?? Number.MAX_VALUE))
    .find(
      (each) => each.getConfiguredCredentialValue?.(config) || each.envVars.some((name) => process.env[name]?.trim()),
    )?.id

/** Who answers the host's `web_search`, and what to do if that is not `searchlayer`. */
export const hostFacts = (api: HostApi, config: HostConfig): HostFacts => {
  const pinned = pinnedProvider(config)
  const provider = pinned ?? pickedProvider(api, config)
  const cause = pinned
    ? `The pinned provider is ${quote(pinned)}`
    : `No provider is pinned, so OpenClaw picks ${provider ? quote(provider) : "one by itself"}`
  const effect =
    provider === "deepseek-search"
      ? "It asks DeepSeek alone, whatever other keys are set. For failover and the tools, pin searchlayer."
      : "searchlayer gets no searches until it is pinned."
  const isOff = config.tools?.web?.search?.enabled === false
  const problems = [
    ...(isOff ? ["OpenClaw's web search is off. Run: openclaw config set tools.web.search.enabled true"] : []),
    ...(provider === "searchlayer" ? [] : [`${cause}. ${effect} ${PIN}`]),
  ]
  return { provider, isPinned: pinned !== undefined, problems, locale: config.ui?.prefs?.locale }
}
