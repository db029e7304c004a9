import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { deepseek } from "../../layers/backends/deepseek.ts"
import type { Secrets } from "../../services/Secrets.ts"
import type { Plugin } from "./plugin.ts"

const KEY_VARIABLE = "DEEPSEEK_API_KEY"

const modelSettings = ({ host }: Plugin): { readonly baseURL?: string; readonly apiKeyEnv: string } => {
  const given = host.get("settings")?.get?.("llm-deepseek")
  return { ...given, apiKeyEnv: given?.apiKeyEnv ?? KEY_VARIABLE }
}

/** DSH's own settings can point its model at a relay, as `DEEPSEEK_BASE_URL` does, and the key is then the relay's. */
const modelRelay = (plugin: Plugin): string | undefined => {
  const { baseURL, apiKeyEnv } = modelSettings(plugin)
  const isVendors = URL.parse(baseURL ?? "")?.origin === deepseek.baseUrl
  return apiKeyEnv === KEY_VARIABLE && !isVendors ? baseURL : undefined
}

/** Whether DSH's own model sends the credential `name` somewhere other than `endpoint`. */
export const modelUsesElsewhere = async (plugin: Plugin, name: string, endpoint: string): Promise<boolean> => {
  const { baseURL, apiKeyEnv } = modelSettings(plugin)
  if (name !== apiKeyEnv) return false
  const models = baseURL || (await plugin.credentials?.resolve("DEEPSEEK_BASE_URL"))?.value || deepseek.baseUrl
  return URL.parse(models ?? "")?.origin !== URL.parse(endpoint)?.origin
}

/** A variable as the user set it. A project's `.env` is anyone's, and DSH copies it into `process.env` too. */
export const usersVariable = (plugin: Plugin, name: string): Effect.Effect<string | undefined> =>
  Effect.promise(async () => {
    const found = await plugin.credentials?.resolve(name)
    return found?.source === "project-env" ? undefined : found?.value
  })

/** DSH's credential service: the launch environment, then what its pages saved, then the `.env` files. */
export const credentialSecrets = (plugin: Plugin): Secrets["Service"] => ({
  read: ({ source, id }) =>
    Effect.promise(async () => {
      if (source !== "env") return undefined
      const value =
        (id === "DEEPSEEK_BASE_URL" && modelRelay(plugin)) ||
        (plugin.credentials ? (await plugin.credentials.resolve(id))?.value : process.env[id])
      return value ? Redacted.make(value) : undefined
    }),
})
