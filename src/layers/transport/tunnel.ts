// Connections through a proxy. This file loads only when one is used.
import { once } from "node:events"
import { Agent, type AgentOptions, type ClientRequestArgs, type IncomingMessage, request } from "node:http"
import { connect, isIP, type Socket } from "node:net"
import { unescape } from "node:querystring"
import type { Duplex } from "node:stream"
import { connect as connectTls } from "node:tls"
import { bareHost } from "../../domain/text/url.ts"
import { proxyRefusal } from "./faults.ts"
import { portOf } from "./proxy.ts"

export interface TunnelOptions extends ClientRequestArgs {
  /** Is handed the socket to the proxy at once, so that a cancel can close it while the proxy is silent. */
  readonly onDial?: (socket: Socket) => void
}

const proxyError = (answer: string, isLogin: boolean): Error =>
  new Error("The proxy refused.", { cause: proxyRefusal(answer, isLogin) })

const secure = (socket: Socket, host: string): Socket =>
  connectTls({ socket, host, ...(isIP(host) === 0 && { servername: host }) })

const throughHttp = async (socket: Socket, proxy: URL, host: string, port: number): Promise<Socket> => {
  const path = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`
  const login = Buffer.from(`${unescape(proxy.username)}:${unescape(proxy.password)}`).toString("base64")
  const headers = { host: path, ...((proxy.username || proxy.password) && { "proxy-authorization": `Basic ${login}` }) }
  const createConnection = (): Socket => (proxy.protocol === "https:" ? secure(socket, bareHost(proxy)) : socket)
  const asked = request({ method: "CONNECT", path, headers, createConnection })
  // Node would ask the proxy to close the connection.
  asked.removeHeader("connection")
  const [{ statusCode = 0 }, tunnel] = (await once(asked.end(), "connect")) as [IncomingMessage, Socket]
  if (statusCode < 200 || statusCode >= 300) throw proxyError(`HTTP ${statusCode}`, statusCode === 407)
  return tunnel
}

/** The proxy looks the name up, as with `socks5h`: where people need a proxy, local DNS often lies. */
const throughSocks = async (socket: Socket, proxy: URL, host: string, port: number): Promise<Socket> => {
  const [{ default: socks }] = await Promise.all([import("socks"), once(socket, "connect")])
  const type = proxy.protocol.startsWith("socks4") ? 4 : 5
  const login = { userId: unescape(proxy.username), password: unescape(proxy.password) }
  const tunnel = await socks.SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: { type, host: bareHost(proxy), port: portOf(proxy), ...login },
    destination: { host, port },
    // The library's errors have no codes.
  }).catch(({ message }: Error) => Promise.reject(proxyError("SOCKS", /authenticat/i.test(message))))
  return tunnel.socket
}

/** Keeps its tunnels open as any agent keeps its sockets. */
export class TunnelAgent extends Agent {
  readonly #proxy: URL
  readonly protocol: string

  constructor(proxy: URL, protocol: string, options: AgentOptions) {
    super(options)
    this.#proxy = proxy
    this.protocol = protocol
  }

  override createConnection(
    { host, port, onDial }: TunnelOptions,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const proxy = this.#proxy
    const socket = connect({ host: bareHost(proxy), port: portOf(proxy), noDelay: true })
    // Whoever is using the socket at the time hears of its errors.
    onDial?.(socket.on("error", () => {}))
    const through = proxy.protocol.startsWith("socks") ? throughSocks : throughHttp
    through(socket, proxy, String(host), Number(port))
      .then((tunnel) => (this.protocol === "https:" ? secure(tunnel, String(host)) : tunnel))
      .then(
        (tunnel) => done(null, tunnel),
        (error: Error) => done(error, socket.destroy()),
      )
  }
}
