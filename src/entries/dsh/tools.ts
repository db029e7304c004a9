import { tavilyTools } from "../tools/tavily.ts"
import type { Tool } from "../tools/tool.ts"
import { webRead } from "../tools/web.ts"
import type { HostTool } from "./host.ts"
import { type Plugin, registerLast } from "./plugin.ts"

// No `timeoutMs`: each call keeps its own deadline, which the settings can change while the tool stays registered.
const hostTool = (plugin: Plugin, tool: Tool): HostTool => ({
  name: tool.name,
  description: tool.description,
  parameters: tool.parameters.jsonSchema(),
  isConcurrencySafe: () => true,
  execute: async (args, { signal, agent }) => ({
    text: await (await plugin.program()).callTool(tool, args, agent?.id, signal),
  }),
  output: { schema: { type: "object" }, render: (_, { text }) => [{ type: "text", text }] },
})

export const mountTools = (plugin: Plugin): void =>
  void plugin.host.inject(["tools"], ({ tools }) => {
    for (const tool of [{ ...webRead, name: "searchlayer_read" }, ...tavilyTools])
      registerLast(plugin, tool.name, () => tools.register(hostTool(plugin, tool)))
  })
