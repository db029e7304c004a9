// A real redis-server on a free port. It saves nothing, so a restart loses every key.
import { once } from "node:events"
import { type AddressInfo, connect, createServer } from "node:net"
import { freePort, run, start, type Running, tempDir } from "./process.ts"

export interface Redis {
  /** With the password, if there is one. */
  readonly url: string
  readonly port: number
  /** Runs `redis-cli` on it, and gives the output. */
  cli(...args: string[]): Promise<string>
  stop(): Promise<void>
  /** Starts it again on the same port, stopping it first if it runs. */
  restart(): Promise<void>
  /** Freezes it: connections stay open, and nothing is answered until `resume`. */
  stall(): void
  resume(): void
}

export async function startRedis(
  options: { readonly password?: string; readonly port?: number; readonly args?: readonly string[] } = {},
): Promise<Redis> {
  const { password, port = await freePort() } = options
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--requirepass", password ?? ""]

  async function launch(): Promise<Running> {
    const running = start("redis-server", [...args, ...(options.args ?? [])])
    await running.until(() => running.output().includes("Ready to accept connections"))
    return running
  }

  let server = await launch()
  const resume = (): void => void server.child.kill("SIGCONT")

  async function stop(): Promise<void> {
    resume()
    await server.stop()
  }

  return {
    url: `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    port,
    cli: async (...words) =>
      (
        await run("redis-cli", ["-p", String(port), ...words], { env: password ? { REDISCLI_AUTH: password } : {} })
      ).stdout.trim(),
    stop,
    async restart() {
      await stop()
      server = await launch()
    },
    stall: () => void server.child.kill("SIGSTOP"),
    resume,
  }
}

/** Servers in cluster mode, with the slots shared out among them. */
export async function startCluster(size: number, password: string): Promise<Array<Redis>> {
  const [nodes, busPorts]: [Array<Redis>, Array<string>] = [[], []]
  const slotAt = (index: number): number => Math.floor((16384 * index) / size)
  for (let index = 0; index < size; index++) {
    busPorts.push(String(await freePort()))
    const args = ["--cluster-enabled", "yes", "--cluster-port", busPorts[index]!, "--dir", tempDir("cluster")]
    const node = await startRedis({ password, args })
    await node.cli("cluster", "addslotsrange", String(slotAt(index)), String(slotAt(index + 1) - 1))
    if (nodes[0]) await node.cli("cluster", "meet", "127.0.0.1", String(nodes[0].port), busPorts[0]!)
    nodes.push(node)
  }
  for (const node of nodes) while (!(await node.cli("cluster", "info")).includes("cluster_state:ok"));
  return nodes
}

/** A relay that delays each direction, as distance would. */
export async function startRelay(to: Redis, oneWayMs: number): Promise<{ url: string; close(): void }> {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: to.port, host: "127.0.0.1", noDelay: true })
    for (const [from, onward] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      from.on("data", (chunk) => setTimeout(() => onward.write(chunk), oneWayMs))
      from.on("close", () => onward.destroy()).on("error", () => {})
    }
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  const url = Object.assign(new URL(to.url), { port: (server.address() as AddressInfo).port }).href
  return { url, close: () => void server.close() }
}
