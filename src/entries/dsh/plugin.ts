import type { Host, Mounting } from "./host.ts"
import type { DshProgram } from "./program.ts"

export interface Plugin extends Mounting {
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
  host.inject(["credentials"], ({ credentials }) => void (plugin.credentials = credentials))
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
