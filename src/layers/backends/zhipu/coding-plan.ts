// A Coding Plan's key works only on Zhipu's MCP servers, and those need a session.
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { Answer, Call } from "../../../domain/backend/backend.ts"
import { callTool, initialize, initialized, readTool } from "../../../domain/backend/mcp.ts"
import { accountOf, overHttp } from "../../../domain/backend/http.ts"
import { type Refusal, type WireReply } from "../../../domain/backend/wire.ts"
import { parseJson } from "../../../domain/input/json.ts"
import { refused, toolError, unknownTool } from "./errors.ts"

export interface ToolCall<Output> {
  readonly server: string
  /** The tool's names. The live server and the docs disagree, so the next is tried when one is unknown. */
  readonly names: readonly [string, ...Array<string>]
  readonly args: object
  readonly read: (value: unknown) => Answer<Output> | Refusal
}

type Session = Readonly<Record<string, string>>

/** The headers of the open session, by account and server. */
const sessions = new Map<string, Session>()

/** Its JSON is often encoded twice. Text that is no JSON stays text. */
const decoded = (text: string): unknown => {
  const value = parseJson(text) ?? text
  return Predicate.isString(value) && value !== text ? decoded(value) : value
}

const readResult = <Output>(reply: WireReply, read: ToolCall<Output>["read"]): Answer<Output> | Refusal =>
  // An error is not always flagged as one.
  refused(reply) ?? readTool(reply, toolError, ({ text }) => toolError(text) ?? read(decoded(text)))

const shakeHands = Effect.fnUntraced(function* (path: string, call: Call<unknown>) {
  const { value: session } = yield* overHttp<void, Session, unknown>({
    request: () => ({ ...initialize, path }),
    read: (reply) => {
      const id = reply.headers["mcp-session-id"]
      return readResult(reply, () => ({ value: id ? { "mcp-session-id": id } : {} }))
    },
    refused,
  })(undefined, call)
  yield* call.send({ ...initialized(session), path })
  return session
})

/** A session that has ended is answered like a wrong key, or with a 404. */
const mayBeStale = ({ kind, status }: Refusal): boolean => kind === "auth" || status === 404

export const askCodingPlan = <Output>(
  { server, names, args, read }: ToolCall<Output>,
  call: Call<unknown>,
): Effect.Effect<Answer<Output>, Refusal> => {
  const path = `/api/mcp/${server}/mcp`
  const id = accountOf(call) + path

  const ask = (
    session: Session,
    [name, next, ...rest]: ToolCall<Output>["names"],
  ): Effect.Effect<Answer<Output>, Refusal> =>
    overHttp<void, Output, unknown>({
      request: () => ({ ...callTool(name, args, session), path }),
      read: (reply) => readResult(reply, read),
      refused,
    })(undefined, call).pipe(
      Effect.catch((error) => (error === unknownTool && next ? ask(session, [next, ...rest]) : Effect.fail(error))),
    )

  const inNewSession = Effect.flatMap(shakeHands(path, call), (session) => {
    sessions.set(id, session)
    return ask(session, names)
  })
  const session = sessions.get(id)
  return Effect.catch(session ? ask(session, names) : inNewSession, (error) =>
    mayBeStale(error) ? inNewSession : Effect.fail(error),
  )
}
