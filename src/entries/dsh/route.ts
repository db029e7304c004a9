import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http"
import { isIPv4 } from "node:net"
import { buffer } from "node:stream/consumers"
import { problemOf } from "../../domain/problem.ts"
import type { Plugin } from "./plugin.ts"
import { ROUTE } from "../../ui/dsh/protocol.ts"

const BODY_BYTES = 64 * 1024

const refuse = (status: number, message: string): Response =>
  Response.json({ error: { _tag: "Refused", message } }, { status })

const tooLarge = (): Response => refuse(413, `Send a Content-Length of ${BODY_BYTES} bytes at most.`)

/** A form on another site can post text, but not JSON. */
const refusalOfForm = (method: string | undefined, type: string | null | undefined): Response | undefined => {
  if (method !== "POST") return refuse(405, "Use POST.")
  return /^application\/json\s*(?:;|$)/i.test(type ?? "") ? undefined : refuse(415, "Send application/json.")
}

/** Another site's page fails on its Origin, and one that points its own name at this machine fails on its Host. */
const isFromOurPage = ({ host = "", origin, "sec-fetch-site": site }: IncomingHttpHeaders): boolean => {
  const { hostname = "", host: authority } = URL.parse(`http://${host}`) ?? {}
  const isLoopback = ["localhost", "[::1]"].includes(hostname) || (isIPv4(hostname) && hostname.startsWith("127."))
  return isLoopback && site !== "cross-site" && (origin === undefined || URL.parse(origin)?.host === authority)
}

const answer = async (plugin: Plugin, body: ArrayBuffer | Uint8Array, signal: AbortSignal): Promise<Response> => {
  if (body.byteLength > BODY_BYTES) return tooLarge()
  const reply = await plugin
    .program()
    .then((program) => program.answerPage(new TextDecoder().decode(body), signal))
    .then(
      (value) => ({ value }),
      (error: unknown) => ({ error: problemOf(error) }),
    )
  return Response.json(reply, { headers: { "cache-control": "no-store" } })
}

/** A route of the web server itself, for which the host checks nothing. */
const serveGuarded = async (plugin: Plugin, request: IncomingMessage, response: ServerResponse): Promise<void> => {
  const { headers, method } = request
  const left = new AbortController()
  response.once("close", () => left.abort())
  const reply =
    (isFromOurPage(headers) ? undefined : refuse(403, "Open DSH at localhost to use this page.")) ??
    refusalOfForm(method, headers["content-type"]) ??
    (Number(headers["content-length"]) <= BODY_BYTES ? undefined : tooLarge()) ??
    (await buffer(request).then(
      (body) => answer(plugin, body, left.signal),
      () => refuse(400, "The request was cut off."),
    ))
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text())
}

export const mountRoute = (plugin: Plugin): void =>
  void plugin.host.inject(["connection"], (host) => {
    if (host.connection.fetch) {
      host.connection.fetch.register({
        path: ROUTE,
        methods: ["POST"],
        requestBody: "buffered",
        fetch: async (request) =>
          refusalOfForm(request.method, request.headers.get("content-type")) ??
          answer(plugin, await request.arrayBuffer(), request.signal),
      })
      return
    }
    host.inject(["webServer"], (inner) => {
      inner.effect(() =>
        inner.webServer.register({
          kind: "exact",
          path: ROUTE,
          handler: (request, response) => serveGuarded(plugin, request, response),
        }),
      )
    })
  })
