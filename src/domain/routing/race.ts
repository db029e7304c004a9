// The state of one call's race between routes. Its times count from the call's start.
import type { Refusal } from "../backend/wire.ts"
import { isOutage, type Permit, type RouteHealth } from "./circuit.ts"
import { isOwn, type Route } from "./routes.ts"

export interface Candidate {
  readonly route: Route
  readonly health: RouteHealth
}

/** How far an attempt has got. While it is `queued` or `settling` it waits on our own store, which no vendor is blamed for. */
export interface Progress {
  readonly phase: "queued" | "connecting" | "sent" | "settling"
  /** When it was written to the socket, or until then when it began. */
  readonly since: number
  /** While it is connecting, what to report if it never does. */
  readonly unconnected?: Refusal | undefined
}

export interface Attempt extends Progress {
  readonly route: Route
  readonly permit: Permit
  readonly hedgeDelayMs: number
  /** One that ended with no refusal has answered. As long as the race goes on, that answer was empty. */
  readonly end?: { readonly at: number; readonly refusal?: Refusal }
}

export interface Race {
  readonly candidates: ReadonlyArray<Candidate>
  readonly attempts: ReadonlyArray<Attempt>
  readonly hedge: boolean
  readonly hasHedgeBudget: boolean
  readonly repeat: "after-failure" | "never" | undefined
  /** The user's own routes have had their time since the call began, in other races. */
  readonly isLate: boolean
  readonly elapsedMs: number
  readonly deadlineMs: number
  /** The wall clock, by which cooldowns are kept. */
  readonly now: number
}

export const isFlying = ({ end }: Attempt): boolean => end === undefined
export const isOnTheWire = (attempt: Attempt): boolean =>
  isFlying(attempt) && (attempt.phase === "connecting" || attempt.phase === "sent")
export const hasAnswered = ({ end }: Attempt): boolean => end !== undefined && end.refusal === undefined
/** An empty answer says little when the vendor could not keep to the wanted sites, and we dropped what it found. */
export const hasSearched = (attempt: Attempt): boolean =>
  hasAnswered(attempt) && !attempt.route.unapplied.includes("include")
export const hasFailed = ({ end }: Attempt): boolean => isOutage(end?.refusal)

/** The attempts on a route's endpoint that use up a try. A refusal does not. A pool's keys share their tries. */
export const triesOn = ({ attempts }: Race, { endpointId }: Route): ReadonlyArray<Attempt> =>
  attempts
    .filter((attempt) => attempt.route.endpointId === endpointId && (isFlying(attempt) || hasFailed(attempt)))
    // A kept connection that the server had closed says nothing of the server.
    .filter(({ end }, index) => index > 0 || end?.refusal?.reason !== "connection-closed")

/** Whether asking again cannot help, given what this call has seen. */
export const isRuledOut = ({ attempts }: Race, route: Route): boolean =>
  attempts.some((attempt) => {
    const refused = attempt.end?.refusal
    if (
      route.backend.direct ||
      hasAnswered(attempt) ||
      refused?.kind === "page-failed" ||
      refused?.reason === "no-hits"
    )
      return attempt.route.backend === route.backend
    if (refused?.reason === "connect-timeout") return attempt.route.endpointId === route.endpointId
    return attempt.route === route && refused !== undefined && refused.kind !== "rate-limited" && !hasFailed(attempt)
  })

/** The attempts that count as timeouts when a race ends: they had a fair time, and their endpoint gave no answer. */
export const overtakenIn = (attempts: ReadonlyArray<Attempt>, elapsedMs: number): ReadonlyArray<Attempt> => {
  const answered = attempts.filter(hasAnswered).map(({ route }) => route)
  // Once a fallback has answered, the user's own have had all their time, even the one that was asked last.
  const hasFallenBack = answered.some(({ fallback }) => fallback)
  const fairMs = ({ route, hedgeDelayMs }: Attempt): number =>
    hasFallenBack && isOwn(route) ? 0 : Math.min(hedgeDelayMs, 2 * route.medianMs)
  return attempts.filter(
    (each) =>
      isOnTheWire(each) &&
      elapsedMs - each.since >= fairMs(each) &&
      !answered.some(({ endpointId }) => endpointId === each.route.endpointId),
  )
}
