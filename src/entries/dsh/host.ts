// The part of DSH that we use, typed by its shape: importing the host's packages would tie us to one of its versions.
import type { IncomingMessage, ServerResponse } from "node:http"

export interface Source {
  readonly url: string
  readonly title?: string
  readonly snippet?: string
  readonly publishedAt?: string
}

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

export interface Credentials {
  /** `source` is `env` for the launch environment, `file` for what `set` stored, or `project-env` or `user-env`. */
  resolve(name: string): Promise<{ readonly value: string; readonly source: string } | undefined>
  describe(
    name: string,
  ): Promise<{ readonly configured: boolean; readonly source?: string; readonly writable: boolean }>
  set(name: string, value: string): Promise<void>
  unset(name: string): Promise<void>
}

export interface Services {
  readonly web: { readonly searchProviderId?: string; registerSearchProvider(provider: SearchProvider): unknown }
  readonly tools: { register(tool: HostTool): unknown }
  readonly credentials: Credentials
  readonly agents: { currentInitiator(): { readonly id: string } | undefined }
  readonly loader: { await(): Promise<void> }
  /** `get` is gone from 0.1.7. */
  readonly settings: { get?(namespace: string): { readonly baseURL?: string; readonly apiKeyEnv?: string } | undefined }
  readonly dshHomePath: (folder: string) => string
  readonly webServer: {
    register(route: {
      readonly kind: "exact"
      readonly path: string
      handler(request: IncomingMessage, response: ServerResponse): Promise<void>
    }): () => void
  }
  readonly connection: {
    /** From 0.1.5. The host checks each request's Host, Origin and login. */
    readonly fetch?: {
      register(route: {
        readonly path: string
        readonly methods: ReadonlyArray<string>
        readonly requestBody: "buffered"
        fetch(request: Request): Promise<Response>
      }): unknown
    }
  }
}

export interface Host {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Runs `use` once the services exist, and undoes what it registered when they or the plugin go. */
  inject<Name extends keyof Services>(names: Array<Name>, use: (host: Host & Pick<Services, Name>) => unknown): unknown
  effect(start: () => () => unknown): unknown
  on(event: string, listener: () => void): unknown
}
