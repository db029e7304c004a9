import { pointsElsewhere } from "../../domain/settings/relay.ts"
import declared from "./declared.generated.json" with { type: "json" }
import { fieldOf, type HostConfig, type ProviderId, SETTINGS_PATH, type SearchProvider, settingsIn } from "./host.ts"

/** What the host lists of a provider, before any search. */
type Listing = Omit<SearchProvider, "createTool"> & { readonly id: ProviderId }

const KEY_PATH = `${SETTINGS_PATH}.webSearch.apiKey`
const { deepseek } = declared

const webSearchIn = (config: HostConfig | undefined): unknown => fieldOf(settingsIn(config), "webSearch")

const setAt = (target: Record<string, unknown>, [name = "", ...rest]: ReadonlyArray<string>, value: unknown): void => {
  if (rest.length === 0) return void (target[name] = value)
  if (typeof target[name] !== "object" || target[name] === null) target[name] = {}
  setAt(target[name] as Record<string, unknown>, rest, value)
}

/** Whether this is the variable's key, which the planner would leave alone. */
const isRelays = (key: unknown, config: HostConfig): boolean => {
  const endpoint = String(fieldOf(webSearchIn(config), "baseUrl") || deepseek.baseUrl)
  return (
    key === process.env[deepseek.variable]?.trim() &&
    deepseek.endpointVariables.some((name) => pointsElsewhere(process.env[name], endpoint))
  )
}

const common = {
  signupUrl: deepseek.signupUrl,
  onboardingScopes: ["text-inference"],
  // These two are for keys kept under `tools.web.search`, where we keep none.
  getCredentialValue: (): undefined => undefined,
  setCredentialValue: (): void => {},
} as const

export const providers: ReadonlyArray<Listing> = [
  {
    ...common,
    id: "searchlayer",
    label: "searchlayer",
    hint: "Several search backends with failover; works without a key",
    // So the host never picks it unasked, and never copies one vendor's variable into another's setting.
    requiresCredential: false,
    envVars: [],
    placeholder: "(no key needed)",
    credentialPath: "",
    configPath: null,
  },
  {
    ...common,
    id: "deepseek-search",
    label: "DeepSeek Search",
    hint: "DeepSeek's Search API alone",
    requiresCredential: true,
    envVars: [deepseek.variable],
    placeholder: "sk-...",
    credentialPath: KEY_PATH,
    credentialLabel: "DeepSeek API key",
    autoDetectOrder: 210,
    getConfiguredCredentialValue: (config) => fieldOf(webSearchIn(config), "apiKey"),
    setConfiguredCredentialValue: (config, value) => {
      // The host also hands in what it finds in the variable. Stored, a relay's key would pass for one meant for DeepSeek.
      if (!isRelays(value, config)) setAt(config, KEY_PATH.split("."), value)
    },
  },
]
