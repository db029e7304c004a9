import type { IncomingMessage, ServerResponse } from "node:http"
import { basename, dirname, join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { layerFetch } from "../../layers/transport/http-client.ts"
import { variableSecrets } from "../../layers/secrets.ts"
import { Secrets } from "../../services/Secrets.ts"
import { Tools } from "../../services/Tools.ts"
import { Settings } from "../../services/Settings.ts"
import type { Invocation } from "../../ui/terminal/command-line.ts"
import { makeBridge } from "../bridge.ts"
import { layerProgram, type Program } from "../../layers/app/program.ts"
import {
  type Execution,
  type HostApi,
  type HostConfig,
  pinnedProvider,
  type ProviderContext,
  type ProviderId,
  SETTINGS_PATH,
  type ToolResult,
} from "./host.ts"
import { failureOf, search } from "./search.ts"
import { policyOf, type Scope } from "./settings.ts"
import { hostTools } from "./tools.ts"

/** The running program, behind what `index.ts` declares. */
export interface Plugin {
  search(provider: ProviderId, args: unknown, context: ProviderContext, execution: Execution): Promise<object>
  tool(name: string, args: unknown, config?: HostConfig, caller?: string, signal?: AbortSignal): Promise<ToolResult>
  /** Gives the exit status. */
  command(invocation: Invocation, config: HostConfig): Promise<number>
  tab(request: IncomingMessage, response: ServerResponse): Promise<void>
  dispose(): Promise<void>
}

// The host hands each call its own config, while the cache and the routes' health are shared by all.
const CurrentScope = Context.Reference<Scope>("searchlayer/openclaw/CurrentScope", {
  defaultValue: () => ({ config: {}, provider: "searchlayer" }),
})

const settings = Settings.of({ current: Effect.flatMap(CurrentScope, (scope) => Effect.fromResult(policyOf(scope))) })

const variables = variableSecrets(process.env)

/** The gateway resolves SecretRefs before we see them; its commands leave them to us. */
const secrets = Secrets.of({
  read: (reference) =>
    reference.source === "env" && reference.provider === undefined
      ? variables.read(reference)
      : Effect.flatMap(CurrentScope, ({ config }) =>
          Effect.tryPromise(async () => {
            const { resolveConfiguredSecretInputString: resolve } =
              await import("openclaw/plugin-sdk/secret-input-runtime")
            const { value } = await resolve({ config, env: process.env, value: reference, path: SETTINGS_PATH })
            return value === undefined ? undefined : Redacted.make(value)
          }),
        ).pipe(Effect.orElseSucceed(() => undefined)),
})

/** Status is that of `searchlayer`, unless the other provider is pinned. */
const statusScope = (config: HostConfig): Scope => ({
  config,
  provider: pinnedProvider(config) === "deepseek-search" ? "deepseek-search" : "searchlayer",
})

export const makePlugin = (api: HostApi): Plugin => {
  const stateFolder = join(api.runtime.state.resolveStateDir(), "searchlayer")
  const bridge = makeBridge(
    layerProgram({
      settings: Layer.succeed(Settings, settings),
      secrets: Layer.succeed(Secrets, secrets),
      transport: layerFetch,
      stateFolder,
      tools: hostTools(stateFolder),
    }),
  )
  const run = <A, E>(scope: Scope, effect: Effect.Effect<A, E, Program>, signal?: AbortSignal): Promise<A> =>
    bridge.run(Effect.provideService(effect, CurrentScope, scope), signal)

  return {
    async search(provider, args, { config, agentDir, runtimeMetadata }, { signal, assertCurrent }) {
      const scope = {
        config: config ?? api.runtime.config.current(),
        provider,
        keyWasCopied:
          runtimeMetadata?.selectedProvider === "deepseek-search" &&
          runtimeMetadata.selectedProviderKeySource === "env",
      }
      assertCurrent?.()
      try {
        const payload = await run(scope, search(provider, args, agentDir && basename(dirname(agentDir))), signal)
        // The host passes on only the results. `info` would print on an agent's stdout.
        for (const note of payload.notes) api.logger.warn(`searchlayer: ${note}`)
        return payload
      } catch (error) {
        signal?.throwIfAborted()
        return failureOf(provider, error)
      }
    },

    async tool(name, args, config = api.runtime.config.current(), caller, signal) {
      const call = Tools.use((tools) => tools.call(name, args, { caller }))
      const scope: Scope = { config, provider: "searchlayer" }
      const { text } = await bridge.runTool(Effect.provideService(call, CurrentScope, scope), signal)
      // Behind `tool_call` the model is shown `details` too, out of the same allowance.
      return { content: [{ type: "text", text }], details: {} }
    },

    command: async (invocation, config) =>
      run(statusScope(config), (await import("./command.ts")).runInHost(invocation, config)),

    async tab(request, response) {
      const config = api.runtime.config.current()
      const { status, headers, body } = await run(
        statusScope(config),
        (await import("../../ui/openclaw/route.ts")).replyTo(request, config),
      )
      response.writeHead(status, headers).end(body)
    },

    dispose: bridge.dispose,
  }
}
