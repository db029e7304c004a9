// The command as a user runs it: a process of its own, with a home folder and a settings file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { checkout } from "./installed.ts"
import { type Env, run, start, tempDir } from "./process.ts"

export const sourceCommand = join(checkout, "src/entries/bin.ts")
export const builtCommand = join(checkout, "dist/cli.js")

export function homeFor(program: string, settings?: object) {
  const folder = tempDir("state")
  const configure = (content: object | string) =>
    writeFileSync(join(folder, "config.json"), typeof content === "string" ? content : JSON.stringify(content))
  if (settings) configure(settings)
  const options = (env: Env = {}) => ({ env: { SEARCHLAYER_HOME: folder, ...env } })
  const cli = (args: readonly string[], env?: Env) => run("node", [program, ...args], options(env))
  return {
    folder,
    configure,
    cli,
    start: (args: readonly string[], env?: Env) => start("node", [program, ...args], options(env)),
    async json(args: readonly string[], env?: Env) {
      const { status, stdout, stderr } = await cli([...args, "--json"], env)
      if (stdout === "") throw new Error(`No JSON, status ${status}: ${stderr}`)
      return { ...JSON.parse(stdout), exit: status }
    },
    audit: () =>
      readdirSync(folder)
        .filter((name) => name.startsWith("audit-"))
        .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"))
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    /** Every byte that the program wrote there. */
    written: () =>
      readdirSync(folder)
        .filter((name) => name !== "config.json")
        .map((name) => readFileSync(join(folder, name), "latin1"))
        .join("\n"),
  }
}
