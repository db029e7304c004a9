import * as Schema from "effect/Schema"
import type { Pace } from "../backend/backend.ts"
import type { Refusal } from "../backend/wire.ts"
import { DAY, HOUR, MINUTE, SECOND } from "../time.ts"
import { Latencies, withLatency } from "./latency.ts"
import type { Route } from "./routes.ts"

const Cooldown = Schema.Struct({
  kind: Schema.Literals(["auth", "quota", "rate-limited", "upstream", "unreachable", "timeout"]),
  since: Schema.Finite,
  until: Schema.Finite,
  status: Schema.optional(Schema.Int),
  detail: Schema.optional(Schema.String),
  cure: Schema.optional(Schema.String),
})
export type Cooldown = typeof Cooldown.Type

/** The state of an account or an endpoint. A cooldown stays past its end, until a call has succeeded. */
export const Circuit = Schema.Struct({
  /** Goes up with each failure that counts. A failure from an earlier epoch was in flight with it, and does not. */
  epoch: Schema.Int,
  /** Consecutive failures. */
  failures: Schema.Int,
  cooldown: Schema.optional(Cooldown),
})
export type Circuit = typeof Circuit.Type

export const EndpointCircuit = Schema.Struct({
  ...Circuit.fields,
  /** True once it has replied, false if it was tried and never has. */
  hasReplied: Schema.optional(Schema.Boolean),
  latencies: Latencies,
})
export type EndpointCircuit = typeof EndpointCircuit.Type

export interface RouteHealth {
  /** Cooldowns that the vendor imposed on the key, or on this address when keyless. */
  readonly account: Circuit
  /** Cooldowns that we imposed after outages, as this machine saw them. */
  readonly endpoint: EndpointCircuit
  /** When its latest paced requests began, or are booked to begin. */
  readonly starts: ReadonlyArray<number>
}

export const unknownHealth: RouteHealth = {
  account: { epoch: 0, failures: 0 },
  endpoint: { epoch: 0, failures: 0, latencies: {} },
  starts: [],
}

/** The leave to make one attempt, with its route's health at that moment. */
export interface Permit extends RouteHealth {
  /** It goes alone at the end of a cooldown, to find out whether the outage is over. */
  readonly isProbe: boolean
  /** How long until the slot that was booked for it. */
  readonly waitMs: number
}

export type Outcome = { readonly _tag: "Answered"; readonly ms: number } | Refusal

/** What is left of a cooldown. One that began in the future is from before the clock was set back, and is over. */
export const cooldownLeft = ({ cooldown }: Circuit, now: number): number =>
  cooldown === undefined || now < cooldown.since - MINUTE ? 0 : Math.max(0, cooldown.until - now)

/** The refusal that a route's cooldown stands for, if it has one now. */
export const cooldownRefusal = (
  { account, endpoint }: RouteHealth,
  now: number,
): RefusalOf<Cooldown["kind"]> | undefined => {
  const circuit = [account, endpoint].find((each) => cooldownLeft(each, now) > 0)
  if (circuit?.cooldown === undefined) return undefined
  const { kind, status, detail, cure } = circuit.cooldown
  return { _tag: "Refusal", kind, status, detail, cure, waitMs: cooldownLeft(circuit, now) }
}

// Requests do not arrive as evenly as they leave.
const PACE_MARGIN = 1.05

/** No slot is booked further ahead, so one that is comes from a clock that was wrong. */
export const LONGEST_BOOKING_MS = MINUTE

export const paceLeft = (starts: ReadonlyArray<number>, pace: Pace | undefined, now: number): number => {
  const oldest = pace && starts.at(-pace.calls)
  if (pace === undefined || oldest === undefined || oldest > now + LONGEST_BOOKING_MS) return 0
  return Math.max(0, Math.ceil(oldest + pace.perMs * PACE_MARGIN - now))
}

/** The time that a route of the user's own has before a keyless vendor may see the query. */
export const graceMs = ({ medianMs }: Route): number => Math.max(5 * SECOND, 2 * medianMs)

/** The endpoint's cooldown is over, or so nearly that a call would otherwise wait for it. */
export const isProbeDue = (endpoint: Circuit, route: Route, now: number): boolean =>
  endpoint.cooldown !== undefined && cooldownLeft(endpoint, now) <= graceMs(route)

/** Keeps other calls away for as long as a probe may take. */
export const probing = (endpoint: EndpointCircuit, route: Route, now: number): EndpointCircuit => ({
  ...endpoint,
  cooldown: endpoint.cooldown && { ...endpoint.cooldown, since: now, until: now + 2 * graceMs(route) },
})

type RefusalOf<Kind> = Refusal & { readonly kind: Kind }

export const isAccountRefusal = (outcome: Outcome): outcome is RefusalOf<"auth" | "quota" | "rate-limited"> =>
  outcome._tag === "Refusal" && ["auth", "quota", "rate-limited"].includes(outcome.kind)

/** A fault of one page, or a query with no hits, is never an outage. */
export const isOutage = (outcome: Outcome | undefined): outcome is RefusalOf<"upstream" | "unreachable" | "timeout"> =>
  outcome?._tag === "Refusal" &&
  ["upstream", "unreachable", "timeout"].includes(outcome.kind) &&
  outcome.reason !== "no-hits"

const cooldownOf = (
  { kind, status, detail, cure }: RefusalOf<Cooldown["kind"]>,
  ms: number,
  now: number,
): Cooldown => ({
  kind,
  since: now,
  until: now + ms,
  status,
  detail,
  cure,
})

const doubling = (firstMs: number, times: number, longestMs: number): number =>
  Math.min(firstMs * 2 ** times, longestMs)

const accountCooldownMs = ({ key, backend }: Route, { kind, waitMs }: Refusal, failures: number): number => {
  if (kind === "quota") return HOUR
  // With no key to change, it is the server's operator who fixes it, and will try again at once.
  if (kind === "auth") return key === undefined ? 10 * SECOND : doubling(10 * MINUTE, failures - 1, DAY)
  if (waitMs !== undefined && waitMs >= 0) return Math.min(Math.max(waitMs, SECOND / 4), DAY)
  return doubling(
    (key === undefined ? backend.keyless?.waitMs : undefined) ?? backend.waitMs ?? SECOND,
    failures - 1,
    HOUR,
  )
}

export const accountAfter = (
  account: Circuit,
  route: Route,
  permit: Permit,
  outcome: Outcome,
  now: number,
): Circuit => {
  const isNews = permit.account.epoch === account.epoch
  // An answer to a request sent before the cooldown began says nothing of the cooldown.
  if (outcome._tag === "Answered") return { ...account, failures: 0, ...(isNews && { cooldown: undefined }) }
  if (!isAccountRefusal(outcome)) return account

  const failures = account.cooldown?.kind === outcome.kind ? Math.max(1, account.failures + Number(isNews)) : 1
  const ms = accountCooldownMs(route, outcome, failures)
  if (ms <= cooldownLeft(account, now)) return account
  return { epoch: account.epoch + 1, failures, cooldown: cooldownOf(outcome, ms, now) }
}

const FAILURES_TO_OPEN = 3

/** A site is no backend of ours. All that is kept of one is that it cannot be reached from here. */
const siteAfter = (site: EndpointCircuit, outcome: Outcome, now: number): EndpointCircuit => {
  if (isOutage(outcome) && outcome.kind === "unreachable") return { ...site, cooldown: cooldownOf(outcome, HOUR, now) }
  return site.cooldown === undefined ? site : unknownHealth.endpoint
}

export const endpointAfter = (
  endpoint: EndpointCircuit,
  route: Route,
  permit: Permit,
  outcome: Outcome,
  now: number,
): EndpointCircuit => {
  if (route.backend.direct) return siteAfter(endpoint, outcome, now)
  const { epoch } = endpoint
  if (outcome._tag === "Answered")
    return { epoch, failures: 0, hasReplied: true, latencies: withLatency(endpoint, route.medianMs, outcome.ms) }
  if (!isOutage(outcome)) return endpoint

  const hasReplied = endpoint.hasReplied === true || outcome.kind === "upstream"
  // A last resort that fails during a cooldown does not lengthen it.
  const counts = permit.endpoint.epoch === epoch && (permit.isProbe || cooldownLeft(endpoint, now) === 0)
  if (!counts) return { ...endpoint, hasReplied }
  const failures = endpoint.failures + 1
  const longestMs = outcome.kind === "unreachable" || !hasReplied ? HOUR : 5 * MINUTE
  const ms = doubling(30 * SECOND, failures - FAILURES_TO_OPEN, longestMs)
  const cooldown = failures < FAILURES_TO_OPEN ? undefined : cooldownOf(outcome, ms, now)
  return { ...endpoint, epoch: epoch + 1, failures, hasReplied, cooldown }
}
