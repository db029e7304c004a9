import cards from "./tools.generated.json" with { type: "json" }
import type { HostTool } from "./host.ts"
import { type Plugin, registerLast } from "./plugin.ts"

// No `timeoutMs`: each call keeps its own deadline, which the settings can change while the tool stays registered.
const hostTool = (plugin: Plugin, card: Pick<HostTool, "name" | "description" | "parameters">): HostTool => ({
  ...card,
  isConcurrencySafe: () => true,
  execute: async (args, { signal, agent }) => ({
    text: await (await plugin.program()).callTool(card.name, args, agent?.id, signal),
  }),
  output: { schema: { type: "object" }, render: (_, { text }) => [{ type: "text", text }] },
})

export const mountTools = (plugin: Plugin): void =>
  void plugin.host.inject(["tools"], ({ tools }) => {
    for (const card of cards) registerLast(plugin, card.name, () => tools.register(hostTool(plugin, card)))
  })
