import { fieldOf, type HostConfig, SETTINGS_PATH, type SearchProvider, settingsIn } from "./host.ts"

/** What the host lists of a provider, before any search. */
export type ProviderCard = Omit<SearchProvider, "createTool">

const KEY_PATH = `${SETTINGS_PATH}.webSearch.apiKey`
const KEY_VARIABLE = "DEEPSEEK_API_KEY"

const webSearchIn = (config: HostConfig | undefined): unknown => fieldOf(settingsIn(config), "webSearch")

const setAt = (target: Record<string, unknown>, [name = "", ...rest]: ReadonlyArray<string>, value: unknown): void => {
  if (rest.length === 0) return void (target[name] = value)
  if (typeof target[name] !== "object" || target[name] === null) target[name] = {}
  setAt(target[name] as Record<string, unknown>, rest, value)
}

/** Whether `DEEPSEEK_BASE_URL` shows the variable's key to be meant for another host than the one that would get it. */
const isRelays = (config: HostConfig): boolean => {
  const relay = process.env["DEEPSEEK_BASE_URL"]?.trim()
  const endpoints = ["https://api.deepseek.com", fieldOf(webSearchIn(config), "baseUrl")]
  return !!relay && !endpoints.some((url) => url && URL.parse(String(url))?.host === URL.parse(relay)?.host)
}

const common = {
  onboardingScopes: ["text-inference"],
  // These two are for keys kept under `tools.web.search`, where we keep none.
  getCredentialValue: (): undefined => undefined,
  setCredentialValue: (): void => {},
} as const

export const providerCards: ReadonlyArray<ProviderCard> = [
  {
    ...common,
    id: "searchlayer",
    label: "searchlayer",
    hint: "Several search backends with failover; works without a key",
    // So the host never picks it unasked, and never copies one vendor's variable into another's setting.
    requiresCredential: false,
    envVars: [],
    placeholder: "(no key needed)",
    signupUrl: "https://platform.deepseek.com/api_keys",
    credentialPath: "",
    configPath: null,
  },
  {
    ...common,
    id: "deepseek-search",
    label: "DeepSeek Search",
    hint: "DeepSeek's Search API alone",
    requiresCredential: true,
    envVars: [KEY_VARIABLE],
    placeholder: "sk-...",
    signupUrl: "https://platform.deepseek.com/api_keys",
    credentialPath: KEY_PATH,
    credentialLabel: "DeepSeek API key",
    autoDetectOrder: 210,
    getConfiguredCredentialValue: (config) => fieldOf(webSearchIn(config), "apiKey"),
    setConfiguredCredentialValue: (config, value) => {
      // The host also hands in what it finds in the variable. Stored, a relay's key would pass for one meant for DeepSeek.
      if (value !== process.env[KEY_VARIABLE]?.trim() || !isRelays(config)) setAt(config, KEY_PATH.split("."), value)
    },
  },
]
