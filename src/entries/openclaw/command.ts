import type * as Effect from "effect/Effect"
import { describeProxy, proxiesOf } from "../../layers/http/proxy.ts"
import { runCommand } from "../cli/run.ts"
import { processTerminal } from "../cli/terminal.ts"
import type { Invocation } from "../cli/command-line.ts"
import type { Program } from "../shared/program.ts"
import { type HostConfig, pinnedProvider, SETTINGS_PATH } from "./host.ts"
import { pinProblems } from "./pin.ts"

/** Runs one of the command's own subcommands on the host's settings and state. */
export const runInHost = (invocation: Invocation, config: HostConfig): Effect.Effect<number, never, Program> =>
  runCommand(invocation, {
    terminal: processTerminal,
    settingsSource: `OpenClaw's ${SETTINGS_PATH}${pinnedProvider(config) === "deepseek-search" ? ", for the provider deepseek-search" : ""}`,
    proxy: describeProxy(proxiesOf(process.env)),
    problems: pinProblems(config),
  })
