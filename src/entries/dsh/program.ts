import { homedir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { override } from "../../domain/settings/settings.ts"
import { Planner } from "../../services/Planner.ts"
import { layerFetch } from "../../layers/transport/http-client.ts"
import { trialJob } from "../../layers/status/report.ts"
import type { SearchAnswer } from "../../services/Search.ts"
import { Secrets } from "../../services/Secrets.ts"
import { Settings } from "../../services/Settings.ts"
import { makeBridge } from "../bridge.ts"
import { layerProgram } from "../../layers/app/program.ts"
import { type BuiltInTool, toolsOf } from "../../layers/tools/all.ts"
import { Tools } from "../../services/Tools.ts"
import type { SearchRequest } from "./host.ts"
import { tavilyOptions } from "./compat.ts"
import { answerPage } from "./page-api.ts"
import type { Plugin } from "./plugin.ts"
import type { ProviderId } from "./providers.ts"
import { savedFile } from "./saved.ts"
import { optionsOf, providerSearch } from "./search.ts"
import { credentialSecrets } from "./secrets.ts"
import { rowSettings } from "./settings.ts"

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

export const makeProgram = (plugin: Plugin): DshProgram => {
  const stateFolder =
    plugin.host.get("dshHomePath")?.("searchlayer") ??
    join(process.env["DSH_HOME"] || join(homedir(), ".dsh"), "searchlayer")
  const saved = savedFile(stateFolder)
  const settingsWith = rowSettings(plugin)
  const current = Effect.flatMap(saved.read, settingsWith)
  const withRowOptions = (tool: BuiltInTool): BuiltInTool => ({
    ...tool,
    handler: Effect.map(
      tool.handler,
      (run) => (args, options) =>
        Effect.flatMap(current, ({ tavily, tavilyConsent }) =>
          Effect.andThen(
            tavilyConsent,
            run(args, { ...options, ...tavilyOptions(tavily, tool.name === "tavily_research") }),
          ),
        ),
    ),
  })
  const { run, runTool, dispose } = makeBridge(
    layerProgram({
      settings: Layer.succeed(Settings, {
        current: Effect.map(current, ({ policy }) => ({ ...policy, inHost: true })),
      }),
      secrets: Layer.succeed(Secrets, credentialSecrets(plugin)),
      transport: layerFetch,
      stateFolder,
      tools: toolsOf("dsh").map((tool) => (tool.vendor === "tavily" ? withRowOptions(tool) : tool)),
    }),
  )

  // With wrong settings it stays available, so that a search can say what to fix.
  const checkTavily = current.pipe(
    Effect.flatMap((settings) =>
      Planner.use(({ plan }) => plan(trialJob("search", override(settings.policy, optionsOf("tavily", settings, ""))))),
    ),
    Effect.match({ onSuccess: () => true, onFailure: ({ _tag }) => _tag !== "MissingApiKey" }),
    Effect.map((isAvailable) => void (plugin.tavilyIsAvailable = isAvailable)),
  )

  return {
    search: (id, request, caller, signal) => run(providerSearch(current, id, request, caller), signal),
    callTool: async (name, args, caller, signal) =>
      (
        await runTool(
          Tools.use((tools) => tools.call(name, args, { caller })),
          signal,
        )
      ).text,
    answerPage: (body, signal) =>
      run(Effect.tap(answerPage({ plugin, saved, settingsWith, current }, body), checkTavily), signal),
    checkTavily: () => run(checkTavily),
    dispose,
  }
}
