// The fake upstream runs in a process of its own, so that its work is never timed as a client's.
import { fork, type ChildProcess } from "node:child_process"
import { on, once } from "node:events"
import type { UpstreamOptions, Vendor } from "../../test/support/upstream.ts"
import type { scenarios } from "./scenarios.ts"

type Scenarios = typeof scenarios

export type Order =
  | { readonly serve: keyof Scenarios; readonly input: unknown; readonly options: UpstreamOptions }
  | { readonly count: readonly Vendor[]; readonly url: string }
  | { readonly serveHosts: true }

export interface Fake {
  readonly url: string
  /** Requests so far, to these vendors together. */
  requests(...vendors: Vendor[]): Promise<number>
}

let server: ChildProcess | undefined
let lastId = 0

async function order<A>(message: Order): Promise<A> {
  server ??= fork(new URL("fake-process.ts", import.meta.url)).setMaxListeners(0)
  const id = ++lastId
  server.send({ id, ...message })
  for await (const [reply] of on(server, "message", { close: ["exit"] })) if (reply.id === id) return reply.value as A
  throw new Error("The fake upstream ended.")
}

/** Plays a scenario on a port of its own. */
export async function startFake<Name extends keyof Scenarios>(
  serve: Name,
  input: Parameters<Scenarios[Name]>[0],
  options: UpstreamOptions = {},
): Promise<Fake> {
  const url = await order<string>({ serve, input, options })
  return { url, requests: (...count) => order({ count, url }) }
}

/** The address of the endpoints that the hosts' own providers call. */
export const startHostFake = (): Promise<string> => order({ serveHosts: true })

export async function stopFakes(): Promise<void> {
  const stopping = server
  server = undefined
  if (stopping?.kill()) await once(stopping, "exit")
}
