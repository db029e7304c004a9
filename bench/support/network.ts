// Bad networks, made on loopback with no privileges.
import { once } from "node:events"
import { connect, createServer, type AddressInfo, type Socket } from "node:net"
import { setTimeout as sleep } from "node:timers/promises"

const LOOPBACK = "127.0.0.1"

export interface Relay {
  readonly url: string
  /** Closes every connection in good order, as a server does. */
  hangUp(): void
  /** Forgets every connection in silence, as a NAT does: its next use is answered with a reset. */
  forget(): void
  stop(): void
}

/** Delays bytes by half the round trip each way. The kernel accepts at once, so the first bytes also wait for one whole trip. */
export async function startRelay(target: string, roundTripMs: number): Promise<Relay> {
  const { protocol, port } = new URL(target)
  const clients = new Set<Socket>()

  function forward(from: Socket, to: Socket, notBefore: number): void {
    let queue: Promise<unknown> = Promise.resolve()
    const later = (action: () => void): void => {
      const arrival = sleep(Math.max(0, notBefore - performance.now()) + roundTripMs / 2)
      queue = Promise.all([queue, arrival]).then(action)
    }
    from.setNoDelay().on("error", () => {})
    from.on("data", (chunk) => later(() => to.write(chunk))).on("close", () => later(() => to.destroy()))
  }

  const server = createServer((client) => {
    const upstream = connect(Number(port), LOOPBACK)
    clients.add(client.on("close", () => clients.delete(client)))
    forward(client, upstream, performance.now() + roundTripMs)
    forward(upstream, client, 0)
  })
  await once(server.listen(0, LOOPBACK), "listening")

  return {
    url: `${protocol}//${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    hangUp: () => clients.forEach((client) => client.end()),
    forget: () =>
      clients.forEach((client) =>
        client.removeAllListeners("data").once("data", () => setTimeout(() => client.resetAndDestroy(), roundTripMs)),
      ),
    stop() {
      server.close()
      for (const client of clients) client.destroy()
    },
  }
}
