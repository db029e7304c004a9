import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { InputOf, OperationName, OutputOf } from "../../domain/backend/operations.ts"
import type { SearchError } from "../../domain/errors.ts"
import { unknownHealth } from "../../domain/routing/circuit.ts"
import { errorOf } from "../../domain/routing/errors.ts"
import { callError, failoverNotes, storeTooSlow } from "../../domain/routing/failures.ts"
import { isMerged } from "../../domain/routing/merge.ts"
import type { Plan } from "../../domain/routing/plan.ts"
import type { Job } from "../../domain/routing/routes.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import type { Budget } from "../../services/Budget.ts"
import type { Cache } from "../../services/Cache.ts"
import { Calls } from "../../services/Calls.ts"
import { type Dispatched, Dispatcher } from "../../services/Dispatcher.ts"
import { Health } from "../../services/Health.ts"
import { Planner } from "../../services/Planner.ts"
import type { Transport } from "../../services/Transport.ts"
import { makeAttempt } from "./attempt.ts"
import { cacheKeyOf, countOf, type Fetched, makeCached } from "./cached.ts"
import { makeMerge } from "./merge.ts"
import { makeRace } from "./race.ts"
import { makeSingleFlight } from "./single-flight.ts"
import { type Stopwatch, stopwatch } from "./stopwatch.ts"

/** The race keeps the deadline itself. Only a store that has stalled can hold a call this much longer. */
const OVERTIME_MS = 0.7 * SECOND

/** Calls share a request only if it would go the same way for each of them. */
const flightKeyOf = (job: Job, { routes }: Plan, cacheKey: string): string => {
  const { timeoutSeconds, cacheTtlMinutes, fresh } = job.policy
  return [
    cacheKey,
    countOf(job),
    timeoutSeconds,
    cacheTtlMinutes,
    fresh,
    ...routes.map(({ accountId }) => accountId),
  ].join(" ")
}

export const layerDispatcher: Layer.Layer<Dispatcher, never, Planner | Cache | Transport | Health | Budget | Calls> =
  Layer.effect(
    Dispatcher,
    Effect.gen(function* () {
      const planner = yield* Planner
      const health = yield* Health
      const calls = yield* Calls
      const attempt = yield* makeAttempt
      const race = yield* makeRace
      const merge = yield* makeMerge(race)
      const cached = yield* makeCached
      const singleFlight = yield* makeSingleFlight

      /** Gets an answer from the routes, or under `merge` several, and tells the user what failover hid. */
      const fetch = Effect.fnUntraced(function* <Name extends OperationName>(
        job: Job<Name>,
        plan: Plan,
        elapsed: Stopwatch,
      ): Effect.fn.Return<Fetched<OutputOf<Name>>, SearchError> {
        const finishes = isMerged(job)
          ? yield* merge(job, plan.routes, elapsed)
          : [yield* race(job, plan.routes, elapsed)]
        const replies = finishes.flatMap(({ reply }) => reply ?? [])
        const failures = finishes.flatMap((finish) => finish.failures)
        if (!Arr.isArrayNonEmpty(replies)) return yield* callError(plan, failures)

        yield* calls.record({
          notes: failoverNotes(
            plan,
            failures,
            finishes.flatMap(({ asked }) => asked),
          ),
        })
        return {
          answers: Arr.map(replies, ({ route, value }) => ({
            backend: route.backend.id,
            value,
            unapplied: route.unapplied,
          })),
          isDoubtful: replies.every(({ empty }) => empty) && finishes.some(({ isDoubtful }) => isDoubtful),
        }
      })

      const dispatch = Effect.fnUntraced(function* <Name extends OperationName>(
        operation: Name,
        input: InputOf<Name>,
        policy: Policy,
      ): Effect.fn.Return<Dispatched<OutputOf<Name>>, SearchError> {
        const job = { operation, input, policy }
        const elapsed = yield* stopwatch
        const plan = yield* planner.plan(job, "words" in input ? String(input.words) : JSON.stringify(input))
        yield* calls.record({
          keys: plan.routes.flatMap(({ key, login }) => [key ?? [], login?.password ?? []].flat()),
        })

        const key = cacheKeyOf(job, plan.routes)
        const { value, isShared } = yield* fetch(job, plan, elapsed).pipe(
          cached(job, key),
          Effect.timeoutOrElse({
            duration: policy.timeoutSeconds * SECOND + OVERTIME_MS,
            orElse: () => Effect.fail(errorOf(plan.routes[0], storeTooSlow)),
          }),
          singleFlight(flightKeyOf(job, plan, key)),
        )
        const source = isShared ? "shared" : value.source
        if (source !== "network") yield* calls.record({ reused: value.answers.map(({ backend }) => backend) })
        return { answers: value.answers, source }
      })

      const check: Dispatcher["Service"]["check"] = Effect.fnUntraced(function* (job, route) {
        const [{ health: known } = { health: unknownHealth }] = yield* health.of([route])
        const request = {
          job,
          route,
          permit: { ...known, isProbe: false, waitMs: 0 },
          elapsed: yield* stopwatch,
          report: () => {},
        }
        yield* Effect.mapError(attempt(request), (refused) => errorOf(route, refused))
        yield* health.reset(route)
      })

      return Dispatcher.of({ dispatch, check })
    }),
  )
