// The DSH plugin. It exports no `Config`: DSH stops when a row's config is invalid, so we decode it for each call.
import { type AnswerPage, connectionRoute, webServerRoute } from "../../ui/dsh/server/route.ts"
import type { Host, HostTool } from "./host.ts"
import { makePlugin, type Plugin, registerLast } from "./plugin.ts"
import { mountProviders } from "./providers.ts"
import declared from "./tools.generated.json" with { type: "json" }

// No `timeoutMs`: each call keeps its own deadline, which the settings can change while the tool stays registered.
const hostTool = (plugin: Plugin, tool: (typeof declared)[number]): HostTool => ({
  ...tool,
  isConcurrencySafe: () => true,
  execute: async (args, { signal, agent }) => ({
    text: await (await plugin.program()).callTool(tool.name, args, agent?.id, signal),
  }),
  output: { schema: { type: "object" }, render: (_, { text }) => [{ type: "text", text }] },
})

export const name = "searchlayer"

export function apply(host: Host, config?: unknown): void {
  const plugin = makePlugin(host, config)
  mountProviders(plugin)

  host.inject(["tools"], ({ tools }) => {
    for (const tool of declared) registerLast(plugin, tool.name, () => tools.register(hostTool(plugin, tool)))
  })

  const answerPage: AnswerPage = async (body, signal) => (await plugin.program()).answerPage(body, signal)
  host.inject(["connection"], (outer) => {
    if (outer.connection.fetch) outer.connection.fetch.register(connectionRoute(answerPage))
    else
      outer.inject(
        ["webServer"],
        (inner) => void inner.effect(() => inner.webServer.register(webServerRoute(answerPage))),
      )
  })
}
