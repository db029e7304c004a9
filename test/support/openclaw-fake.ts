// A stand-in for OpenClaw's plugin API, with every vendor's own address turned to the fake upstream.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { afterAll, afterEach, vi } from "vitest"
import plugin from "../../src/entries/openclaw/index.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { tempDir } from "./process.ts"
import { startUpstream, type Vendor } from "./upstream.ts"

export const upstream = await startUpstream()

/** The addresses that the plugin asked for, before they were turned. */
export const addresses: string[] = []

const realFetch = fetch
vi.stubGlobal("fetch", (input: URL | string, init: RequestInit) => {
  const url = String(input)
  addresses.push(url)
  if (url.startsWith("http://127.0.0.1:")) return realFetch(url, init)
  const vendor = builtInBackends.find(({ baseUrl }) => baseUrl && url.startsWith(baseUrl))
  if (!vendor?.baseUrl) throw new Error(`No vendor is at ${url}`)
  return realFetch(url.replace(vendor.baseUrl, upstream.baseUrl(vendor.id as Vendor)), init)
})

const disposers: (() => unknown)[] = []

const clearVariables = () => {
  for (const { key } of builtInBackends)
    for (const name of [key?.variable, ...(key?.endpointVariables ?? [])]) if (name) vi.stubEnv(name, undefined)
}
clearVariables()

afterEach(async () => {
  for (const dispose of disposers.splice(0).reverse()) await dispose()
  clearVariables()
  upstream.reset()
  addresses.length = 0
})
afterAll(() => upstream.close())

function stateDirectory() {
  const dir = tempDir("openclaw-state")
  disposers.push(() => rmSync(dir, { recursive: true, force: true }))
  return dir
}

/** Registers the plugin as the host does. Assign to `config` to edit the host's config. */
export function loadPlugin(config, stateDir = stateDirectory()) {
  const providers = {}
  const factories = []
  const declared = { cli: undefined, route: undefined, tab: undefined }
  const folder = join(stateDir, "searchlayer")
  const host = {
    config,
    stateDir,
    providers,
    declared,
    warnings: [] as string[],
    search(id, args, { signal = undefined, assertCurrent = undefined, ...context } = {}) {
      const tool = providers[id].createTool({ config: host.config, agentDir: "/state/agents/main/agent", ...context })
      return tool.execute(args, { signal, assertCurrent })
    },
    tools: () => factories.flatMap((make) => make({ getRuntimeConfig: () => host.config, sessionKey: "chat" }) ?? []),
    async tool(name, args, signal?) {
      const tool = host.tools().find((each) => each.name === name)
      return (await tool.execute("call", args, signal)).content[0].text as string
    },
    audit: () =>
      (existsSync(folder) ? readdirSync(folder) : [])
        .filter((name) => name.startsWith("audit-"))
        .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").filter(Boolean))
        .map((line) => JSON.parse(line)),
  }
  plugin.register({
    logger: { warn: (message) => void host.warnings.push(message) },
    runtime: {
      config: { current: () => host.config },
      state: { resolveStateDir: () => stateDir },
      webSearch: { listProviders: () => Object.values(providers) },
    },
    lifecycle: { onDispose: (dispose) => void disposers.push(dispose) },
    session: { controls: { registerControlUiDescriptor: (tab) => void (declared.tab = tab) } },
    registerWebSearchProvider: (provider) => void (providers[provider.id] = provider),
    registerTool: (factory) => void factories.push(factory),
    registerCli: (register) => void (declared.cli = register),
    registerHttpRoute: (route) => void (declared.route = route),
  })
  return host
}
