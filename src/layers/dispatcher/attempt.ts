import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Metric from "effect/Metric"
import * as Option from "effect/Option"
import type { Answer, Cost } from "../../domain/backend/backend.ts"
import type { BackendError } from "../../domain/errors.ts"
import { errorOf, refusalOf } from "../../domain/routing/failures.ts"
import type { Lesson, Ticket } from "../../domain/routing/circuit.ts"
import { costOn, type Entry } from "../../domain/usage/ledger.ts"
import { type OperationName, type OutputOf, outputRules } from "../../domain/backend/operations.ts"
import type { Attempt } from "../../domain/results/results.ts"
import type { Route } from "../../domain/routing/routes.ts"
import { inWords } from "../../domain/time.ts"
import { refusal, type Refusal, unreadable } from "../../domain/backend/wire.ts"
import { Budget } from "../../services/Budget.ts"
import { CurrentCall } from "../../services/CallLog.ts"
import { Health } from "../../services/Health.ts"
import { Transport } from "../../services/Transport.ts"
import { exchange } from "../transport/exchange.ts"
import { type Job, operationOn } from "./plan.ts"

export type AttemptServices = Transport | Health | Budget

/** An attempt's place in its race. */
export interface Lane {
  readonly route: Route
  readonly ticket: Ticket
  /** Counted from the call's start. */
  readonly startMs: number
  readonly timeoutMs: number
  /** An attempt that ends sooner than this without an answer was not given a fair chance, and teaches nothing. */
  readonly fairMs: number
  /** Whether another attempt has answered, as opposed to the caller having left. */
  readonly isBeaten: () => boolean
  readonly onReserved?: Effect.Effect<unknown>
}

export interface Reply<Output> {
  readonly route: Route
  readonly value: Output
  readonly empty: boolean
}

/** Milliseconds on a clock that never jumps. */
export const steadyMs: Effect.Effect<number> = Effect.map(
  Clock.monotonicTimeNanos,
  (nanos) => Number(nanos / 1000n) / 1000,
)

const attemptMs = Metric.histogram("searchlayer_attempt_ms", {
  description: "Requests to backends, by backend, operation and outcome",
  boundaries: [100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000],
})
const spentUsd = Metric.counter("searchlayer_cost_usd", {
  description: "Spending, by backend and operation",
  incremental: true,
})

const noReplyIn = (ms: number): Refusal => refusal("timeout", { detail: `no reply in ${inWords(ms)}` })

const ask = Effect.fnUntraced(
  function* <Name extends OperationName>(job: Job<Name>, route: Route, _timeoutMs: number) {
    const transport = yield* Transport
    const now = yield* Clock.currentTimeMillis
    const { key, endpoint, options } = route
    const answer = yield* operationOn(job, route).run(job.input, {
      key,
      endpoint,
      options,
      now,
      send: (request) => exchange(transport, route, request),
    })
    const value = outputRules[job.operation].tidy(answer.value, now)
    return value === undefined ? yield* Effect.fail(unreadable) : { ...answer, value }
  },
  // A fault in one backend's code must not keep the next from answering.
  Effect.catchDefect(() => Effect.fail(refusal("upstream", { detail: "its reply could not be handled" }))),
  (effect, _job, _route, timeoutMs) =>
    Effect.timeoutOrElse(effect, {
      duration: timeoutMs,
      orElse: () => Effect.fail(noReplyIn(timeoutMs)),
    }),
  (effect, _job, route) =>
    Effect.mapError(effect, (error) => (error._tag === "Refusal" ? errorOf(route, error) : error)),
)

const lessonOf = (answered: boolean, refused: Refusal | undefined, ms: number, lane: Lane): Lesson => {
  const hadItsChance = ms >= Math.min(lane.fairMs, lane.route.timeoutMs ?? Infinity) - 1
  if (answered) return { _tag: "Answered", ms }
  if (refused !== undefined) return refused.kind === "timeout" && !hadItsChance ? { _tag: "Cancelled" } : refused
  return lane.isBeaten() && hadItsChance ? { _tag: "Overtaken", ms } : { _tag: "Cancelled" }
}

// A gateway's error, a cut connection or a reply that cannot be read: the vendor may have done the work all the same.
const mayHaveBeenServed = ({ kind, status }: Refusal): boolean =>
  kind === "upstream" && (status === undefined || status === 502 || status === 504)

/** A refused call costs nothing. One that we cut short may have been served all the same, so its price stands. */
const isChargedFor = (route: Route, refused: Refusal | undefined, repeatable: boolean): boolean =>
  refused === undefined ||
  (refused.kind === "timeout" ? !route.backend.timeoutsAreFree : !repeatable && mayHaveBeenServed(refused))

/** Settles what was reserved, and gives what this call is to be charged. A task is charged to the call that sees it end. */
const settle = Effect.fnUntraced(function* (
  route: Route,
  reserved: Entry | undefined,
  answer: Answer<unknown> | undefined,
  fallback: Cost | undefined,
) {
  const budget = yield* Budget
  const reported = answer?.cost && answer.cost.usd >= 0 ? costOn(route, answer.cost) : undefined
  if (answer?.task === undefined) {
    if (reserved) yield* budget.settle(reserved, reported ?? fallback)
    return reported ?? fallback
  }
  if (reserved) yield* budget.openTask(answer.task.id, reserved)
  return answer.task.done && reported && (yield* budget.closeTask(answer.task.id, reported)) ? reported : undefined
})

/** One request on one route: reserves its cost, asks, and however it ends, settles and records what was learnt. */
export const attempt = Effect.fnUntraced(
  function* <Name extends OperationName>(
    job: Job<Name>,
    lane: Lane,
  ): Effect.fn.Return<Reply<OutputOf<Name>>, BackendError, AttemptServices> {
    const { route, ticket } = lane
    const health = yield* Health
    const operation = operationOn(job, route)
    const price = operation.price && costOn(route, operation.price(job.input, route))
    const reservingAt = yield* steadyMs
    const reserved =
      price &&
      (yield* (yield* Budget)
        .reserve(route.backend.id, price, job.policy.budget)
        .pipe(Effect.tapError(() => health.learn(route, ticket, { _tag: "Cancelled" }))))
    yield* lane.onReserved ?? Effect.void

    // A slow store may have used up the time, or the race may have ended meanwhile.
    const startedAt = yield* steadyMs
    const timeoutMs = Math.max(0, lane.timeoutMs - (startedAt - reservingAt))
    let wasSent = false
    const send = Effect.suspend(() => {
      wasSent = timeoutMs > 0
      return wasSent ? ask(job, route, timeoutMs) : Effect.fail(errorOf(route, noReplyIn(lane.timeoutMs)))
    })
    const exit = yield* Effect.exit(Effect.interruptible(send))
    const ms = (yield* steadyMs) - startedAt
    const answer = Exit.isSuccess(exit) ? exit.value : undefined
    const error = Exit.isFailure(exit) ? Option.getOrUndefined(Cause.findErrorOption(exit.cause)) : undefined
    const refused = error && refusalOf(error)

    const isCharged = answer !== undefined || (wasSent && isChargedFor(route, refused, operation.repeat !== "never"))
    const cost = yield* settle(route, reserved, answer, isCharged ? price : undefined)
    yield* health.learn(route, ticket, lessonOf(answer !== undefined, refused, ms, lane))

    const empty = answer !== undefined && (outputRules[job.operation].isEmpty?.(answer.value, job.input) ?? false)
    const outcome: Attempt["outcome"] = answer ? (empty ? "empty" : "ok") : (refused?.kind ?? "cancelled")
    const log = yield* CurrentCall
    log?.attempts.push({ backend: route.backend.id, outcome, ms: Math.round(ms), startMs: Math.round(lane.startMs) })
    log?.charge(cost?.usd ?? 0, cost?.credits)
    const labels = { backend: route.backend.id, operation: job.operation }
    yield* Effect.annotateCurrentSpan({ ...labels, outcome, keyless: route.key === undefined })
    yield* Metric.update(Metric.withAttributes(attemptMs, { ...labels, outcome }), ms)
    if (cost?.usd) yield* Metric.update(Metric.withAttributes(spentUsd, labels), cost.usd)

    return { route, value: (yield* exit).value, empty }
  },
  Effect.uninterruptible,
  Effect.withSpan("searchlayer.attempt", {}, { captureStackTrace: false }),
)
