import * as Predicate from "effect/Predicate"
import { refusal, type Refusal } from "../../domain/backend/wire.ts"

const UNTRUSTED = /SELF_SIGNED|^UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)|^CERT_UNTRUSTED$/
const TRUST_IT =
  "If your company or proxy signs certificates itself, set NODE_EXTRA_CA_CERTS to its CA's PEM file, and restart."

const CAUSES: ReadonlyArray<readonly [RegExp, Refusal["kind"], string, Refusal["reason"]?]> = [
  [/^(?:ENOTFOUND|EAI_\w+)$/, "unreachable", "DNS lookup failed"],
  [/^ECONNREFUSED$/, "unreachable", "the connection was refused"],
  [/^(?:ENETUNREACH|EHOSTUNREACH|ENETDOWN|EADDRNOTAVAIL|EPERM|EACCES)$/, "unreachable", "the network is unreachable"],
  [/^(?:ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/, "unreachable", "connecting timed out", "connect-timeout"],
  [UNTRUSTED, "unreachable", "its certificate is not signed by an authority that Node trusts"],
  [/^(?:UND_ERR_PRX\w*|UND_ERR_SOCKS\w*)$/, "unreachable", "the proxy would not connect"],
  [/CERT|SSL|TLS|SELF_SIGNED|UNABLE_TO_|EPROTO/, "unreachable", "the TLS handshake failed"],
  [
    /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/,
    "upstream",
    "the connection closed before the reply ended",
    "connection-closed",
  ],
  [/^UND_ERR_(?:HEADERS|BODY)_TIMEOUT$/, "timeout", "no reply in time"],
  [/^(?:Z_\w+|ERR__ERROR_\w+|HPE_\w+|UND_ERR_HEADERS_OVERFLOW)$/, "upstream", "its reply was damaged"],
]

export const proxyRefusal = (answer: string, isLogin: boolean): Refusal =>
  refusal("unreachable", {
    detail: `the proxy ${isLogin ? "refused its user name or password" : "would not connect"} (${answer})`,
  })

const chainOf = (error: unknown, depth = 6): Array<unknown> =>
  depth > 0 && Predicate.hasProperty(error, "cause") ? [error, ...chainOf(error.cause, depth - 1)] : [error]

/** Names a network failure by its code alone: a client's own message may hold the URL or a header. */
export const faultOf = (error: unknown): Refusal => {
  const chain = chainOf(error)
  const known = chain.find(Predicate.isTagged("Refusal"))
  if (known !== undefined) return known as Refusal
  // A reset in the middle of the handshake is how many firewalls block a host.
  if (chain.some((each) => each instanceof Error && each.message.includes("before secure TLS connection"))) {
    return refusal("unreachable", { detail: "the TLS handshake was cut off" })
  }
  const status = chain
    .map((each) => /^Proxy response \((\d{3})\)/.exec(each instanceof Error ? each.message : "")?.[1])
    .find(Boolean)
  if (status !== undefined) return proxyRefusal(`HTTP ${status}`, status === "407")
  const codes = chain.flatMap((each) =>
    Predicate.hasProperty(each, "code") && Predicate.isString(each.code) ? [each.code] : [],
  )
  for (const code of codes.toReversed()) {
    const [, kind, cause, reason] = CAUSES.find(([pattern]) => pattern.test(code)) ?? []
    const cure = UNTRUSTED.test(code) ? TRUST_IT : undefined
    if (kind) return refusal(kind, { reason, detail: reason ? cause : `${cause} (${code})`, cure })
  }
  return refusal("unreachable", { detail: `the request could not be sent${codes[0] ? ` (${codes[0]})` : ""}` })
}
