import { readFile } from "node:fs/promises"
import { resolve } from "node:path"
import { parseEnv } from "node:util"
import type { PageContext } from "../../ui/dsh/server/context.ts"
import type { Host, Mounting } from "./host.ts"

const KEY_VARIABLE = "DEEPSEEK_API_KEY"
const MODEL_ROW = "llm-deepseek"

export const modelOf = (host: Host): PageContext["model"] => {
  const { baseURL, apiKeyEnv } =
    host.get("settings")?.get?.(MODEL_ROW) ??
    [...(host.get("loader")?.entries?.() ?? [])].find(({ options }) => options.id === MODEL_ROW)?.options.config ??
    {}
  return {
    // A `!!js` expression cannot be read here, and may well name a relay.
    baseURL: typeof baseURL === "string" ? baseURL : baseURL ? "https://unknown.invalid" : undefined,
    apiKeyEnv: typeof apiKeyEnv === "string" ? apiKeyEnv : KEY_VARIABLE,
  }
}

/** The credential service decides between what was stored and the environment. Without one there is only the latter. */
export const readCredential = async ({ host, credentials }: Mounting, name: string): Promise<string | undefined> => {
  // DSH's own settings can point its model at a relay as this variable does, so the planner is told the same way.
  const model = name === "DEEPSEEK_BASE_URL" ? modelOf(host) : undefined
  if (model?.baseURL && model.apiKeyEnv === KEY_VARIABLE) return model.baseURL
  return credentials ? (await credentials.resolve(name))?.value : process.env[name]
}

/** A variable as the user set it. A project's `.env` is anyone's, and DSH copies it into `process.env` too. */
export const usersVariable = async ({ credentials }: Mounting, name: string): Promise<string | undefined> => {
  if (credentials) {
    const found = await credentials.resolve(name)
    return found?.source === "project-env" ? undefined : found?.value
  }
  const value = process.env[name]
  return value && value !== parseEnv(await readFile(resolve(".env"), "utf8").catch(() => ""))[name] ? value : undefined
}
