import { homedir } from "node:os"
import { join, resolve } from "node:path"
import * as Layer from "effect/Layer"
import { layerNode } from "../transport/node.ts"
import { variableSecrets } from "../secrets.ts"
import { layerSettingsFile } from "../settings.ts"
import { Secrets } from "../../services/Secrets.ts"
import { toolsOf } from "../tools/all.ts"
import { layerProgram, type Program } from "./program.ts"

const homeFolder = (): string => {
  // An MCP client's settings pass through no shell, so a `~` arrives as typed.
  const given = process.env["SEARCHLAYER_HOME"]?.trim().replace(/^~(?=$|[\\/])/, homedir)
  return given ? resolve(given) : join(homedir(), ".searchlayer")
}

export const configPath = (given: string | undefined): string =>
  given === undefined ? join(homeFolder(), "config.json") : resolve(given)

/** The program of the command and the MCP server, which own their process. */
export const layerStandalone = (entry: "cli" | "mcp", config: string | undefined): Layer.Layer<Program> =>
  layerProgram({
    settings: layerSettingsFile(configPath(config), config !== undefined),
    secrets: Layer.succeed(Secrets, variableSecrets(process.env)),
    transport: layerNode(process.env),
    stateFolder: homeFolder(),
    tools: toolsOf(entry),
  })
