import type { IncomingMessage, ServerResponse } from "node:http"
import { basename, dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { KeyReference } from "../../domain/settings/settings.ts"
import { hostApp } from "../../layers/app/host.ts"
import type { SearchAnswer } from "../../services/Search.ts"
import { Tools } from "../../services/Tools.ts"
import { rowsOf } from "../../ui/openclaw/answers/rows.ts"
import type { HostFacts } from "../../ui/openclaw/route.ts"
import type { Invocation } from "../../ui/terminal/command-line.ts"
import { makeBridge } from "../bridge.ts"
import { withoutUnreadable } from "./compat.ts"
import {
  type Execution,
  type HostApi,
  type HostConfig,
  type ProviderContext,
  type ProviderId,
  providerIds,
  SETTINGS_PATH,
  type ToolResult,
} from "./host.ts"
import { failureOf, providerTool } from "./search.ts"
import { policyOf, type Scope } from "./settings.ts"
import { hostFacts } from "./status.ts"
import { hostTools } from "../../ui/openclaw/answers/tools.ts"

/** The running program, behind what `index.ts` declares. */
export interface OpenClawProgram {
  search(provider: ProviderId, args: unknown, context: ProviderContext, execution: Execution): Promise<object>
  tool(name: string, args: unknown, config?: HostConfig, caller?: string, signal?: AbortSignal): Promise<ToolResult>
  /** Gives the exit status. */
  command(invocation: Invocation, config: HostConfig): Promise<number>
  tab(request: IncomingMessage, response: ServerResponse): Promise<void>
  dispose(): Promise<void>
}

/** The gateway resolves SecretRefs before we see them; its commands leave them to us. */
const resolveSecret = async (value: KeyReference, config: HostConfig): Promise<string | undefined> =>
  value.source === "env" && value.provider === undefined
    ? process.env[value.id]
    : import("openclaw/plugin-sdk/secret-input-runtime")
        .then((sdk) => sdk.resolveConfiguredSecretInputString({ config, env: process.env, value, path: SETTINGS_PATH }))
        .then(
          (resolved) => resolved.value,
          () => undefined,
        )

/** What the host normalises to `kind: "results"`. `openclaw infer` prints all of it. */
const search = Effect.fnUntraced(function* (scope: Scope, raw: unknown, caller: string | undefined) {
  const { provider } = scope
  const policy = provider === "deepseek-search" && Result.getOrUndefined(policyOf(scope))
  const { args, notes } = policy ? yield* withoutUnreadable(raw, policy) : { args: raw, notes: [] }
  const answer = (yield* (yield* Tools).call(provider, args, { caller })).answer as SearchAnswer
  const results = rowsOf(answer)
  return { ...answer, provider, count: results.length, results, notes: [...notes, ...answer.notes] }
})

/** `Status` describes `searchlayer`, unless our other provider is the one in force. */
const statusScope = (config: HostConfig, { provider }: HostFacts): Scope => ({
  config,
  provider: provider === "deepseek-search" ? provider : "searchlayer",
})

export const makeProgram = (api: HostApi): OpenClawProgram => {
  const stateFolder = join(api.runtime.state.resolveStateDir(), "searchlayer")
  const current = (): HostConfig => api.runtime.config.current()
  // The host hands each call its own config.
  const { layer, inScope } = hostApp<Scope>({
    stateFolder,
    tools: [...providerIds.map(providerTool), ...hostTools(stateFolder)],
    settings: (scope = { config: current(), provider: "searchlayer" }) => Effect.fromResult(policyOf(scope)),
    secret: (reference, scope) => resolveSecret(reference, scope?.config ?? current()),
  })
  const { run, runTool, dispose } = makeBridge(layer)

  return {
    async search(provider, args, { config = current(), agentDir, runtimeMetadata }, { signal, assertCurrent }) {
      const { selectedProvider, selectedProviderKeySource } = runtimeMetadata ?? {}
      const keyWasCopied = selectedProvider === "deepseek-search" && selectedProviderKeySource === "env"
      const scope = { config, provider, keyWasCopied }
      assertCurrent?.()
      try {
        const payload = await run(inScope(scope, search(scope, args, agentDir && basename(dirname(agentDir)))), signal)
        // The host passes on only the results. `info` would print on an agent's stdout.
        for (const note of payload.notes) api.logger.warn(`searchlayer: ${note}`)
        return payload
      } catch (error) {
        signal?.throwIfAborted()
        return failureOf(error)
      }
    },

    async tool(name, args, config = current(), caller, signal) {
      const call = Tools.use((tools) => tools.call(name, args, { caller }))
      const { text } = await runTool(inScope({ config, provider: "searchlayer" }, call), signal)
      // Behind `tool_call` the model is shown `details` too, out of the same allowance.
      return { content: [{ type: "text", text }], details: {} }
    },

    async command(invocation, config) {
      const { runInHost } = await import("../../ui/openclaw/command.ts")
      const facts = hostFacts(api, config)
      return run(inScope(statusScope(config, facts), runInHost(invocation, SETTINGS_PATH, facts)))
    },

    async tab(request, response) {
      const { replyTo } = await import("../../ui/openclaw/route.ts")
      const config = current()
      const facts = hostFacts(api, config)
      const { status, headers, body } = await run(inScope(statusScope(config, facts), replyTo(request, facts)))
      response.writeHead(status, headers).end(body)
    },

    dispose,
  }
}
