import type * as Effect from "effect/Effect"
import type { Refusal } from "./wire.ts"

/** One request, with its key already in a header. */
export interface Outgoing {
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
  /** A POST has one, and a GET none. */
  readonly body: string | undefined
}

/** Time and money count from when a request is written to the socket. A transport that cannot tell calls neither of these. */
export interface Watcher {
  /** Nothing has been written yet. `unconnected` is what to report if that never changes. Each call starts the wait anew. */
  readonly connecting: (unconnected: Refusal) => void
  readonly sent: () => void
}

/** For the later requests of an attempt, whose time counts from its first. */
export const unwatched: Watcher = { connecting: () => {}, sent: () => {} }

/** Takes a reply as it arrives. `head` and `chunk` may end the exchange with a refusal. */
export interface Receiver extends Watcher {
  readonly head: (status: number, headers: Readonly<Record<string, string | undefined>>) => Refusal | undefined
  /** Gets the body after decompression. */
  readonly chunk: (bytes: Uint8Array) => Refusal | undefined
}

/** What it takes to open pages safely. It has no rules of its own: those are the guard's. */
export interface PageNetwork {
  /** What would carry a request for this URL, and so hide the address that it reaches. */
  readonly carrier: (url: URL) => string | undefined
  readonly resolve: (host: string) => Effect.Effect<ReadonlyArray<string>, Refusal>
  /** This machine's addresses, each with its network's prefix length. */
  readonly ownNetworks: () => ReadonlyArray<string>
  /** Sends on a new connection to one of `addresses`, or without them through the carrier. */
  readonly send: (
    request: Outgoing,
    receiver: Receiver,
    addresses: ReadonlyArray<string> | undefined,
  ) => Effect.Effect<void, Refusal>
}
