import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import type { OperationName, OutputOf } from "../../domain/backend/operations.ts"
import { failuresOf, type RouteFailure, silenceOf } from "../../domain/routing/failures.ts"
import { hedgeDelayMs } from "../../domain/routing/latency.ts"
import { nextStep, SHARE_OF_DEADLINE } from "../../domain/routing/next-step.ts"
import { type Attempt, type Candidate, hasAnswered, isFlying, overtakenIn } from "../../domain/routing/race.ts"
import { type Job, operationOf, type Route } from "../../domain/routing/routes.ts"
import { SECOND } from "../../domain/time.ts"
import type { Budget } from "../../services/Budget.ts"
import type { Calls } from "../../services/Calls.ts"
import { Health } from "../../services/Health.ts"
import type { Transport } from "../../services/Transport.ts"
import { makeAttempt, type Reply } from "./attempt.ts"
import { makeBackground } from "./background.ts"
import { makeHedgeBudget } from "./hedge-budget.ts"
import type { Stopwatch } from "./stopwatch.ts"

export interface Finish<Output> {
  readonly reply: Reply<Output> | undefined
  /** The reply is empty, and a route that should have confirmed that did not answer. */
  readonly isDoubtful: boolean
  readonly failures: ReadonlyArray<RouteFailure>
  readonly asked: ReadonlyArray<Route>
}

export interface RaceOptions {
  /** The race is given up when this ends. */
  readonly until?: Effect.Effect<unknown>
  /** The user's own routes have had their time since the call began. */
  readonly isLate?: boolean
}

/** Asks routes as `nextStep` says, until one answers or none is left. The other attempts are then interrupted. */
export type Race = <Name extends OperationName>(
  job: Job<Name>,
  routes: readonly [Route, ...Array<Route>],
  elapsed: Stopwatch,
  options?: RaceOptions,
) => Effect.Effect<Finish<OutputOf<Name>>>

type Report<Output> =
  | {
      readonly _tag: "Changed"
      readonly index: number
      readonly change: Partial<Attempt>
      readonly reply?: Reply<Output> | undefined
    }
  | { readonly _tag: "GivenUp" }

type Services = Transport | Health | Budget | Calls | Scope.Scope

export const makeRace: Effect.Effect<Race, never, Services> = Effect.gen(function* () {
  const health = yield* Health
  const attempt = yield* makeAttempt
  const background = yield* makeBackground
  const hedgeBudget = yield* makeHedgeBudget

  return Effect.fnUntraced(function* <Name extends OperationName>(
    job: Job<Name>,
    routes: readonly [Route, ...Array<Route>],
    elapsed: Stopwatch,
    { until, isLate = false }: RaceOptions = {},
  ) {
    const deadlineMs = job.policy.timeoutSeconds * SECOND
    const rules = { hedge: job.policy.hedge, repeat: operationOf(job, routes[0].backend).repeat, isLate, deadlineMs }
    const reports = yield* Queue.make<Report<OutputOf<Name>>>()
    let candidates = yield* health.of(routes)
    let attempts: ReadonlyArray<Attempt> = []
    let fibers: ReadonlyArray<Fiber.Fiber<unknown, unknown>> = []
    let reply: Reply<OutputOf<Name>> | undefined
    let isGivenUp = false

    const start = Effect.fnUntraced(function* (candidate: Candidate, withinMs: number) {
      const { route } = candidate
      const permit = yield* health.admit(candidate, withinMs)
      if (permit === undefined) return void (candidates = yield* health.of(routes))
      if (attempts.some((each) => isFlying(each) && !each.route.backend.direct)) yield* hedgeBudget.spend

      const delayMs = Math.min(hedgeDelayMs(permit.endpoint, route.medianMs), deadlineMs * SHARE_OF_DEADLINE)
      const index = attempts.length
      attempts = [...attempts, { route, permit, hedgeDelayMs: delayMs, phase: "queued", since: elapsed() }]
      const report = (change: Partial<Attempt>, answer?: Reply<OutputOf<Name>>): void =>
        void Queue.offerUnsafe(reports, { _tag: "Changed", index, change, reply: answer })
      const asking = Effect.suspend(() => attempt({ job, route, permit, elapsed, report }))
      const running = (permit.waitMs > 0 ? Effect.delay(asking, permit.waitMs) : asking).pipe(
        Effect.catch((refusal) => Effect.sync(() => report({ end: { at: elapsed(), refusal } }))),
        Effect.catchDefect((defect) => Queue.failCause(reports, Cause.die(defect))),
      )
      fibers = [...fibers, yield* background.fork(running)]
    }, Effect.uninterruptible)

    const receive = (report: Report<OutputOf<Name>>): void => {
      if (report._tag === "GivenUp") return void (isGivenUp = true)
      const end = report.reply && { end: { at: elapsed() } }
      attempts = attempts.map((each, index) => (index === report.index ? { ...each, ...report.change, ...end } : each))
      if (reply?.empty !== false) reply = report.reply ?? reply
    }

    const steer = Effect.gen(function* () {
      // Health is read again only when it may have changed and a decision may rest on it.
      let isStale = false
      for (;;) {
        const received = yield* Queue.clear(reports)
        received.forEach(receive)
        if (reply?.empty === false || isGivenUp) return
        isStale ||= received.some((report) => report._tag === "Changed" && (report.change.end ?? report.reply))
        if (isStale) {
          isStale = false
          candidates = yield* health.of(routes)
          continue
        }
        const [now, hasHedgeBudget] = [yield* Clock.currentTimeMillis, yield* hedgeBudget.hasOne]
        const step = nextStep({ ...rules, candidates, attempts, hasHedgeBudget, elapsedMs: elapsed(), now })
        if (step._tag === "Stop") return
        if (step._tag === "Ask") yield* start(step.candidate, step.withinMs)
        else isStale = (yield* Effect.timeoutOption(Queue.peek(reports), Math.ceil(step.ms)))._tag === "None"
      }
    })

    yield* hedgeBudget.earn
    if (until) yield* Effect.forkChild(Effect.andThen(until, Queue.offer(reports, { _tag: "GivenUp" })))
    yield* Effect.ensuring(
      steer,
      Effect.suspend(() =>
        fibers.every((fiber) => fiber.pollUnsafe()) ? Effect.void : background.briefly(Fiber.interruptAll(fibers)),
      ),
    )

    const elapsedMs = elapsed()
    for (const each of overtakenIn(attempts, elapsedMs))
      yield* background.briefly(health.record(each.route, each.permit, silenceOf(each, elapsedMs)))
    return {
      reply,
      isDoubtful: reply?.empty === true && !attempts.every(hasAnswered),
      failures: failuresOf({ candidates, attempts, elapsedMs, now: yield* Clock.currentTimeMillis }),
      asked: attempts.map(({ route }) => route),
    }
  })
})
