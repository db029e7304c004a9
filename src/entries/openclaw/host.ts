// The parts of OpenClaw that we use, typed by their shape, so that the host is not a dependency.
import type { IncomingMessage, ServerResponse } from "node:http"

/** The id of the plugin that we replace: only under it does an install keep that plugin's key and pin. */
export const PLUGIN_ID = "deepseek-search"
export const SETTINGS_PATH = `plugins.entries.${PLUGIN_ID}.config`
export const TAB_PATH = "/plugins/searchlayer"

export const providerIds = ["searchlayer", "deepseek-search"] as const
export type ProviderId = (typeof providerIds)[number]

/** The commands that are mounted under `openclaw searchlayer`. */
export const commandNames = ["doctor", "usage", "audit"] as const
export const rootCommand = {
  name: "searchlayer",
  description: "Check web search: backends, spending and recent calls",
  hasSubcommands: true,
}

/** The host has validated its own part. Ours is decoded for each call. */
export interface HostConfig {
  readonly ui?: { readonly prefs?: { readonly locale?: string } }
  readonly plugins?: { readonly entries?: Readonly<Record<string, { readonly config?: unknown } | undefined>> }
  readonly tools?: {
    readonly web?: {
      readonly search?: {
        readonly enabled?: boolean
        readonly provider?: string
        readonly maxResults?: number
        readonly timeoutSeconds?: number
        readonly cacheTtlMinutes?: number
      }
    }
  }
}

export const settingsIn = (config: HostConfig | undefined): unknown => config?.plugins?.entries?.[PLUGIN_ID]?.config

export const pinnedProvider = (config: HostConfig | undefined): string | undefined =>
  config?.tools?.web?.search?.provider?.trim().toLowerCase() || undefined

/** A field of settings that are not decoded yet. Its name is read in any letter case, as the decoder reads it. */
export const fieldOf = (value: unknown, name: string): unknown =>
  Object.entries(value ?? {}).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1]

export interface ProviderContext {
  readonly config?: HostConfig
  /** `…/agents/<id>/agent` */
  readonly agentDir?: string
  readonly runtimeMetadata?: { readonly selectedProvider?: string; readonly selectedProviderKeySource?: string }
}

export interface Execution {
  readonly signal?: AbortSignal
  /** Throws once the caller has lost the right to search. */
  readonly assertCurrent?: () => void
}

export interface SearchProvider {
  readonly id: string
  readonly label: string
  readonly hint: string
  readonly requiresCredential: boolean
  readonly envVars: ReadonlyArray<string>
  readonly placeholder: string
  readonly signupUrl: string
  readonly credentialPath: string
  readonly credentialLabel?: string
  readonly autoDetectOrder?: number
  readonly onboardingScopes: ReadonlyArray<"text-inference">
  /** Null keeps the `webSearch` block from being shown beside the provider on the host's search page. */
  readonly configPath?: null
  getCredentialValue(): unknown
  setCredentialValue(): void
  getConfiguredCredentialValue?(config?: HostConfig): unknown
  setConfiguredCredentialValue?(config: Record<string, unknown>, value: unknown): void
  createTool(context: ProviderContext): {
    readonly description: string
    readonly parameters: object
    execute(args: unknown, execution?: Execution): Promise<object>
  }
}

export interface ToolContext {
  readonly config?: HostConfig
  readonly getRuntimeConfig?: () => HostConfig | undefined
  readonly agentId?: string
  readonly sessionKey?: string
}

export interface ToolResult {
  readonly content: ReadonlyArray<{ readonly type: "text"; readonly text: string }>
  readonly details: object
}

export interface HostTool {
  readonly name: string
  readonly label: string
  readonly description: string
  readonly parameters: object
  readonly resultContentSource: "network"
  execute(callId: string, args: unknown, signal?: AbortSignal): Promise<ToolResult>
}

/** Commander's `Command`. */
export interface HostCommand {
  command(name: string): HostCommand
  description(text: string): HostCommand
  option(flags: string, help: string): HostCommand
  action(run: (flags: Readonly<Record<string, string | boolean>>) => Promise<void>): HostCommand
}

export interface HostApi {
  readonly logger: { warn(message: string): void }
  /** It throws while the host only collects commands' names, so `register` never touches it. */
  readonly runtime: {
    readonly config: { current(): HostConfig }
    readonly state: { resolveStateDir(): string }
    readonly webSearch: { listProviders(input: { readonly config: HostConfig }): ReadonlyArray<SearchProvider> }
  }
  readonly lifecycle?: { onDispose(dispose: () => Promise<void>): void }
  readonly session: { readonly controls: { registerControlUiDescriptor(tab: object): void } }
  registerWebSearchProvider(provider: SearchProvider): void
  registerTool(factory: (context: ToolContext) => HostTool | null, options: { readonly name: string }): void
  registerCli(
    register: (context: { readonly program: HostCommand; readonly config: HostConfig }) => void,
    options: { readonly descriptors: ReadonlyArray<object> },
  ): void
  registerHttpRoute(route: {
    readonly path: string
    readonly match: "exact"
    readonly auth: "gateway"
    handler(request: IncomingMessage, response: ServerResponse): Promise<boolean>
  }): void
}
