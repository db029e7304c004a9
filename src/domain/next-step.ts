import type { BackendError } from "./errors.ts"
import { paceLeft, restLeft, type RouteHealth, turnLeft } from "./health.ts"
import { SHORTEST_PATIENCE_MS } from "./latency.ts"
import type { Route } from "./routes.ts"
import { CONNECT_TIMED_OUT, CONNECTION_CLOSED } from "./wire.ts"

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

/** Whether asking again cannot help, given what this call has seen. */
const isRuledOut = ({ route }: Candidate, tries: ReadonlyArray<Try>): boolean =>
  tries.some((each) => {
    const error = errorOf(each)
    if (each.end?.result === "empty" || error?._tag === "PageUnavailable") return each.route.backend === route.backend
    if (error?.detail === CONNECT_TIMED_OUT) return each.route.linkId === route.linkId
    return error !== undefined && error._tag !== "RateLimited" && !isOutage(error) && each.route.id === route.id
  })

const isInOutage = ({ health: { link } }: Candidate, now: number): boolean =>
  link.rest !== undefined && restLeft(link.rest, now) + turnLeft(link, now) > 0

/** Keyless fallbacks wait until the user's own routes have failed, are resting, or have left two attempts unanswered. */
const mayFallBack = ({ candidates, tries, elapsedMs, now }: Race): boolean => {
  const ownTries = tries.filter(({ route }) => !route.fallback)
  if (ownTries.some(({ end }) => end?.result === "empty")) return false
  const unanswered = ownTries.filter((each) => isFlying(each) && elapsedMs >= each.startedAt + each.patienceMs)
  const hasFailed = (candidate: Candidate): boolean =>
    isRuledOut(candidate, tries) ||
    ownTries.some((each) => each.route.linkId === candidate.route.linkId && isOutage(errorOf(each)))
  const isResting = (candidate: Candidate): boolean => {
    const { account } = candidate.health
    return (
      isInOutage(candidate, now) ||
      (account.rest !== undefined && restLeft(account.rest, now) + turnLeft(account, now) > 0)
    )
  }
  return unanswered.length >= 2 || candidates.every((each) => each.route.fallback || hasFailed(each) || isResting(each))
}

interface Option {
  readonly candidate: Candidate
  readonly rank: number
  readonly used: number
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

  // A refusal uses up no try, and a pool's keys share their tries, as they share the endpoint.
  const used = tries.filter((each) => each.route.linkId === route.linkId && (isFlying(each) || isOutage(errorOf(each))))
  const inOutage = isInOutage(candidate, now)
  if (used.length >= MOST_TRIES || (inOutage && used[0]?.longShot)) return undefined

  // A kept connection that the server had closed says nothing of the server.
  const wasStale =
    used.length === 1 && link.connects === true && used.every((each) => errorOf(each)?.detail === CONNECTION_CLOSED)
  const fresh = used.length === 0 || wasStale
  const doubtful = link.connects === false && (index > 0 || tries.length > 0)
  const rank = inOutage
    ? Rank.resting
    : doubtful
      ? fresh
        ? Rank.neverConnected
        : Rank.neverConnectedAgain
      : fresh
        ? Rank.fresh
        : Rank.again
  const turn = account.rest !== undefined || queued ? Math.min(turnLeft(account, now), TURN_POLL_MS) : 0
  const failedAt = used.at(-1)?.end?.at
  return {
    candidate,
    rank,
    used: fresh ? 0 : used.length,
    heldMs: Math.max(accountRest, turn, paceLeft(health.starts, route.pace, now)),
    pauseMs: fresh || failedAt === undefined ? 0 : failedAt + (RETRY_PAUSES_MS[used.length] ?? 0) - elapsedMs,
  }
}

const byPromise = (a: Option, b: Option): number => {
  const connects = ({ rank, candidate }: Option): number =>
    Number(rank === Rank.resting && candidate.health.link.connects === true)
  return a.rank - b.rank || a.used - b.used || connects(b) - connects(a)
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

  const patienceLeft = (each: Try): number =>
    each.startedAt + (each.longShot ? SHORTEST_PATIENCE_MS : each.patienceMs) - elapsedMs
  const dueIn = Math.max(0, ...flying.map(patienceLeft))
  const empty = tries.find(({ end }) => end?.result === "empty")
  if (empty !== undefined) {
    // An empty answer earns one more route, for as long as that route usually takes.
    const others = tries.filter(({ route }) => route.backend !== empty.route.backend)
    if (others.some(isFlying) && dueIn > 0) return { _tag: "Wait", ms: dueIn }
    if (others.some((each) => isFlying(each) || tries.indexOf(each) > tries.indexOf(empty))) return { _tag: "Stop" }
  } else if (flying.length > 0 && !race.hedge) return finish
  else if (dueIn > 0) return wait(dueIn)

  const fallBack = mayFallBack(race)
  const options = race.candidates
    .flatMap((candidate, index) => ((fallBack || !candidate.route.fallback) && optionOf(candidate, index, race)) || [])
    .sort(byPromise)
  const best = options.find(({ heldMs }) => heldMs === 0)
  if (empty !== undefined && best?.rank !== Rank.fresh) return { _tag: "Stop" }
  if (best === undefined) return wait(Math.min(...options.map(({ heldMs }) => heldMs)))
  if (best.pauseMs > 0) return wait(best.pauseMs)
  return { _tag: "Ask", candidate: best.candidate, longShot: best.rank >= Rank.neverConnected }
}
