import { hash } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Access, Answer, Call } from "./backend.ts"
import { type Refusal, refusalOfStatus, unreadable, type WireReply, type WireRequest } from "./wire.ts"

/** Names a key at an endpoint without revealing it, for a backend that remembers something of an account. */
export const accountOf = ({ endpoint, key }: Access<unknown>): string =>
  hash("sha256", `${endpoint} ${key ? Redacted.value(key) : ""}`)

const isNoSuchPath = ({ status }: WireReply): boolean => status === 404 || status === 405

/** A `baseUrl` that was pasted with the start of the path that we add, such as `/search` or `/v1`. */
const repeatedPath = (reply: WireReply, endpoint: string, path = ""): Refusal | undefined => {
  if (!isNoSuchPath(reply)) return undefined
  const parts = path.split("/", 5)
  const repeated = parts
    .map((_, index) => parts.slice(0, index + 1).join("/"))
    .findLast((start) => start !== "" && URL.parse(endpoint)?.pathname.endsWith(start))
  if (repeated === undefined) return undefined
  const cure = `Take ${repeated} off the end of its baseUrl, since searchlayer adds that itself.`
  return { ...refusalOfStatus(reply), detail: `its baseUrl ends in ${repeated}`, cure }
}

const usualRefusal = (reply: WireReply, refused = refusalOfStatus(reply)): Refusal =>
  isNoSuchPath(reply) && refused.kind === "upstream"
    ? { cure: "Nothing is served at that path. If its baseUrl is set, check it.", ...refused }
    : refused

const aWebPage: Refusal = {
  ...unreadable,
  detail: "it sent a web page in place of its reply",
  cure: "Check its baseUrl if that is set, and any login page of your network.",
}

/** An operation that is one HTTP request, as two pure functions. */
export interface Exchange<Input, Output, Options> {
  readonly request: (input: Input, call: Call<Options>) => WireRequest
  /** Reads a 2xx. */
  readonly read: (reply: WireReply, input: Input, call: Call<Options>) => Answer<Output> | Refusal
  /** Reads any other status, where the vendor departs from the usual meanings. */
  readonly refused?: (reply: WireReply, call: Call<Options>) => Refusal | undefined
}

/** Makes an operation's `run` from how to build its request and how to read its reply. */
export const overHttp =
  <Input, Output, Options>(exchange: Exchange<Input, Output, Options>) =>
  (input: Input, call: Call<Options>): Effect.Effect<Answer<Output>, Refusal> => {
    const request = exchange.request(input, call)
    return Effect.flatMap(call.send(request), (reply) => {
      const result =
        reply.status < 300
          ? exchange.read(reply, input, call)
          : (repeatedPath(reply, call.endpoint, request.path) ?? usualRefusal(reply, exchange.refused?.(reply, call)))
      if (result === unreadable && reply.headers["content-type"]?.includes("html")) return Effect.fail(aWebPage)
      return "_tag" in result ? Effect.fail(result) : Effect.succeed(result)
    })
  }
