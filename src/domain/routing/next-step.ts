import type { BackendError } from "../errors.ts"
import { paceLeft, restLeft, type RouteHealth, SHORTEST_REST_MS, turnLeft } from "./circuit.ts"
import { LONGEST_PATIENCE_MS, SHORTEST_PATIENCE_MS } from "./latency.ts"
import type { Route } from "./routes.ts"
import { CONNECT_TIMED_OUT, CONNECTION_CLOSED } from "../backend/wire.ts"

export interface Candidate {
  readonly route: Route
  readonly health: RouteHealth
  /** This call has met the route's rate limit, so it waits its turn there. */
  readonly queued: boolean
}

/** One attempt of this call. Its times count from the call's start. */
export interface Try {
  readonly route: Route
  readonly startedAt: number
  readonly patienceMs: number
  /** Its route has never connected, or is resting after an outage. */
  readonly longShot: boolean
  readonly end?: { readonly at: number; readonly result: BackendError | "empty" }
}

export interface Race {
  readonly candidates: ReadonlyArray<Candidate>
  readonly tries: ReadonlyArray<Try>
  readonly hedge: boolean
  readonly repeatable: boolean
  readonly elapsedMs: number
  readonly deadlineMs: number
  /** The wall clock, by which rests are kept. */
  readonly now: number
}

export type Step =
  | { readonly _tag: "Ask"; readonly candidate: Candidate; readonly longShot: boolean }
  /** Until then, or until an attempt ends. */
  | { readonly _tag: "Wait"; readonly ms: number }
  | { readonly _tag: "Stop" }

const MOST_TRIES = 3
const RETRY_PAUSES_MS = [0, 100, 400]
const TURN_POLL_MS = 25

// In the order in which they are asked.
const Rank = { fresh: 0, again: 1, neverConnected: 2, resting: 3, neverConnectedAgain: 4 } as const

const errorOf = ({ end }: Try): BackendError | undefined => (end?.result === "empty" ? undefined : end?.result)
const isFlying = ({ end }: Try): boolean => end === undefined
const isOutage = (error: BackendError | undefined): boolean =>
  error?._tag === "UpstreamFailure" || error?._tag === "Unreachable" || error?._tag === "TimedOut"

/** A refusal uses up no try. */
const isUsedUp = (each: Try): boolean => isFlying(each) || isOutage(errorOf(each))

/** Whether asking again cannot help, given what this call has seen. */
const isRuledOut = ({ route }: Candidate, tries: ReadonlyArray<Try>): boolean =>
  tries.some((each) => {
    const error = errorOf(each)
    if (each.end?.result === "empty" || error?._tag === "PageUnavailable") return each.route.backend === route.backend
    if (error?.detail === CONNECT_TIMED_OUT) return each.route.linkId === route.linkId
    return error !== undefined && error._tag !== "RateLimited" && !isOutage(error) && each.route.id === route.id
  })

/** What is left of a wait that this call was told of. It holds even if the store could not keep the rest. */
const toldToWait = (route: Route, tries: ReadonlyArray<Try>, elapsedMs: number): number => {
  const { end } = tries.findLast((each) => each.route === route) ?? {}
  const isLimited = typeof end?.result === "object" && end.result._tag === "RateLimited"
  return isLimited ? Math.max(0, end.at + Math.max(end.result.retryAfterMs ?? 0, SHORTEST_REST_MS) - elapsedMs) : 0
}

const isInOutage = ({ health: { link } }: Candidate, now: number): boolean =>
  link.rest !== undefined && restLeft(link.rest, now) + turnLeft(link, now) > 0

/** When an attempt that a cap or the pace let no hedge follow counts as unanswered a second time. */
const secondSilenceMs = ({ patienceMs }: Try): number => Math.max(2 * patienceMs, LONGEST_PATIENCE_MS)

const silences = (each: Try, elapsedMs: number): number =>
  isFlying(each) && !each.route.fallback
    ? [each.patienceMs, secondSilenceMs(each)].filter((ms) => elapsedMs >= each.startedAt + ms).length
    : 0

/** Keyless fallbacks wait until the user's own routes have failed, are resting, or have left two attempts unanswered. */
const mayFallBack = ({ candidates, tries, elapsedMs, deadlineMs, now }: Race): boolean => {
  if (tries.some(({ route, end }) => !route.fallback && end?.result === "empty")) return false
  const isOut = (candidate: Candidate): boolean => {
    const { route, health } = candidate
    const onLink = tries.filter((each) => each.route.linkId === route.linkId)
    if (onLink.some((each) => isOutage(errorOf(each)))) return true
    // Whatever holds a hedge back, the attempt that is flying has not failed.
    if (onLink.some((each) => isFlying(each) && !each.longShot)) return false
    const isRefusing = health.account.rest && restLeft(health.account.rest, now) + turnLeft(health.account, now) > 0
    const heldMs = Math.max(paceLeft(health.starts, route.pace, now), toldToWait(route, tries, elapsedMs))
    const isHeldTooLong = heldMs > 0 && elapsedMs + heldMs > deadlineMs / 2
    return isRuledOut(candidate, tries) || isInOutage(candidate, now) || isRefusing || isHeldTooLong
  }
  const unanswered = tries.reduce((sum, each) => sum + silences(each, elapsedMs), 0)
  return unanswered >= 2 || candidates.every((each) => each.route.fallback || isOut(each))
}

interface Option {
  readonly candidate: Candidate
  readonly rank: number
  readonly used: number
  /** How many of those tries were with this key. */
  readonly usedKey: number
  /** How long a rate limit, a turn or the pace holds it back. Other routes go first meanwhile. */
  readonly heldMs: number
  /** What is left of the pause before a retry. It keeps its place meanwhile. */
  readonly pauseMs: number
}

const optionOf = (candidate: Candidate, index: number, { tries, elapsedMs, now }: Race): Option | undefined => {
  const { route, health, queued } = candidate
  const { account, link } = health
  const accountRest = restLeft(account.rest, now)
  if (isRuledOut(candidate, tries) || (accountRest > 0 && account.rest?.kind !== "rate-limited")) return undefined

  // A pool's keys share their tries, as they share the endpoint.
  const used = tries.filter((each) => each.route.linkId === route.linkId && isUsedUp(each))
  const inOutage = isInOutage(candidate, now)
  if (used.length >= MOST_TRIES || (inOutage && used[0]?.longShot)) return undefined

  // A kept connection that the server had closed says nothing of the server.
  const wasStale =
    used.length === 1 && link.connects === true && used.every((each) => errorOf(each)?.detail === CONNECTION_CLOSED)
  const fresh = used.length === 0 || wasStale
  const doubtful = fresh ? link.connects === false && (index > 0 || tries.length > 0) : link.connects !== true
  // A vendor that hangs or fails with a key is no fresh hope without one.
  const isSuspect = tries.some((each) => each.route.backend === route.backend && !used.includes(each) && isUsedUp(each))
  const rankIfSound = fresh && !isSuspect ? Rank.fresh : Rank.again
  const rankIfDoubtful = fresh ? Rank.neverConnected : Rank.neverConnectedAgain
  const rank = inOutage ? Rank.resting : doubtful ? rankIfDoubtful : rankIfSound
  const turn = account.rest !== undefined || queued ? Math.min(turnLeft(account, now), TURN_POLL_MS) : 0
  const failedAt = used.at(-1)?.end?.at
  return {
    candidate,
    rank,
    used: fresh ? 0 : used.length,
    usedKey: fresh ? 0 : used.filter((each) => each.route === route).length,
    heldMs: Math.max(accountRest, turn, paceLeft(health.starts, route.pace, now), toldToWait(route, tries, elapsedMs)),
    pauseMs: fresh || failedAt === undefined ? 0 : failedAt + (RETRY_PAUSES_MS[used.length] ?? 0) - elapsedMs,
  }
}

const byPromise = (a: Option, b: Option): number => {
  const connects = ({ rank, candidate }: Option): number =>
    Number(rank === Rank.resting && candidate.health.link.connects === true)
  return a.rank - b.rank || a.used - b.used || a.usedKey - b.usedKey || connects(b) - connects(a)
}

/** The routes that could be asked, the most promising first. */
const optionsOf = (race: Race): Array<Option> => {
  const fallBack = mayFallBack(race)
  return race.candidates
    .flatMap((candidate, index) => ((fallBack || !candidate.route.fallback) && optionOf(candidate, index, race)) || [])
    .sort(byPromise)
}

const ask = ({ candidate, rank, used }: Option): Step => {
  // The user's own backend gets its full time again: a quick hedge of that would be a third paid request.
  const isOwnAgain = used > 0 && !candidate.route.fallback
  return { _tag: "Ask", candidate, longShot: rank >= Rank.neverConnected && !isOwnAgain }
}

/** An empty answer earns one more route. Those that are flying get as long again as they usually take. */
const afterEmpty = (race: Race, empty: Try, emptyAt: number): Step => {
  const { tries, elapsedMs } = race
  // A route that refused the call did not search.
  const others = tries.filter(
    (each) => each.route.backend !== empty.route.backend && (!errorOf(each) || isOutage(errorOf(each))),
  )
  const hadAnother = others.some((each) => tries.indexOf(each) > tries.indexOf(empty) || each.end?.result === "empty")
  const another = hadAnother
    ? undefined
    : optionsOf(race).find(({ rank, heldMs }) => (rank === Rank.fresh || rank === Rank.neverConnected) && heldMs === 0)
  if (another !== undefined) return ask(another)
  const ends = others.filter(isFlying).map((each) => Math.max(each.startedAt, emptyAt) + each.patienceMs)
  const ms = Math.max(...ends) - elapsedMs
  return ms > 0 ? { _tag: "Wait", ms } : { _tag: "Stop" }
}

/** What a call should do now. It is asked again after every step, and whenever an attempt ends. */
export const nextStep = (race: Race): Step => {
  const { tries, elapsedMs } = race
  const flying = tries.filter(isFlying)
  const timeLeft = race.deadlineMs - elapsedMs
  // Every attempt ends by itself at the deadline.
  const finish: Step = flying.length > 0 ? { _tag: "Wait", ms: Infinity } : { _tag: "Stop" }
  const wait = (ms: number): Step => (ms < timeLeft ? { _tag: "Wait", ms } : finish)
  if (timeLeft <= 0 || (!race.repeatable && tries.some((each) => isOutage(errorOf(each))))) return finish

  const empty = tries.find(({ end }) => end?.result === "empty")
  if (empty?.end !== undefined) return afterEmpty(race, empty, empty.end.at)
  if (flying.length > 0 && !race.hedge) return finish
  const after = (each: Try, ms: number): number => each.startedAt + ms - elapsedMs
  const dueIn = Math.max(
    0,
    ...flying.map((each) => after(each, each.longShot ? SHORTEST_PATIENCE_MS : each.patienceMs)),
  )
  if (dueIn > 0) return wait(dueIn)

  const options = optionsOf(race)
  const best = options.find(({ heldMs }) => heldMs === 0)
  if (best !== undefined) return best.pauseMs > 0 ? wait(best.pauseMs) : ask(best)
  const secondSilences = flying.map((each) => after(each, secondSilenceMs(each))).filter((ms) => ms > 0)
  return wait(Math.min(...options.map(({ heldMs }) => heldMs), ...secondSilences))
}
