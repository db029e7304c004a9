// The DSH plugin. It exports no `Config`: DSH stops when a row's config is invalid, so we decode it for each call.
import type { Host } from "./host.ts"
import { makePlugin } from "./plugin.ts"
import { mountProviders } from "./providers.ts"
import { mountRoute } from "./route.ts"
import { mountTools } from "./tools.ts"

export const name = "searchlayer"

export function apply(host: Host, config?: unknown): void {
  const plugin = makePlugin(host, config)
  host.inject(["credentials"], ({ credentials }) => void (plugin.credentials = credentials))
  mountProviders(plugin)
  mountTools(plugin)
  mountRoute(plugin)
}
