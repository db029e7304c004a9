// A real redis-server on a free port. It saves nothing, so a restart loses every key.
import { freePort, start, type Running } from "./process.ts"

export interface Redis {
  /** With the password, if there is one. */
  readonly url: string
  readonly port: number
  stop(): Promise<void>
  /** Starts it again on the same port, stopping it first if it runs. */
  restart(): Promise<void>
  /** Freezes it: connections stay open, and nothing is answered until `resume`. */
  stall(): void
  resume(): void
}

export async function startRedis({ password }: { readonly password?: string } = {}): Promise<Redis> {
  const port = await freePort()
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--requirepass", password ?? ""]

  async function launch(): Promise<Running> {
    const running = start("redis-server", args)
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
    stop,
    async restart() {
      await stop()
      server = await launch()
    },
    stall: () => void server.child.kill("SIGSTOP"),
    resume,
  }
}
