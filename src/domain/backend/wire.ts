import type { BackendError } from "../errors.ts"
import type { Attempt } from "../results/results.ts"
import { DAY, SECOND } from "../time.ts"

/** A request to a backend's endpoint. The key and the User-Agent are added when it is sent. */
export interface WireRequest {
  /** Appended to the endpoint. */
  readonly path?: string
  readonly params?: Readonly<Record<string, string | number | boolean | undefined>>
  readonly headers?: Readonly<Record<string, string>>
  /** Sent in a POST: as a form if it is `URLSearchParams`, else as JSON. Without it the request is a GET. */
  readonly body?: unknown
  /** For an event stream: true for the event that completes the reply, should the server leave the stream open. */
  readonly endsAt?: (event: unknown) => boolean
}

/** A backend's whole reply. */
export interface WireReply {
  readonly status: number
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>
  readonly text: string
  /** The body, if it is JSON. */
  readonly json: unknown
  /** The JSON of each event, if it is an event stream. */
  readonly events: ReadonlyArray<unknown>
  readonly receivedAt: number
}

/** Decisions rest on these, never on the wording of a message. */
export type Reason =
  /** The connection was never answered, so the endpoint is not asked again in this call. */
  | "connect-timeout"
  /** The connection ended early, as one does that the server closed while it was idle. */
  | "connection-closed"
  /** Our own timeout or deadline ended the wait. */
  | "cut-short"
  /** It found nothing, and cannot vouch for that. The call fails over, but this is no outage. */
  | "no-hits"
  /** It gave something that is not the page, such as a wall, and will charge for it. */
  | "junk"
  /** The page's name resolves to a private address, so no vendor is asked for it. */
  | "private-address"
  | "no-usable-url"
  | "over-budget"

/** A backend's failure, classified. `detail` and `cure` are our own words, never the reply's. */
export interface Refusal {
  readonly _tag: "Refusal"
  readonly kind: Exclude<Attempt["outcome"], "ok" | "empty" | "cancelled">
  /** What sets it apart from others of its kind, where the dispatcher treats it differently. */
  readonly reason?: Reason | undefined
  readonly status?: number | undefined
  /** The wait that the vendor stated. */
  readonly waitMs?: number | undefined
  readonly detail?: string | undefined
  readonly cure?: string | undefined
  /** The typed error that it was made from, which the caller then gets as it is. */
  readonly error?: BackendError
}

/** Classifies a failure; the dispatcher makes the typed error of it. */
export const refusal = (kind: Refusal["kind"], facts: Omit<Refusal, "_tag" | "kind"> = {}): Refusal => ({
  _tag: "Refusal",
  kind,
  ...facts,
})

/** A reply that fits no known form is a failure, never "no results". */
export const unreadable: Refusal = refusal("upstream", { detail: "its reply fits no known form" })

/** What a status means unless the vendor says otherwise. */
export const kindOfStatus = (status: number): Refusal["kind"] => {
  if (status === 401) return "auth"
  if (status === 402) return "quota"
  if (status === 429) return "rate-limited"
  return status === 400 || status === 413 || status === 414 || status === 422 ? "bad-request" : "upstream"
}

/** A wait that a vendor stated, in milliseconds. It is believed up to a day, and not at all if it is nonsense. */
const believedWait = (seconds: number | undefined): number | undefined =>
  seconds !== undefined && seconds >= 0 ? Math.min(seconds * SECOND, DAY) : undefined

/** The wait in `Retry-After`, as seconds or as a date; none if it is nonsense. */
export const statedWait = ({ headers, receivedAt }: WireReply): number | undefined => {
  const value = headers["retry-after"]?.trim() ?? ""
  if (/^\d+(?:\.\d+)?$/.test(value)) return believedWait(Number(value))
  // The server's own Date makes the wait right even when our clock is not.
  const now = Date.parse(headers["date"] ?? "") || receivedAt
  return value.endsWith("GMT") ? believedWait((Date.parse(value) - now) / SECOND) : undefined
}

/** The usual reading of a status that is not a success. */
export const refusalOfStatus = (reply: WireReply, kind: Refusal["kind"] = kindOfStatus(reply.status)): Refusal =>
  refusal(kind, { status: reply.status, waitMs: statedWait(reply) })

/** The same, for a vendor that states its wait somewhere other than in `Retry-After`. */
export const refusalWithWait = (reply: WireReply, seconds: number | undefined, kind?: Refusal["kind"]): Refusal => ({
  ...refusalOfStatus(reply, kind),
  waitMs: statedWait(reply) ?? believedWait(seconds),
})
