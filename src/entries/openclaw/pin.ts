import { quote } from "../../domain/text/mask.ts"
import { type HostConfig, pinnedProvider, providerIds } from "./host.ts"

/** Why the host's searches may not come to us, with the cure. */
export const pinProblems = (config: HostConfig): Array<string> => {
  if (config.tools?.web?.search?.enabled === false)
    return ["OpenClaw's web search is off. Run: openclaw config set tools.web.search.enabled true"]
  const pinned = pinnedProvider(config)
  if (providerIds.some((id) => id === pinned)) return []
  const instead = pinned === undefined ? "OpenClaw picks one by itself" : `OpenClaw asks ${quote(pinned)}`
  return [
    `searchlayer is not the pinned provider: ${instead}. Run: openclaw config set tools.web.search.provider searchlayer`,
  ]
}
