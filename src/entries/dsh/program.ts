import { homedir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { InvalidSettings, SearchError } from "../../domain/errors.ts"
import { hostApp, toolsOf } from "../../layers/app/host.ts"
import type { SearchAnswer } from "../../services/Search.ts"
import { Status } from "../../services/Status.ts"
import { type ToolResult, Tools } from "../../services/Tools.ts"
import { answerPage } from "../../ui/dsh/server/api.ts"
import { currentSettings, type PageContext } from "../../ui/dsh/server/context.ts"
import { savedFile } from "../../ui/dsh/server/saved.ts"
import type { DshSettings } from "../../ui/dsh/server/settings.ts"
import { makeBridge } from "../bridge.ts"
import { rowSettings, type Scope, withOldArguments, withRowOptions } from "./compat.ts"
import type { Host, Mounting, ProviderId, SearchRequest } from "./host.ts"
import { providerNames, providerTool } from "./search.ts"
import { modelOf, readCredential } from "./secrets.ts"

/** Everything that needs the services, for the parts that the host calls. */
export interface DshProgram {
  search(id: ProviderId, request: SearchRequest, caller?: string, signal?: AbortSignal): Promise<SearchAnswer>
  /** Gives what the model reads. */
  callTool(name: string, args: unknown, caller?: string, signal?: AbortSignal): Promise<string>
  answerPage(body: string, signal: AbortSignal): Promise<unknown>
  /** Brings `tavilyIsAvailable` up to date. */
  checkTavily(): Promise<void>
  dispose(): Promise<void>
}

const pinOf = (host: Host): string | undefined => {
  const web = host.get("web")
  return (
    web?.config?.searchProvider?.get?.() || web?.searchProviderId || process.env["DSH_WEB_SEARCH_PROVIDER"] || undefined
  )
}

/** How many results the host shows, for when no request of its own says so. */
const usualResults = (host: Host): number => (host.get("web")?.config?.searchProvider?.get ? 10 : 8)

export const makeProgram = (mounting: Mounting): DshProgram => {
  const { host } = mounting
  const stateFolder =
    host.get("dshHomePath")?.("searchlayer") ?? join(process.env["DSH_HOME"] || join(homedir(), ".dsh"), "searchlayer")
  const saved = savedFile(stateFolder)
  const current = (scope: Scope, maxResults = usualResults(host)): Effect.Effect<DshSettings, InvalidSettings> =>
    currentSettings({ row: rowSettings(mounting, scope, maxResults), saved })

  const tools = toolsOf("dsh").map(withOldArguments)
  const { layer, inScope } = hostApp<Scope>({
    stateFolder,
    tools: [
      providerTool("searchlayer", current),
      providerTool("tavily", current),
      ...tools.map((tool) => (tool.vendor === "tavily" ? withRowOptions(tool, current("tavily-tools")) : tool)),
    ],
    settings: (scope = "searchlayer") => Effect.map(current(scope), ({ policy }) => policy),
    secret: async ({ source, id }) => (source === "env" ? readCredential(mounting, id) : undefined),
  })
  const { run, runTool, dispose } = makeBridge(layer)

  const call = (
    scope: Scope,
    name: string,
    args: unknown,
    caller?: string,
  ): Effect.Effect<ToolResult, SearchError, Tools> =>
    inScope(
      scope,
      Tools.use((service) => service.call(name, args, { caller })),
    )

  // With wrong settings it stays available, so that a search can say what to fix.
  const checkTavily = inScope(
    "tavily",
    Status.use(({ report }) => report),
  ).pipe(
    Effect.map(({ backends }) => !backends.some(({ id, state }) => id === "tavily" && state === "no-key")),
    Effect.orElseSucceed(() => true),
    Effect.map((isAvailable) => void (mounting.tavilyIsAvailable = isAvailable)),
  )

  const pageContext = (): PageContext => ({
    row: rowSettings(mounting, "searchlayer", usualResults(host)),
    saved,
    credentials: mounting.credentials,
    model: modelOf(host),
    pinned: pinOf(host),
    taken: [...mounting.taken],
  })

  return {
    search: async (id, { query, maxResults }, caller, signal) =>
      (await run(call(id, providerNames[id], { query, maxResults }, caller), signal)).answer as SearchAnswer,
    callTool: async (name, args, caller, signal) => {
      const scope = tools.find((tool) => tool.name === name)?.vendor === "tavily" ? "tavily-tools" : "searchlayer"
      return (await runTool(call(scope, name, args, caller), signal)).text
    },
    answerPage: (body, signal) => run(Effect.tap(answerPage(pageContext(), body), checkTavily), signal),
    checkTavily: () => run(checkTavily),
    dispose,
  }
}
