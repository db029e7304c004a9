import { existsSync } from "node:fs"
import { describeProxy, proxiesOf } from "../../layers/http/proxy.ts"
import { makeBridge } from "../shared/bridge.ts"
import { configPath, layerStandalone } from "../shared/standalone.ts"
import { runCommand } from "./run.ts"
import type { Terminal } from "./terminal.ts"
import type { Invocation } from "./command-line.ts"

/** Runs a command on the settings file and the state in the user's home. */
export const runStandalone = async (
  invocation: Invocation,
  config: string | undefined,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<number> => {
  const bridge = makeBridge(layerStandalone(config))
  const path = configPath(config)
  const surroundings = {
    terminal,
    settingsSource: existsSync(path) ? path : `defaults (no ${path})`,
    proxy: describeProxy(proxiesOf(process.env)),
    problems: [],
  }
  try {
    return await bridge.run(runCommand(invocation, surroundings), signal)
  } finally {
    await bridge.dispose()
  }
}
