// The one MCP client. It validates nothing, so that what is timed is the server.
import { execFileSync, spawn } from "node:child_process"
import { createInterface } from "node:readline"
import type { Program } from "./programs.ts"

const PATIENCE_MS = 150_000
const EXIT_MS = 3000

interface Reply {
  readonly id?: number
  readonly result?: {
    readonly tools?: readonly object[]
    readonly content?: readonly { readonly text?: string }[]
    readonly isError?: boolean
  }
  readonly error?: { readonly message: string }
}

export interface Outcome {
  readonly ok: boolean
  /** What a model would be shown. */
  readonly text: string
  readonly ms: number
}

export interface Client {
  readonly name: string
  /** The reply to `tools/list`. */
  readonly tools: readonly object[]
  call(tool: string, args: object): Promise<Outcome>
  search(query: string): Promise<Outcome>
  residentBytes(): number
  close(): Promise<void>
}

/** For cases in which nothing should fail: a quick error must not pass for a quick answer. */
export function answered(outcome: Outcome): Outcome {
  if (!outcome.ok) throw new Error(`A call failed: ${outcome.text.slice(0, 500)}`)
  return outcome
}

/** Spawns the server, and resolves once it has listed its tools. */
export async function connect({ name, args, env, searchTool }: Program): Promise<Client> {
  const child = spawn(process.execPath, args, { env, cwd: env.HOME })
  const waiting = new Map<number | undefined, (reply: Reply) => void>()
  let lastId = 0
  let stderr = ""
  child.stderr.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-2000)))
  child.stdin.on("error", () => {})
  const exited = new Promise<void>((resolve) => child.once("close", () => resolve()))
  void exited.then(() => waiting.forEach((settle) => settle({ error: { message: `${name} ended: ${stderr}` } })))
  createInterface({ input: child.stdout }).on("line", (line) => {
    const reply = JSON.parse(line) as Reply
    waiting.get(reply.id)?.(reply)
  })

  const send = (message: object): void => void child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
  const request = (method: string, params: object): Promise<Reply> =>
    new Promise((resolve) => {
      const id = ++lastId
      const timer = setTimeout(settle, PATIENCE_MS, { error: { message: `${name} did not answer` } })
      function settle(reply: Reply): void {
        clearTimeout(timer)
        waiting.delete(id)
        resolve(reply)
      }
      waiting.set(id, settle)
      send({ id, method, params })
    })

  async function call(tool: string, toolArgs: object): Promise<Outcome> {
    const start = performance.now()
    const { result, error } = await request("tools/call", { name: tool, arguments: toolArgs })
    const ms = performance.now() - start
    const text = error?.message ?? (result?.content ?? []).map((part) => part.text).join("\n")
    return { ok: result !== undefined && !result.isError, text, ms }
  }

  const clientInfo = { name: "bench", version: "1" }
  const greeting = await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo })
  if (greeting.error) throw new Error(greeting.error.message)
  send({ method: "notifications/initialized" })
  const { result } = await request("tools/list", {})

  return {
    name,
    tools: result?.tools ?? [],
    call,
    search: (query) => call(searchTool, { query }),
    residentBytes: () => 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", `${child.pid}`], { encoding: "utf8" })),
    async close() {
      // Node saves its compile cache only on an orderly exit.
      child.stdin.end()
      const force = setTimeout(() => child.kill("SIGKILL"), EXIT_MS)
      await exited
      clearTimeout(force)
    },
  }
}

/** Runs the servers for as long as `use` takes. */
export async function withClients<A>(programs: readonly Program[], use: (clients: Client[]) => Promise<A>): Promise<A> {
  const clients = await Promise.all(programs.map(connect))
  return use(clients).finally(() => Promise.all(clients.map((client) => client.close())))
}

export const withClient = <A>(program: Program, use: (client: Client) => Promise<A>): Promise<A> =>
  withClients([program], ([client]) => use(client!))
