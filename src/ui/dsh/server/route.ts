import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http"
import { isIPv4 } from "node:net"
import { buffer } from "node:stream/consumers"
import { problemOf } from "../../../domain/problem.ts"
import { ROUTE } from "../protocol.ts"

/** Answers the body of one request. The host loads this module at its start, and the program only through this. */
export type AnswerPage = (body: string, signal: AbortSignal) => Promise<unknown>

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

const answer = async (
  answerPage: AnswerPage,
  body: ArrayBuffer | Uint8Array,
  signal: AbortSignal,
): Promise<Response> => {
  if (body.byteLength > BODY_BYTES) return tooLarge()
  const reply = await answerPage(new TextDecoder().decode(body), signal).then(
    (value) => ({ value }),
    (error: unknown) => ({ error: problemOf(error) }),
  )
  return Response.json(reply, { headers: { "cache-control": "no-store" } })
}

const serveGuarded = async (
  answerPage: AnswerPage,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> => {
  const { headers, method } = request
  const left = new AbortController()
  response.once("close", () => left.abort())
  const reply =
    (isFromOurPage(headers) ? undefined : refuse(403, "Open DSH at localhost to use this page.")) ??
    refusalOfForm(method, headers["content-type"]) ??
    (Number(headers["content-length"]) <= BODY_BYTES ? undefined : tooLarge()) ??
    (await buffer(request).then(
      (body) => answer(answerPage, body, left.signal),
      () => refuse(400, "The request was cut off."),
    ))
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text())
}

/** The route for DSH's `connection`, which checks each request's Host, Origin and login. */
export const connectionRoute = (answerPage: AnswerPage): object => ({
  path: ROUTE,
  methods: ["POST"],
  requestBody: "buffered",
  fetch: async (request: Request) =>
    refusalOfForm(request.method, request.headers.get("content-type")) ??
    answer(answerPage, await request.arrayBuffer(), request.signal),
})

/** The route for DSH's web server itself, which checks nothing. */
export const webServerRoute = (answerPage: AnswerPage): object => ({
  kind: "exact",
  path: ROUTE,
  handler: (request: IncomingMessage, response: ServerResponse) => serveGuarded(answerPage, request, response),
})
