import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Refusal } from "../domain/backend/wire.ts"

export interface Outgoing {
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
  /** A POST has one, and a GET none. */
  readonly body: string | undefined
}

/** Takes a reply as it arrives. Either function may end the exchange with a refusal. */
export interface Receiver {
  readonly head: (status: number, headers: Readonly<Record<string, string | undefined>>) => Refusal | undefined
  /** Gets the body after decompression. */
  readonly chunk: (bytes: Uint8Array) => Refusal | undefined
}

/** The network. It follows no redirect, and interrupting it closes the socket. */
export class Transport extends Context.Service<
  Transport,
  { readonly send: (request: Outgoing, receiver: Receiver) => Effect.Effect<void, Refusal> }
>()("searchlayer/Transport") {}
