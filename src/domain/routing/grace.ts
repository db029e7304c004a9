// The user's own backends get the first seconds of a call, and each is asked before any keyless fallback.
import { cooldownLeft, graceMs, isProbeDue, paceLeft } from "./circuit.ts"
import { type Candidate, hasAnswered, hasFailed, isFlying, isRuledOut, type Race, triesOn } from "./race.ts"
import { isOwn, type Route } from "./routes.ts"

export interface Grace {
  readonly endsAt: number
  /** By then the next of the user's backends is asked, however slow the present one usually is. */
  readonly nextOwnAt: number
  /** The latest that a call may wait for the pace of one of them. */
  readonly lastTurnAt: number
  /** Until then a key that was only found is not spent, since a backend that the settings give can still answer. */
  readonly foundKeysAt: number
  readonly mayFallBack: boolean
}

const FAILURES_TO_LEAVE = 2

const canAnswerBy = (endsAt: number, race: Race, { route, health }: Candidate): boolean => {
  const { elapsedMs, deadlineMs, now } = race
  const tries = triesOn(race, route)
  if (tries.some(isFlying)) return true
  if (isRuledOut(race, route) || tries.filter(hasFailed).length >= FAILURES_TO_LEAVE) return false
  if (cooldownLeft(health.endpoint, now) > 0 && !isProbeDue(health.endpoint, route, now)) return false

  const [cooldownMs, paceMs] = [cooldownLeft(health.account, now), paceLeft(health.starts, route.pace, now)]
  if (cooldownMs > 0) return health.account.cooldown?.kind === "rate-limited" && elapsedMs + cooldownMs <= endsAt
  // The pace is a queue of our own, so it uses up none of the grace period.
  return paceMs === 0 || elapsedMs + paceMs <= deadlineMs / 2
}

/** The time of the slowest of these routes, but never more than half the deadline. */
export const gracePeriodMs = (routes: ReadonlyArray<Route>, deadlineMs: number): number =>
  Math.min(Math.max(0, ...routes.map(graceMs)), deadlineMs / 2)

export const graceOf = (race: Race): Grace => {
  const { candidates, attempts, elapsedMs, deadlineMs, isLate } = race
  const own = candidates.filter(({ route }) => isOwn(route))
  const asked = attempts.filter(({ route, phase }) => isOwn(route) && phase !== "queued")
  const startsAt = isLate ? 0 : asked[0]?.since
  const ms = gracePeriodMs(
    own.map(({ route }) => route),
    deadlineMs,
  )
  const endsAt = Math.min((startsAt ?? 0) + ms, deadlineMs / 2)

  const able = own.filter((candidate) => canAnswerBy(endsAt, race, candidate))
  const backendsIn = (among: ReadonlyArray<Candidate>): number => new Set(among.map(({ route }) => route.backend)).size
  const unasked = able.filter(({ route }) => !attempts.some((attempt) => attempt.route.backend === route.backend))
  const isOver = (startsAt !== undefined && elapsedMs >= endsAt) || able.length === 0
  // Those not asked yet are spread over the second half.
  const nextOwnAt = endsAt - ((ms / 2) * backendsIn(unasked)) / Math.max(1, backendsIn(own))
  const lastTurnAt = startsAt === undefined ? deadlineMs / 2 : endsAt
  return {
    endsAt,
    nextOwnAt,
    lastTurnAt,
    foundKeysAt: able.every(({ route }) => route.isFound) ? 0 : startsAt === undefined ? lastTurnAt : nextOwnAt,
    mayFallBack: !asked.some(hasAnswered) && isOver,
  }
}
