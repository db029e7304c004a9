// The host evaluates this module several times in each process, so it only declares. The program loads at first use.
import { usages } from "../../ui/terminal/commands.ts"
import declared from "./declared.generated.json" with { type: "json" }
import {
  rootCommand,
  commandNames,
  fieldOf,
  type HostApi,
  type HostConfig,
  pinnedProvider,
  PLUGIN_ID,
  settingsIn,
  TAB_PATH,
} from "./host.ts"
import type { OpenClawProgram } from "./program.ts"
import { providers } from "./providers.ts"

type Load = () => Promise<OpenClawProgram>

const registerProviders = (api: HostApi, load: Load): void => {
  for (const provider of providers) {
    api.registerWebSearchProvider({
      ...provider,
      createTool: (context) => ({
        description: provider.hint,
        parameters: declared.searchParameters,
        execute: async (args, execution = {}) => (await load()).search(provider.id, args, context, execution),
      }),
    })
  }
}

const hasKey = ({ id, variable }: { id: string; variable: string }, config: HostConfig | undefined): boolean => {
  const own = fieldOf(fieldOf(settingsIn(config), "backends"), id)
  const keys = [fieldOf(settingsIn(config), `${id}ApiKey`), fieldOf(own, "apiKey"), process.env[variable]].flat()
  return fieldOf(own, "enabled") !== false && keys.some((key) => String(key ?? "").trim() !== "")
}

const registerTools = (api: HostApi, load: Load): void => {
  for (const { vendor, ...tool } of declared.tools) {
    const { name } = tool
    api.registerTool(
      (context) => {
        const config = (): HostConfig | undefined => context.getRuntimeConfig?.() ?? context.config
        // An upgrade from the old plugin must add no tool by itself.
        if (pinnedProvider(config()) !== "searchlayer") return null
        if (vendor && !hasKey(vendor, config())) return null
        return {
          ...tool,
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
      const root = program.command(rootCommand.name).description(rootCommand.description)
      for (const name of commandNames) {
        const command = root.command(name).description(usages[name].summary)
        const { config: _settingsFile, ...flags } = usages[name].flags
        for (const [flag, { value, help }] of Object.entries<{ value?: string; help: string }>(flags))
          command.option(value ? `--${flag} <${value}>` : `--${flag}`, help)
        command.action(async (given) => {
          // The host's parser gives `--prune-before` as `pruneBefore`.
          const typed = Object.entries(given).map(([flag, value]) => [
            flag.replace(/[A-Z]/g, "-$&").toLowerCase(),
            value,
          ])
          process.exitCode = await (
            await load()
          ).command({ name, operands: [], flags: Object.fromEntries(typed) }, config)
        })
      }
    },
    { descriptors: [rootCommand] },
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
  let loading: Promise<OpenClawProgram> | undefined
  const load: Load = () => (loading ??= import("./program.ts").then(({ makeProgram }) => makeProgram(api)))
  api.lifecycle?.onDispose(async () => (await loading)?.dispose())
  registerProviders(api, load)
  registerTools(api, load)
  registerCommands(api, load)
  registerTab(api, load)
}

export default { id: PLUGIN_ID, name: declared.name, description: declared.description, register }
