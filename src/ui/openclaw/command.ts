import type * as Effect from "effect/Effect"
import { describeProxy, proxyProblems } from "../../layers/transport/proxy.ts"
import { runCommand } from "../terminal/run.ts"
import { processTerminal } from "../terminal/terminal.ts"
import type { Invocation } from "../terminal/command-line.ts"
import type { Program } from "../../layers/app/program.ts"
import { type HostFacts, scopeOf } from "./route.ts"

/** Runs one of the command's own subcommands on the host's settings and state. */
export const runInHost = (
  invocation: Invocation,
  settingsPath: string,
  host: HostFacts,
): Effect.Effect<number, never, Program> =>
  runCommand(invocation, {
    terminal: processTerminal,
    settingsSource: `OpenClaw's ${settingsPath}${host.provider === "deepseek-search" ? ", for the provider deepseek-search" : ""}`,
    proxy: describeProxy(process.env),
    problems: [...host.problems, ...proxyProblems(process.env)],
    scope: scopeOf(host),
    keySetting: "<id>ApiKey",
  })
