import { cooldownLeft, LONGEST_BOOKING_MS, paceLeft } from "./circuit.ts"
import { type Grace, graceOf } from "./grace.ts"
import {
  type Attempt,
  type Candidate,
  hasAnswered,
  hasFailed,
  hasSearched,
  isFlying,
  isOnTheWire,
  isRuledOut,
  type Race,
  triesOn,
} from "./race.ts"
import { isOwn } from "./routes.ts"

export type Step =
  /** Now, or in the next slot of its pace if that comes within so long. */
  | { readonly _tag: "Ask"; readonly candidate: Candidate; readonly withinMs: number }
  /** Until then, or until an attempt reports. */
  | { readonly _tag: "Wait"; readonly ms: number }
  | { readonly _tag: "Stop" }

/** However slow a route is, the next gets a chance after this share of the deadline. */
export const SHARE_OF_DEADLINE = 0.4
const MOST_TRIES = 3
const RETRY_PAUSES_MS = [0, 100, 400]
/** How often a call that has no budget for a hedge looks whether it has some again. */
const BUDGET_POLL_MS = 500
/** Attempts end by themselves at the deadline. One that has not ended this long after is stuck in the store. */
const OVERTIME_MS = 100

/** Our own reader costs nothing, so asking a vendor beside it cannot double a bill. */
const mayHedge = ({ hedge, hasHedgeBudget }: Race, { route }: Attempt): boolean =>
  hedge && (hasHedgeBudget || route.backend.direct === true)

/** When an attempt has been silent for long enough that another may start beside it. */
const overdueAt = (race: Race, attempt: Attempt): number =>
  race.repeat !== undefined || !isOnTheWire(attempt)
    ? Infinity
    : attempt.since + (mayHedge(race, attempt) ? attempt.hedgeDelayMs : race.deadlineMs * SHARE_OF_DEADLINE)

/** The same, but sooner if the grace period would otherwise end with routes still unasked. */
const yieldsAt = (race: Race, grace: Grace, attempt: Attempt): number => {
  const at = overdueAt(race, attempt)
  const isInGrace = isOwn(attempt.route) && (race.isLate || attempt.since < grace.endsAt)
  const isHurried = race.hedge || race.candidates.some(({ route }) => route.fallback)
  return at < Infinity && isInGrace && isHurried ? Math.min(at, grace.nextOwnAt) : at
}

interface Option {
  readonly candidate: Candidate
  /** Compared in order; the lowest goes first. */
  readonly rank: ReadonlyArray<number>
  readonly isFresh: boolean
  /** A rate limit, the pace, its own attempt in flight or the grace period holds it back until then. Other routes go first meanwhile. */
  readonly heldUntil: number
  /** The end of the pause before a retry. It keeps its place meanwhile. */
  readonly pausedUntil: number
}

/** When an endpoint that has not answered may be asked again, beside the attempts that are still waiting for it. */
const repeatsAt = (race: Race, grace: Grace, flying: ReadonlyArray<Attempt>): number => {
  if (flying.some((attempt) => attempt.phase !== "sent" || !mayHedge(race, attempt))) return Infinity
  return Math.max(flying.length > 1 ? grace.endsAt : 0, ...flying.map((attempt) => overdueAt(race, attempt)))
}

const optionOf = (race: Race, grace: Grace, candidate: Candidate): Array<Option> => {
  const { attempts, elapsedMs, now } = race
  const { route, health } = candidate
  const tries = triesOn(race, route)
  const limitMs = cooldownLeft(health.account, now)
  const isRefused = limitMs > 0 && health.account.cooldown?.kind !== "rate-limited"
  if ((route.fallback && !grace.mayFallBack) || isRefused || tries.length >= MOST_TRIES || isRuledOut(race, route))
    return []

  const isCoolingDown = cooldownLeft(health.endpoint, now) > 0
  // The first choice is always tried, but after a failure a route that is known to work is the better bet.
  const isDoubtful = health.endpoint.hasReplied === false && (isCoolingDown || attempts.length > 0)
  // A vendor that hangs or fails with a key is no fresh hope without one.
  const otherTries = attempts.filter(
    (each) =>
      each.route.backend === route.backend &&
      each.route.endpointId !== route.endpointId &&
      (isFlying(each) || hasFailed(each)),
  )
  const waitMs = Math.max(limitMs, paceLeft(health.starts, route.pace, now))
  return [
    {
      candidate,
      rank: [
        Number(isCoolingDown) + Number(isDoubtful),
        tries.length + otherTries.length,
        tries.filter((each) => each.route === route).length,
      ],
      isFresh: tries.length + otherTries.length === 0 && !isCoolingDown,
      heldUntil: Math.max(
        elapsedMs + waitMs,
        repeatsAt(race, grace, tries.filter(isFlying)),
        route.isFound ? grace.foundKeysAt : 0,
      ),
      pausedUntil: (tries.at(-1)?.end?.at ?? -Infinity) + (RETRY_PAUSES_MS[tries.length] ?? 0),
    },
  ]
}

const byRank = (a: Option, b: Option): number =>
  a.rank.map((each, index) => each - (b.rank[index] ?? 0)).find(Boolean) ?? 0

/** An empty answer earns one more route. Those that are flying get as long again as they usually take. */
const afterEmpty = ({ attempts, elapsedMs }: Race, empty: Attempt, ready: ReadonlyArray<Option>): Step => {
  // A route that refused the call did not search.
  const others = attempts.filter(
    (each) => each.route.backend !== empty.route.backend && (!each.end?.refusal || hasFailed(each)),
  )
  const hadAnother = others.some((each) => attempts.indexOf(each) > attempts.indexOf(empty) || hasSearched(each))
  const another = hadAnother ? undefined : ready.find(({ isFresh }) => isFresh)
  if (another !== undefined) return { _tag: "Ask", candidate: another.candidate, withinMs: 0 }
  const ends = others.filter(isFlying).map((each) => Math.max(each.since, empty.end?.at ?? 0) + each.hedgeDelayMs)
  const ms = Math.max(...ends) - elapsedMs
  return ms > 0 ? { _tag: "Wait", ms } : { _tag: "Stop" }
}

/** A call that waits only for the pace books the next slot, so that calls are served in order and none is starved. */
const bookingOf = ({ elapsedMs, now }: Race, options: ReadonlyArray<Option>, limitAt: number): Step | undefined => {
  const latestAt = Math.min(limitAt, elapsedMs + LONGEST_BOOKING_MS)
  const [soonest, next] = options.toSorted((a, b) => a.heldUntil - b.heldUntil)
  if (soonest === undefined || soonest.heldUntil >= latestAt) return undefined
  const { route, health } = soonest.candidate
  if (elapsedMs + paceLeft(health.starts, route.pace, now) < soonest.heldUntil) return undefined
  // Other calls may book first. It then keeps to this route only while that is still the soonest.
  return {
    _tag: "Ask",
    candidate: soonest.candidate,
    withinMs: Math.ceil(Math.min(next?.heldUntil ?? latestAt, latestAt) - elapsedMs),
  }
}

/** What a call should do now. It is asked again after every step, and whenever an attempt reports. */
export const nextStep = (race: Race): Step => {
  const { attempts, elapsedMs, deadlineMs } = race
  const flying = attempts.filter(isFlying)
  const waitUntil = (...times: Array<number>): Step => {
    const isShortOfBudget = race.hedge && !race.hasHedgeBudget && flying.length > 0
    const soonest = Math.min(
      ...times.filter((at) => at > elapsedMs),
      isShortOfBudget ? elapsedMs + BUDGET_POLL_MS : Infinity,
    )
    if (soonest < deadlineMs) return { _tag: "Wait", ms: soonest - elapsedMs }
    const ms = deadlineMs + OVERTIME_MS - elapsedMs
    return flying.length > 0 && ms > 0 ? { _tag: "Wait", ms } : { _tag: "Stop" }
  }
  if (elapsedMs >= deadlineMs || (race.repeat === "never" && attempts.some(hasFailed))) return waitUntil()

  if (attempts.some(({ end }) => end?.refusal?.reason === "private-address")) return { _tag: "Stop" }

  const grace = graceOf(race)
  const empty = attempts.findLast(hasAnswered)
  const freeAt = Math.max(...flying.map((attempt) => yieldsAt(race, grace, attempt)))
  if (empty === undefined && freeAt > elapsedMs) return waitUntil(freeAt)

  const options = race.candidates.flatMap((candidate) => optionOf(race, grace, candidate)).sort(byRank)
  const ready = options.filter(({ heldUntil }) => heldUntil <= elapsedMs)
  if (empty !== undefined) return afterEmpty(race, empty, ready)

  const [best] = ready
  if (best === undefined) {
    const times = options.map(({ heldUntil }) => heldUntil)
    const isFallbackAhead = !grace.mayFallBack && race.candidates.some(({ route }) => route.fallback)
    const booking =
      flying.length === 0 ? bookingOf(race, options, isFallbackAhead ? grace.lastTurnAt : deadlineMs) : undefined
    return booking ?? waitUntil(...times, isFallbackAhead ? grace.endsAt : Infinity)
  }
  return best.pausedUntil > elapsedMs
    ? waitUntil(best.pausedUntil)
    : { _tag: "Ask", candidate: best.candidate, withinMs: 0 }
}
