import { version } from "../../domain/version.ts"
import { processTerminal as terminal } from "../../ui/terminal/terminal.ts"
import { type Invocation, readCommandLine } from "../../ui/terminal/command-line.ts"

const INTERRUPTED = 130

/** The MCP server, which is an entry of its own. */
export type ServeMcp = (options: { config: string | undefined; tavily: boolean }, signal: AbortSignal) => Promise<void>

const run = async (invocation: Invocation, serveMcp: ServeMcp, signal: AbortSignal): Promise<number> => {
  const { config, tavily, json } = invocation.flags
  const file = typeof config === "string" ? config : undefined
  if (invocation.name === "init") return (await import("./init.ts")).init(file, json === true, terminal)
  if (invocation.name !== "mcp")
    return (await import("./standalone.ts")).runStandalone(invocation, file, terminal, signal)
  await serveMcp({ config: file, tavily: tavily === true }, signal)
  return 0
}

const statusOf = async (argv: ReadonlyArray<string>, serveMcp: ServeMcp): Promise<number> => {
  const line = readCommandLine(argv)
  if ("mistake" in line) {
    if (argv.includes("--json"))
      terminal.out(
        JSON.stringify({ error: { _tag: "InvalidArguments", message: line.mistake.split("\n")[0] }, attempts: [] }),
      )
    else terminal.err(line.mistake)
    return 2
  }
  if (!("name" in line)) {
    terminal.out("help" in line ? line.help : version)
    return 0
  }
  const stop = new AbortController()
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort())
  return run(line, serveMcp, stop.signal).catch((error: unknown) =>
    stop.signal.aborted ? INTERRUPTED : Promise.reject(error),
  )
}

/** Runs the command, and ends the process. */
export const main = async (argv: ReadonlyArray<string>, serveMcp: ServeMcp): Promise<void> => {
  // `searchlayer audit | head` closes the pipe early, which is no failure.
  process.stdout.on("error", () => {})
  const status = await statusOf(argv, serveMcp)
  // A connection attempt that nobody waits for any more would keep the process for seconds.
  process.stderr.write("", () => process.stdout.write("", () => process.exit(status)))
}
