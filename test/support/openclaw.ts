// Drives the real OpenClaw. Each command takes seconds, so install once in a file and call `configure` for each case.
import { randomUUID } from "node:crypto"
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { installed } from "./installed.ts"
import { startModel, type Step, type Turn } from "./model.ts"
import { offlineNpm } from "./pack.ts"
import { answersOk, freePort, requireIsolation, start, succeeded, tempDir } from "./process.ts"
import type { Finished, Running, RunOptions } from "./process.ts"
import type { JsonObject } from "./upstream/types.ts"
import { isObject } from "./upstream/wire.ts"

export interface Invoked {
  readonly status: number
  /** What a model would be shown. */
  readonly text: string
  /** For web_search, the output after the host has normalised it. */
  readonly details: unknown
  readonly error: unknown
}

export interface Gateway extends Running {
  readonly url: string
  readonly token: string
  /** An address in the Control UI that logs in by itself. */
  pageUrl(path: string): string
  invoke(tool: string, args: object, signal?: AbortSignal): Promise<Invoked>
  /** As `configure`, then waits until the gateway has taken up the change. There must be one. */
  reconfigure(patch: JsonObject): Promise<void>
  /** A turn in the gateway, which takes a fraction of the time of a local one. */
  turn(steps: readonly Step[]): Promise<Turn>
}

export interface OpenClaw {
  /** HOME and the working directory of every command. */
  readonly home: string
  readonly stateDir: string
  cli(args: readonly string[], options?: RunOptions): Promise<Finished>
  /** Takes a tarball, a folder, or `git:` followed by a file URL. */
  install(spec: string): Promise<Finished>
  config(): JsonObject
  /** Merges into the config file, unvalidated, as an editor would. Null removes a key; arrays are replaced. */
  patchConfig(patch: JsonObject): void
  /** Returns the config to what it was after the last install, then patches it. */
  configure(patch: JsonObject): void
  turn(steps: readonly Step[], options?: RunOptions): Promise<Turn>
  startGateway(options?: RunOptions): Promise<Gateway>
  /** Stops whatever still runs and removes the home. */
  close(): Promise<void>
}

interface InvokeReply {
  readonly result?: { readonly content?: readonly { readonly text?: string }[]; readonly details?: unknown }
  readonly error?: unknown
}

const token = "gateway-token-for-tests"

const turnArgs = (): string[] => [
  "agent",
  "--agent",
  "main",
  "--session-id",
  randomUUID(),
  "--message",
  "Go.",
  "--json",
]

/** The part of a config that gives our plugin these settings and pins a provider, or none. */
export const withSettings = (config: JsonObject, provider: string | null = "searchlayer", search = {}) => ({
  tools: { web: { search: { ...(provider && { provider }), ...search } } },
  plugins: { entries: { "deepseek-search": { config } } },
})

function merged(base: unknown, patch: JsonObject): JsonObject {
  const result: Record<string, unknown> = isObject(base) ? { ...base } : {}
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key]
    else result[key] = isObject(value) ? merged(result[key], value) : value
  }
  return result
}

const startingConfig = (modelUrl: string, port: number): JsonObject => ({
  // By default tools hide behind tool_call, and the model gets their results as escaped JSON.
  tools: { toolSearch: false },
  plugins: { slots: { memory: "none" } },
  agents: { defaults: { model: { primary: "scripted/model" } } },
  models: {
    providers: {
      scripted: {
        baseUrl: `${modelUrl}/v1`,
        apiKey: "unused",
        api: "openai-completions",
        models: [{ id: "model", name: "model" }],
      },
    },
  },
  gateway: { mode: "local", bind: "loopback", port, auth: { mode: "token", token } },
})

async function invoke(url: string, tool: string, args: object, signal?: AbortSignal): Promise<Invoked> {
  const response = await fetch(`${url}/tools/invoke`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ tool, args }),
    signal: signal ?? null,
  })
  const { result, error } = (await response.json()) as InvokeReply
  const text = (result?.content ?? []).map((part) => part.text).join("")
  return { status: response.status, text, details: result?.details, error }
}

export async function createOpenClaw(): Promise<OpenClaw> {
  requireIsolation()
  const program = installed("openclaw")
  const home = tempDir("openclaw")
  const stateDir = join(home, "state")
  const configFile = join(stateDir, "openclaw.json")
  const model = await startModel()
  const port = await freePort()
  const started: Running[] = []

  const config = (): JsonObject => JSON.parse(readFileSync(configFile, "utf8")) as JsonObject
  const writeConfig = (value: JsonObject): void =>
    writeFileSync(configFile, JSON.stringify(value, null, 2), { mode: 0o600 })

  function launch(args: readonly string[], options: RunOptions = {}): Running {
    const env = { ...offlineNpm, HOME: home, OPENCLAW_STATE_DIR: stateDir, NO_COLOR: "1", ...options.env }
    const running = start(process.execPath, [program, ...args], { ...options, env })
    started.push(running)
    return running
  }

  const cli: OpenClaw["cli"] = (args, options) => launch(args, options).finished

  let baseline = startingConfig(model.url, port)
  mkdirSync(stateDir, { mode: 0o700 })
  writeConfig(baseline)

  return {
    home,
    stateDir,
    cli,
    config,
    patchConfig: (patch) => writeConfig(merged(config(), patch)),
    configure: (patch) => writeConfig(merged(baseline, patch)),
    async install(spec) {
      const result = await succeeded(cli(["plugins", "install", spec, "--force", "--accept-capabilities"]))
      baseline = config()
      return result
    },
    turn: (steps, options) => model.turn(steps, () => cli([...turnArgs(), "--local"], options)),
    async startGateway(options) {
      const url = `http://127.0.0.1:${port}`
      const gateway = launch(["gateway", "run"], options)
      await gateway.until(() => answersOk(`${url}/readyz`))
      return {
        ...gateway,
        url,
        token,
        pageUrl: (path) => `${url}${path}#token=${token}`,
        invoke: (tool, args, signal) => invoke(url, tool, args, signal),
        async reconfigure(patch) {
          const reloads = () => gateway.output().match(/config (?:hot reload|change) applied/g)?.length ?? 0
          const before = reloads()
          writeConfig(merged(baseline, patch))
          await gateway.until(() => reloads() > before, 60_000)
        },
        turn: (steps) => model.turn(steps, () => cli(turnArgs())),
      }
    },
    async close() {
      await Promise.all(started.map((running) => running.stop()))
      await model.close()
      rmSync(home, { recursive: true, force: true })
    },
  }
}
