// How each program is started: in a new home, with dummy keys, and with the fake upstream as its only endpoint.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { checkout } from "../../test/support/installed.ts"
import { run, succeeded, type Env, type Finished } from "../../test/support/process.ts"

export const cli = join(checkout, "dist/cli.js")
export const peersFolder = join(checkout, "bench/peers")

export interface Program {
  readonly name: string
  /** Node's arguments for its MCP server. */
  readonly args: readonly string[]
  readonly env: Env & { readonly HOME: string }
  readonly searchTool: string
}

export type Backend = "deepseek" | "exa" | "parallel" | "tavily"

export const KEY = "dummy-key-for-the-benchmark"

let scratch: string | undefined
process.once("exit", () => scratch && rmSync(scratch, { recursive: true, force: true }))

export const newFolder = (): string =>
  mkdtempSync(join((scratch ??= mkdtempSync(join(tmpdir(), "searchlayer-bench-"))), "home-"))

/** Node keeps a compile cache under TMPDIR, so a new home starts cold. */
function newHome(): Program["env"] {
  const HOME = newFolder()
  return { HOME, TMPDIR: HOME }
}

export const withEnv = (program: Program, env: Env): Program => ({ ...program, env: { ...program.env, ...env } })

export const keyless = (url: string, backend: Backend): object => ({
  baseUrl: `${url}/${backend}${backend === "exa" || backend === "parallel" ? "/mcp" : ""}`,
})

export const keyed = (url: string, backend: Backend): object => ({ ...keyless(url, backend), apiKey: KEY })

/** Default settings, but for these backends in this order, each with a key. */
export const settingsFor = (url: string, ...use: Backend[]): { use: Backend[]; backends: Record<string, object> } => ({
  use,
  backends: Object.fromEntries(use.map((backend) => [backend, keyed(url, backend)])),
})

export function searchlayer(settings: object, ...flags: string[]): Program {
  const home = newHome()
  writeFileSync(join(home.HOME, "config.json"), JSON.stringify(settings))
  const env = { ...home, SEARCHLAYER_HOME: home.HOME }
  return { name: "searchlayer", args: [cli, "mcp", ...flags], env, searchTool: "web_search" }
}

/** Our command, on the same settings and state as that server. */
export const command = ({ env }: Program, ...args: string[]): Promise<Finished> =>
  succeeded(run(process.execPath, [cli, ...args], { env }))

const peerFile = (path: string): string => join(peersFolder, "node_modules", path)

export function piWebAccess(url: string, ...providers: ("tavily" | "exa")[]): Program {
  const home = newHome()
  const searchRouting = { providers, fallbackOn: ["transient", "quota", "network", "invalid-response"] }
  writeFileSync(join(home.HOME, "web-search.json"), JSON.stringify({ searchRouting }))
  const env = {
    ...home,
    PI_CODING_AGENT_DIR: home.HOME,
    TAVILY_API_KEY: KEY,
    TAVILY_BASE_URL: `${url}/tavily`,
    EXA_API_KEY: KEY,
    EXA_BASE_URL: `${url}/exa-rest`,
  }
  return { name: "pi-web-access", args: [peerFile("pi-web-access/dist/mcp-cli.js")], env, searchTool: "web_search" }
}

const withFixedHost =
  (name: string, file: string, keyVariable: string, searchTool: string) =>
  (url: string): Program => ({
    name,
    args: ["--import", new URL("redirect.mjs", import.meta.url).href, peerFile(`${name}/${file}`)],
    env: { ...newHome(), [keyVariable]: KEY, FAKE_UPSTREAM: url },
    searchTool,
  })

export const tavilyMcp = withFixedHost("tavily-mcp", "build/index.js", "TAVILY_API_KEY", "tavily_search")
export const exaMcp = withFixedHost("exa-mcp-server", "dist/stdio.cjs", "EXA_API_KEY", "web_search_exa")

/** All four, ours first and pi-web-access second. Those two ask Tavily, with Exa to fall back on. */
export const everyProgram = (url: string): Program[] => [
  searchlayer(settingsFor(url, "tavily", "exa")),
  piWebAccess(url, "tavily", "exa"),
  tavilyMcp(url),
  exaMcp(url),
]
