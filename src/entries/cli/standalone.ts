import { existsSync } from "node:fs"
import { describeProxy, proxyProblems } from "../../layers/transport/proxy.ts"
import { makeBridge } from "../bridge.ts"
import { configPath, layerStandalone } from "../../layers/app/standalone.ts"
import { runCommand } from "../../ui/terminal/run.ts"
import type { Terminal } from "../../ui/terminal/terminal.ts"
import type { Invocation } from "../../ui/terminal/command-line.ts"

/** Runs a command on the settings file and the state in the user's home. */
export const runStandalone = async (
  invocation: Invocation,
  config: string | undefined,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<number> => {
  const bridge = makeBridge(layerStandalone("cli", config))
  const path = configPath(config)
  const surroundings = {
    terminal,
    settingsSource: existsSync(path) ? path : `defaults (no ${path})`,
    proxy: describeProxy(process.env),
    problems: proxyProblems(process.env),
  }
  try {
    return await bridge.run(runCommand(invocation, surroundings), signal)
  } finally {
    await bridge.dispose()
  }
}
