import type * as Effect from "effect/Effect"
import { describeProxy, proxyProblems } from "../../layers/transport/proxy.ts"
import { runCommand } from "../../ui/terminal/run.ts"
import { processTerminal } from "../../ui/terminal/terminal.ts"
import type { Invocation } from "../../ui/terminal/command-line.ts"
import type { Program } from "../../layers/app/program.ts"
import { type HostConfig, pinnedProvider, SETTINGS_PATH } from "./host.ts"
import { pinProblems } from "./pin.ts"

/** Runs one of the command's own subcommands on the host's settings and state. */
export const runInHost = (invocation: Invocation, config: HostConfig): Effect.Effect<number, never, Program> =>
  runCommand(invocation, {
    terminal: processTerminal,
    settingsSource: `OpenClaw's ${SETTINGS_PATH}${pinnedProvider(config) === "deepseek-search" ? ", for the provider deepseek-search" : ""}`,
    proxy: describeProxy(process.env),
    problems: [...pinProblems(config), ...proxyProblems(process.env)],
  })
