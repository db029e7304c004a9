import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import * as Result from "effect/Result"
import { type Setback, setbacksOf } from "../../domain/routing/failures.ts"
import { hasRecovered } from "../../domain/routing/circuit.ts"
import { patienceMs } from "../../domain/routing/latency.ts"
import { type Candidate, nextStep, type Try } from "../../domain/routing/next-step.ts"
import type { OperationName, OutputOf } from "../../domain/backend/operations.ts"
import type { Route } from "../../domain/routing/routes.ts"
import { SECOND } from "../../domain/time.ts"
import { Health } from "../../services/Health.ts"
import { attempt, type AttemptServices, type Reply, steadyMs } from "./attempt.ts"
import { type Job, operationOn } from "./plan.ts"

/** However slow a route usually is, the next gets a chance after this share of the deadline. */
export const SHARE_OF_DEADLINE = 0.4

export interface Finish<Output> {
  readonly reply: Reply<Output> | undefined
  /** Why each route that failed or was resting gave no answer, in the routes' order. */
  readonly setbacks: ReadonlyArray<Setback>
  readonly asked: ReadonlyArray<Route>
}

/** Asks routes as `nextStep` says, until one answers or none is left. The other attempts are then interrupted. */
export const race = Effect.fnUntraced(function* <Name extends OperationName>(
  job: Job<Name>,
  routes: Arr.NonEmptyReadonlyArray<Route>,
  callStartedAt: number,
  isAnsweredElsewhere?: () => boolean,
): Effect.fn.Return<Finish<OutputOf<Name>>, never, AttemptServices> {
  const health = yield* Health
  const { repeat } = operationOn(job, routes[0])
  const deadlineMs = job.policy.timeoutSeconds * SECOND
  const hedge = job.policy.hedge && repeat === undefined
  const elapsed = Effect.map(steadyMs, (now) => now - callStartedAt)

  const tries: Array<Try> = []
  const fibers: Array<Fiber.Fiber<unknown>> = []
  const queuedAt = new Set<Route>()
  const anAttemptEnded = Latch.makeUnsafe()
  let candidates: ReadonlyArray<Candidate> = []
  let reply: Reply<OutputOf<Name>> | undefined
  const isWon = (): boolean => reply !== undefined && !reply.empty
  const isBeaten = (): boolean => isWon() || isAnsweredElsewhere?.() === true

  /** False when another call took the turn or the slot first. */
  const start = Effect.fnUntraced(function* (candidate: Candidate, longShot: boolean) {
    const { route } = candidate
    const ticket = yield* health.admit(candidate, operationOn(job, route).medianMs(job.input, route))
    if (ticket === undefined) return yield* Effect.as(Effect.yieldNow, false)
    const startMs = yield* elapsed
    const share = deadlineMs * SHARE_OF_DEADLINE
    const patience = Math.min(patienceMs(candidate.health.link, ticket.medianMs), share)
    // With no hedge to get past a route that hangs, it must leave the others some time.
    const mustYield =
      !hedge &&
      repeat === undefined &&
      routes.some((other) => other.linkId !== route.linkId && !tries.some((each) => each.route === other))
    const timeoutMs = Math.min(deadlineMs - startMs, route.timeoutMs ?? (mustYield ? share : Infinity))
    // A merge leaves its stragglers sooner than patience can grow to, and must still learn of one that hangs.
    const fairMs = isAnsweredElsewhere ? Math.min(patience, 2 * ticket.medianMs) : patience
    const reserved = Latch.makeUnsafe()
    const lane = { route, ticket, startMs, timeoutMs, fairMs, isBeaten, onReserved: reserved.open }
    const begun: Try = { route, startedAt: startMs, patienceMs: patience, longShot }
    const index = tries.push(begun) - 1

    const run = Effect.gen(function* () {
      const result = yield* Effect.result(attempt(job, lane))
      if (Result.isSuccess(result) && !isWon()) reply = result.success
      const end = { at: yield* elapsed, result: Result.isSuccess(result) ? ("empty" as const) : result.failure }
      tries[index] = { ...begun, end }
    }).pipe(Effect.ensuring(Effect.andThen(anAttemptEnded.open, reserved.open)))
    fibers.push(yield* Effect.forkChild(run, { startImmediately: true }))

    // The time that a slow store takes is not the route's, and must not start a hedge.
    yield* reserved.await
    const startedAt = yield* elapsed
    if (tries[index] === begun) tries[index] = { ...begun, startedAt }
    return true
  })

  const look = Effect.map(health.of(routes), (healths) => {
    candidates = Arr.zipWith(routes, healths, (route, health) => {
      if (health.account.rest?.kind === "rate-limited") queuedAt.add(route)
      return { route, health, queued: queuedAt.has(route) && !hasRecovered(health.account) }
    })
  })

  const steer = Effect.gen(function* () {
    let hasJustStarted = false
    while (!isWon()) {
      // While a new attempt is flying, the next step is to wait, whatever the routes' health.
      const isStale: boolean = anAttemptEnded.closeUnsafe() || !hasJustStarted
      hasJustStarted = false
      if (isStale) yield* look
      // An attempt that ended meanwhile has changed what was just read.
      if (anAttemptEnded.isOpen()) continue

      const [now, elapsedMs] = [yield* Clock.currentTimeMillis, yield* elapsed]
      const step = nextStep({ candidates, tries, hedge, repeatable: repeat !== "never", elapsedMs, deadlineMs, now })
      if (step._tag === "Stop") return
      if (step._tag === "Ask") hasJustStarted = yield* start(step.candidate, step.longShot)
      else yield* Effect.timeoutOption(anAttemptEnded.await, step.ms)
      const died = fibers.map((fiber) => fiber.pollUnsafe()).find((exit) => exit && Exit.isFailure(exit))
      if (died) return yield* Effect.asVoid(died)
    }
  })

  yield* Effect.ensuring(
    steer,
    Effect.suspend(() => Fiber.interruptAll(fibers)),
  )
  const setbacks = setbacksOf(candidates, tries, yield* Clock.currentTimeMillis)
  return { reply, setbacks, asked: tries.map(({ route }) => route) }
})
