import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { deepseek } from "../../layers/backends/deepseek.ts"
import type { Secrets } from "../../services/Secrets.ts"
import type { Plugin } from "./plugin.ts"

/** DSH's own settings can point its model at a relay, as `DEEPSEEK_BASE_URL` does, and the key is then the relay's. */
const modelRelay = ({ host }: Plugin): string | undefined => {
  const { baseURL, apiKeyEnv = "DEEPSEEK_API_KEY" } = host.get("settings")?.get?.("llm-deepseek") ?? {}
  const isVendors = URL.parse(baseURL ?? "")?.origin === deepseek.baseUrl
  return apiKeyEnv === "DEEPSEEK_API_KEY" && !isVendors ? baseURL : undefined
}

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
