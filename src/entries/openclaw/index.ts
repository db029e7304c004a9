// The host evaluates this module several times in each process, so it only declares. The program loads at first use.
import { usages } from "../../ui/terminal/commands.ts"
import cards from "./tools.generated.json" with { type: "json" }
import {
  commandCard,
  commandNames,
  fieldOf,
  type HostApi,
  type HostConfig,
  pinnedProvider,
  PLUGIN_ID,
  settingsIn,
  TAB_PATH,
} from "./host.ts"
import type { Plugin } from "./plugin.ts"
import { providerCards } from "./providers.ts"

type Load = () => Promise<Plugin>

const registerProviders = (api: HostApi, load: Load): void => {
  for (const card of providerCards) {
    api.registerWebSearchProvider({
      ...card,
      createTool: (context) => ({
        description: card.hint,
        parameters: cards.searchParameters,
        execute: async (args, execution = {}) => (await load()).search(card.id, args, context, execution),
      }),
    })
  }
}

const hasTavilyKey = (config: HostConfig | undefined): boolean => {
  const own = fieldOf(fieldOf(settingsIn(config), "backends"), "tavily")
  const keys = [fieldOf(own, "apiKey"), process.env["TAVILY_API_KEY"]].flat()
  return fieldOf(own, "enabled") !== false && keys.some((key) => String(key ?? "").trim() !== "")
}

const registerTools = (api: HostApi, load: Load): void => {
  for (const card of cards.tools) {
    const { name } = card
    api.registerTool(
      (context) => {
        const config = (): HostConfig | undefined => context.getRuntimeConfig?.() ?? context.config
        // An upgrade from the old plugin must add no tool by itself.
        if (pinnedProvider(config()) !== "searchlayer") return null
        if (name.startsWith("tavily_") && !hasTavilyKey(config())) return null
        return {
          ...card,
          resultContentSource: "network",
          execute: async (_callId, args, signal) =>
            (await load()).tool(name, args, config(), context.sessionKey ?? context.agentId, signal),
        }
      },
      { name },
    )
  }
}

const registerCommands = (api: HostApi, load: Load): void =>
  api.registerCli(
    ({ program, config }) => {
      const root = program.command(commandCard.name).description(commandCard.description)
      for (const name of commandNames) {
        const command = root.command(name).description(usages[name].summary)
        const { config: _settingsFile, ...flags } = usages[name].flags
        for (const [flag, { value, help }] of Object.entries<{ value?: string; help: string }>(flags))
          command.option(value ? `--${flag} <${value}>` : `--${flag}`, help)
        command.action(async (given) => {
          process.exitCode = await (await load()).command({ name, operands: [], flags: given }, config)
        })
      }
    },
    { descriptors: [commandCard] },
  )

const registerTab = (api: HostApi, load: Load): void => {
  api.registerHttpRoute({
    path: TAB_PATH,
    match: "exact",
    auth: "gateway",
    handler: async (request, response) => {
      await (await load()).tab(request, response)
      return true
    },
  })
  api.session.controls.registerControlUiDescriptor({
    surface: "tab",
    id: "searchlayer",
    label: "searchlayer",
    description: "Web search backends, spending and recent calls.",
    icon: "search",
    group: "control",
    path: TAB_PATH,
  })
}

const register = (api: HostApi): void => {
  let plugin: Promise<Plugin> | undefined
  const load: Load = () => (plugin ??= import("./plugin.ts").then(({ makePlugin }) => makePlugin(api)))
  api.lifecycle?.onDispose(async () => (await plugin)?.dispose())
  registerProviders(api, load)
  registerTools(api, load)
  registerCommands(api, load)
  registerTab(api, load)
}

export default { id: PLUGIN_ID, name: "searchlayer", description: cards.description, register }
