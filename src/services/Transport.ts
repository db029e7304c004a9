import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Outgoing, PageNetwork, Receiver } from "../domain/backend/network.ts"
import type { Refusal } from "../domain/backend/wire.ts"

export type { Outgoing, Receiver, Watcher } from "../domain/backend/network.ts"

/** The network. It follows no redirect, and interrupting it closes the socket. */
export class Transport extends Context.Service<
  Transport,
  {
    readonly send: (request: Outgoing, receiver: Receiver) => Effect.Effect<void, Refusal>
    /** Without it, `direct` opens no page and looks up no name. */
    readonly pages?: PageNetwork
  }
>()("searchlayer/Transport") {}
