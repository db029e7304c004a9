// The vendors' own names, pointed at the fake. A `baseUrl` changes the routing, so the defaults are measured without one.
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer, request } from "node:http"
import { createServer as createTlsServer } from "node:https"
import type { AddressInfo, Socket } from "node:net"
import { join } from "node:path"
import { type Env, run, succeeded } from "../../test/support/process.ts"
import { type Backend, newFolder } from "./programs.ts"

const VENDORS: Readonly<Record<string, Backend>> = {
  "api.deepseek.com": "deepseek",
  "mcp.exa.ai": "exa",
  "search.parallel.ai": "parallel",
  "api.tavily.com": "tavily",
}

export async function makeCertificate(names: string): Promise<{ file: string; tls: { key: string; cert: string } }> {
  const cwd = newFolder()
  const args = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=bench -addext subjectAltName=${names} -keyout key -out cert`
  await succeeded(run("openssl", args.split(" "), { cwd }))
  const read = (name: string): string => readFileSync(join(cwd, name), "utf8")
  return { file: join(cwd, "cert"), tls: { key: read("key"), cert: read("cert") } }
}

/** A proxy that takes each vendor's name to the fake, and never connects the `blocked` ones. `env` makes a program use it. */
export async function withVendorNames<A>(
  fakeUrl: string,
  blocked: readonly Backend[],
  use: (env: Env) => Promise<A>,
): Promise<A> {
  const { file, tls } = await makeCertificate(
    Object.keys(VENDORS)
      .map((host) => `DNS:${host}`)
      .join(),
  )
  const front = createTlsServer(tls, (asked, response) => {
    const url = `${fakeUrl}/${VENDORS[asked.headers.host ?? ""]}${asked.url}`
    const passed = request(url, { method: asked.method, headers: asked.headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    )
    asked.pipe(passed.on("error", () => response.destroy()))
    response.on("close", () => response.writableFinished || passed.destroy())
  })
  const sockets = new Set<Socket>()
  const proxy = createServer().on("connect", ({ url = "" }, socket: Socket) => {
    sockets.add(socket.on("error", () => {}))
    const vendor = VENDORS[url.replace(/:443$/, "")]
    if (vendor === undefined) socket.destroy()
    else if (!blocked.includes(vendor)) socket.write("HTTP/1.1 200 OK\r\n\r\n", () => front.emit("connection", socket))
  })
  await once(proxy.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening")
  try {
    return await use({
      HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      NODE_EXTRA_CA_CERTS: file,
    })
  } finally {
    proxy.close()
    for (const socket of sockets) socket.destroy()
  }
}
