import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Refusal } from "../domain/backend/wire.ts"

export interface Outgoing {
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
  /** A POST has one, and a GET none. */
  readonly body: string | undefined
}

/** Time and money count from when a request is written to the socket. A transport that cannot tell calls neither of these. */
export interface Watcher {
  /** Nothing has been written yet. `unconnected` is what to report if that never changes. */
  readonly connecting: (unconnected: Refusal) => void
  readonly sent: () => void
}

/** Takes a reply as it arrives. `head` and `chunk` may end the exchange with a refusal. */
export interface Receiver extends Watcher {
  readonly head: (status: number, headers: Readonly<Record<string, string | undefined>>) => Refusal | undefined
  /** Gets the body after decompression. */
  readonly chunk: (bytes: Uint8Array) => Refusal | undefined
}

/** The network. It follows no redirect, and interrupting it closes the socket. */
export class Transport extends Context.Service<
  Transport,
  { readonly send: (request: Outgoing, receiver: Receiver) => Effect.Effect<void, Refusal> }
>()("searchlayer/Transport") {}
