import type { Credentials, Host } from "./host.ts"
import type { DshProgram } from "./program.ts"

/** One mounting of our row. DSH mounts it anew whenever the row's config changes. */
export interface Plugin {
  readonly host: Host
  readonly config: unknown
  credentials: Credentials | undefined
  /** Names that another plugin had registered before us. */
  readonly taken: Set<string>
  /** The host asks for this synchronously while keys are read asynchronously, so it is the last answer known. */
  tavilyIsAvailable: boolean
  /** It is loaded by the first call, so that the host starts without it. */
  readonly program: () => Promise<DshProgram>
}

export const makePlugin = (host: Host, config: unknown): Plugin => {
  let loading: Promise<DshProgram> | undefined
  const plugin: Plugin = {
    host,
    config,
    credentials: undefined,
    taken: new Set(),
    tavilyIsAvailable: true,
    program: () => (loading ??= import("./program.ts").then(({ makeProgram }) => makeProgram(plugin))),
  }
  host.effect(() => () => loading?.then((program) => program.dispose()))
  return plugin
}

/**
 * Registers names that @zx06/tavily also has. Whoever comes second throws, and its throw would stop the host,
 * so we wait until every other row has loaded, and skip what is taken.
 */
export const registerLast = ({ host, taken }: Plugin, name: string, register: () => unknown): void => {
  const attempt = (): void => {
    try {
      register()
    } catch {
      taken.add(name)
    }
  }
  const loaded = host.get("loader")?.await()
  if (loaded === undefined) attempt()
  else void loaded.then(attempt, attempt)
}
