// An HTTP proxy on loopback. It tunnels each name that it knows to a port of a test's own, and connects nowhere else.
import { once } from "node:events"
import { createServer, type Server } from "node:http"
import { type AddressInfo, connect, type Server as NetServer, type Socket } from "node:net"

export async function listen(server: NetServer): Promise<{ port: number; close(): void }> {
  const sockets = new Set<Socket>()
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})))
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}

/** `ports` maps `host:port` to a loopback port. */
export async function startProxy(
  ports: Readonly<Record<string, number>>,
  { login, server = createServer() }: { login?: string; server?: Server } = {},
) {
  const asked: string[] = []
  server.on("connect", ({ url = "", headers }, socket) => {
    asked.push(url)
    if (login && headers["proxy-authorization"] !== `Basic ${btoa(login)}`)
      return void socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
    const port = ports[url]
    if (port === undefined) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n")
    const onward = connect(port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"))
    for (const end of [socket, onward]) end.on("error", () => {})
    socket.pipe(onward).pipe(socket)
  })
  const { port, close } = await listen(server)
  return { url: `http://127.0.0.1:${port}`, port, asked, close }
}
