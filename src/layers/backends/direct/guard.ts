// Which addresses `direct` may open. A page's URL comes from a model, which web text can steer.
import { isIP } from "node:net"
import * as Effect from "effect/Effect"
import type { PageNetwork } from "../../../domain/backend/network.ts"
import { refusal, type Refusal } from "../../../domain/backend/wire.ts"
import { bareHost, isPrivateUrl } from "../../../domain/text/url.ts"
import { kindOfAddress } from "./addresses.ts"

export interface Permissions {
  /** The host is in `privateHosts`, and no other host has redirected to it. */
  readonly isListed: boolean
  readonly trustProxy: boolean
}

const closed = (detail: string, cure?: string): Effect.Effect<never, Refusal> =>
  Effect.fail(refusal("page-failed", { detail, cure }))

const hiddenBy = (what: string): Effect.Effect<never, Refusal> =>
  closed(
    `${what} hides the address that would be opened`,
    "If it cannot reach anything private, set backends.direct.trustProxy to true.",
  )

const isPrivate = refusal("page-failed", {
  reason: "private-address",
  detail: "its address is private",
  cure: "If you mean to read it, add its host to backends.direct.privateHosts.",
})

/** The addresses to connect to; none when a trusted proxy is to carry the request. */
export const guardedAddresses = Effect.fnUntraced(function* (
  network: PageNetwork,
  url: URL,
  { isListed, trustProxy }: Permissions,
): Effect.fn.Return<ReadonlyArray<string> | undefined, Refusal> {
  const host = bareHost(url)
  const carrier = network.carrier(url)
  const isCarried = carrier !== undefined && trustProxy
  const lookUp = Effect.suspend(() => (isIP(host) ? Effect.succeed([host]) : network.resolve(host)))
  if (isListed) return isCarried ? undefined : yield* lookUp

  if (isPrivateUrl(url)) return yield* Effect.fail(isPrivate)
  if (!["", "80", "443"].includes(url.port)) return yield* closed("its port is not 80 or 443")
  if (carrier !== undefined && !trustProxy) return yield* hiddenBy(carrier)

  // Behind some proxies no name resolves here.
  const addresses = yield* isCarried ? Effect.orElseSucceed(lookUp, () => []) : lookUp
  const ownNetworks = network.ownNetworks()
  const kinds = addresses.map((address) => kindOfAddress(address, ownNetworks))
  if (kinds.includes("private")) return yield* Effect.fail(isPrivate)
  if (kinds.includes("closed")) return yield* closed("its address is not a public one, or is on this machine's network")
  if (kinds.includes("stand-in") && !trustProxy) return yield* hiddenBy("the proxy that answers DNS here")
  return isCarried ? undefined : addresses
})
