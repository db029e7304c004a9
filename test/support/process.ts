import { spawn, type ChildProcess } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdtempSync } from "node:fs"
import { createServer, type AddressInfo } from "node:net"
import { networkInterfaces, tmpdir } from "node:os"
import { delimiter, dirname, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"

export type Env = Readonly<Record<string, string>>

export interface RunOptions {
  /** Added to a clean environment; nothing else is inherited, so no vendor key or proxy leaks in. */
  readonly env?: Env
  readonly cwd?: string
  readonly input?: string
  /** The Node binary that "node" means on the child's PATH. Defaults to the one running the tests. */
  readonly node?: string
}

export interface Finished {
  /** Null when a signal ended it. */
  readonly status: number | null
  readonly stdout: string
  readonly stderr: string
}

export interface Running {
  readonly child: ChildProcess
  readonly finished: Promise<Finished>
  /** Stdout, then stderr, so far. */
  output(): string
  /** Polls until `check` gives a truthy value. If the program ends or time runs out, stops it and shows its output. */
  until<A>(check: () => A | Promise<A>, timeoutMs?: number): Promise<NonNullable<A>>
  /** SIGTERM, then SIGKILL after ten seconds. */
  stop(): Promise<Finished>
}

const searchPath = [process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter)

export const findOnPath = (program: string): string | undefined =>
  searchPath
    .split(delimiter)
    .map((dir) => join(dir, program))
    .find((file) => existsSync(file))

export const tempDir = (name: string): string => mkdtempSync(join(tmpdir(), `searchlayer-${name}-`))

const isIsolated = (): boolean =>
  Object.values(networkInterfaces())
    .flat()
    .every((address) => address?.internal)

/** Hosts call home at start, and a wrong setting would send a test's query to a real vendor. */
export function requireIsolation(): void {
  if (isIsolated()) return
  throw new Error("This needs a network with only loopback. Run it through scripts/isolated.sh.")
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1")
  await once(server, "listening")
  const { port } = server.address() as AddressInfo
  await once(server.close(), "close")
  return port
}

export const answersOk = (url: string): Promise<boolean> =>
  fetch(url, { signal: AbortSignal.timeout(5000) }).then(
    (response) => response.arrayBuffer().then(() => response.ok),
    () => false,
  )

const running = new Set<ChildProcess>()
process.once("exit", () => running.forEach((child) => child.kill()))

let emptyHome: string | undefined

function cleanEnv({ env = {}, node = process.execPath }: RunOptions): Env {
  const HOME = env.HOME ?? (emptyHome ??= tempDir("home"))
  const PATH = [dirname(node), env.PATH, searchPath].filter(Boolean).join(delimiter)
  const NODE_OPTIONS = `--import=${new URL("offline.mjs", import.meta.url).href} ${env.NODE_OPTIONS ?? ""}`
  return { LANG: "C.UTF-8", TMPDIR: tmpdir(), ...env, HOME, PATH, ...(!isIsolated() && { NODE_OPTIONS }) }
}

export function start(program: string, args: readonly string[], options: RunOptions = {}): Running {
  const env = cleanEnv(options)
  const child = spawn(program, args, { env, cwd: options.cwd ?? env.HOME })
  running.add(child)
  let stdout = ""
  let stderr = ""
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => (stdout += chunk))
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => (stderr += chunk))
  child.on("error", (error) => (stderr += error.message))
  // A program may end without reading its input.
  child.stdin.on("error", () => {}).end(options.input)
  const finished = new Promise<Finished>((resolve) =>
    child.once("close", (status) => {
      running.delete(child)
      resolve({ status, stdout, stderr })
    }),
  )

  function stop(): Promise<Finished> {
    child.kill()
    const force = setTimeout(() => child.kill("SIGKILL"), 10_000)
    return finished.finally(() => clearTimeout(force))
  }

  return {
    child,
    finished,
    output: () => stdout + stderr,
    stop,
    async until(check, timeoutMs = 120_000) {
      const deadline = performance.now() + timeoutMs
      while (running.has(child) && performance.now() < deadline) {
        const value = await check()
        if (value) return value
        await sleep(50)
      }
      const reason = running.has(child) ? `was not ready in ${timeoutMs} ms` : "ended early"
      await stop()
      throw new Error(`${program} ${args.join(" ")} ${reason}:\n${stdout}${stderr}`)
    },
  }
}

/** Runs to the end, whatever the exit status. */
export const run = (program: string, args: readonly string[], options?: RunOptions): Promise<Finished> =>
  start(program, args, options).finished

/** For set-up steps: throws the program's output unless it exited with 0. */
export async function succeeded(pending: Promise<Finished>): Promise<Finished> {
  const result = await pending
  if (result.status === 0) return result
  throw new Error(`A program ended with status ${result.status}:\n${result.stdout}${result.stderr}`)
}
