// The part of DSH that we use, typed by its shape: importing the host's packages would tie us to one of its versions.
import type { Source } from "../../ui/dsh/server/answers.ts"
import type { Credentials } from "../../ui/dsh/server/context.ts"

export type ProviderId = "searchlayer" | "tavily"

export interface SearchRequest {
  readonly query: string
  readonly maxResults?: number | undefined
}

export interface SearchProvider {
  readonly id: string
  /** Shown in the provider picker of DSH 0.2. */
  readonly description: { readonly en: string; readonly zh: string }
  available(): boolean
  search(
    request: SearchRequest,
    signal?: AbortSignal,
  ): Promise<{ readonly content?: string; readonly sources: ReadonlyArray<Source>; readonly truncated: boolean }>
}

export interface HostTool {
  readonly name: string
  readonly description: string
  readonly parameters: object
  isConcurrencySafe(): boolean
  execute(
    args: unknown,
    call: { readonly signal?: AbortSignal; readonly agent?: { readonly id: string } },
  ): Promise<{ readonly text: string }>
  readonly output: {
    readonly schema: object
    render(args: unknown, value: { readonly text: string }): ReadonlyArray<{ type: "text"; text: string }>
  }
}

/** In a row's config, a value may still be an expression. */
type ModelConfig = { readonly baseURL?: unknown; readonly apiKeyEnv?: unknown }

export interface Services {
  readonly web: {
    /** The pin, before 0.2. */
    readonly searchProviderId?: string
    /** The pin, from 0.2. */
    readonly config?: { readonly searchProvider?: { get?(): string | undefined } }
    registerSearchProvider(provider: SearchProvider): unknown
  }
  readonly tools: { register(tool: HostTool): unknown }
  readonly credentials: Credentials
  readonly agents: { currentInitiator(): { readonly id: string } | undefined }
  readonly loader: {
    await(): Promise<void>
    entries?(): Iterable<{ readonly options: { readonly id: string; readonly config?: ModelConfig } }>
  }
  /** `get` is gone from 0.1.7, which keeps a row's settings in its config. */
  readonly settings: { get?(row: string): ModelConfig | undefined }
  readonly dshHomePath: (folder: string) => string
  readonly webServer: { register(route: object): () => void }
  /** It has `fetch` from 0.1.5. */
  readonly connection: { readonly fetch?: { register(route: object): unknown } }
}

export interface Host {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Runs `use` once the services exist, and undoes what it registered when they or the plugin go. */
  inject<Name extends keyof Services>(names: Array<Name>, use: (host: Host & Pick<Services, Name>) => unknown): unknown
  effect(start: () => () => unknown): unknown
  on(event: string, listener: () => void): unknown
}

/** One mounting of our row. DSH mounts it anew whenever the row's config changes. */
export interface Mounting {
  readonly host: Host
  readonly config: unknown
  /** It appears after we are mounted, and from 0.2 never in the headless profile. */
  credentials: Credentials | undefined
  /** Names that another plugin had registered before us. */
  readonly taken: Set<string>
  /** The host asks for this synchronously while keys are read asynchronously, so it is the last answer known. */
  tavilyIsAvailable: boolean
}
