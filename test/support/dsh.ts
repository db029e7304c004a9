// Drives the real DeepSeek Harness. JSON is YAML, so its files are written as JSON.
import { randomUUID } from "node:crypto"
import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import type { Browser, BrowserContextOptions } from "playwright-core"
import { openPage, type OpenPage } from "./browser.ts"
import { installed } from "./installed.ts"
import { startModel, type Model, type Step, type Transcript, type Turn } from "./model.ts"
import { freePort, requireIsolation, start, succeeded, tempDir } from "./process.ts"
import type { Env, Finished, Running, RunOptions } from "./process.ts"

export type Profile = "headless" | "web"

export interface DshWeb extends Running {
  readonly url: string
  /** Calls one of the host's own API methods, such as "session.create". */
  call(method: string, payload: object): Promise<unknown>
  turn(steps: readonly Step[]): Promise<Transcript>
}

export interface Dsh {
  /** DSH_HOME. */
  readonly home: string
  /** The working directory of every command. */
  readonly workspace: string
  cli(args: readonly string[], options?: RunOptions): Promise<Finished>
  /** Takes a tarball or a `git+file://` URL. */
  add(profile: Profile, spec: string): Promise<Finished>
  /** Replaces the user's patch for all profiles: each named row's whole config, then any raw patch entries. */
  configure(rows: Readonly<Record<string, object>>, entries?: readonly object[]): void
  /** Replaces what the credential service has stored. */
  setCredentials(credentials: Env): void
  /** One turn in the headless profile. */
  turn(steps: readonly Step[], options?: RunOptions): Promise<Turn>
  startWeb(options?: RunOptions): Promise<DshWeb>
  /** Stops whatever still runs and removes the home. */
  close(): Promise<void>
}

const modelKeyName = "SCRIPTED_MODEL_KEY"

async function call(url: string, method: string, payload: object): Promise<unknown> {
  const response = await fetch(new URL(`/api/${method}`, url), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ type: "client-request", rpcId: randomUUID(), method, payload }),
  })
  const body = await response.text()
  const reply = response.ok ? (JSON.parse(body) as { result?: { ok: boolean; value?: unknown } }) : {}
  if (!reply.result?.ok) throw new Error(`${method} failed with status ${response.status}: ${body}`)
  return reply.result.value
}

async function connect(server: Running, model: Model, cwd: string): Promise<DshWeb> {
  const url = await server.until(() => /dsh web: (\S+)\s/.exec(server.output())?.[1])
  return {
    ...server,
    url,
    call: (method, payload) => call(url, method, payload),
    async turn(steps) {
      const played = model.play(steps)
      const { sessionId } = (await call(url, "session.create", { cwd })) as { sessionId: string }
      await call(url, "session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text: "Go." }] })
      return server.until(played)
    },
  }
}

export async function createDsh(): Promise<Dsh> {
  requireIsolation()
  const program = installed("dsh")
  const root = tempDir("dsh")
  const home = join(root, "dsh")
  const workspace = join(root, "workspace")
  const model = await startModel()
  const started: Running[] = []
  const hostEnv = {
    HOME: root,
    PATH: dirname(installed("pnpm")),
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: "1",
    [modelKeyName]: "unused",
  }

  const write = (file: string, value: unknown): void =>
    writeFileSync(join(home, file), JSON.stringify(value, null, 2), { mode: 0o600 })

  function launch(args: readonly string[], options: RunOptions = {}): Running {
    const running = start(program, args, { cwd: workspace, ...options, env: { ...hostEnv, ...options.env } })
    started.push(running)
    return running
  }

  const cli: Dsh["cli"] = (args, options) => launch(args, options).finished

  // The model is set by its row, which leaves DEEPSEEK_API_KEY and DEEPSEEK_BASE_URL free for the tests.
  const configure: Dsh["configure"] = (rows, entries = []) => {
    const all = { "llm-deepseek": { baseURL: model.url, apiKeyEnv: modelKeyName }, ...rows }
    write("cordis.patch.yml", [...Object.entries(all).map(([id, config]) => ({ id, config })), ...entries])
  }

  mkdirSync(home)
  mkdirSync(workspace)
  configure({})
  // Skips the page's first-run notice.
  write("settings.yaml", { "ui-onboarding": { welcomeNoticeVersion: "2026-08-13.1" } })

  return {
    home,
    workspace,
    cli,
    configure,
    add: (profile, spec) => succeeded(cli(["plugin", "--profile", profile, "add", "--offline", spec])),
    setCredentials: (credentials) => write(".credentials.yaml", credentials),
    turn: (steps, options) => model.turn(steps, () => cli(["--profile", "headless", "Go."], options)),
    startWeb: async (options) =>
      connect(launch(["web", "--no-open", "--port", String(await freePort())], options), model, workspace),
    async close() {
      await Promise.all(started.map((running) => running.stop()))
      await model.close()
      rmSync(root, { recursive: true, force: true })
    },
  }
}

/** Opens our section of the host's settings. */
export async function openSettings(browser: Browser, web: DshWeb, options?: BrowserContextOptions): Promise<OpenPage> {
  const opened = await openPage(browser, web.url, options)
  await opened.page.getByRole("button", { name: /^(Settings|设置)$/ }).click()
  await opened.page.getByRole("button", { name: /^(Web search|网络搜索)$/ }).click()
  return opened
}
