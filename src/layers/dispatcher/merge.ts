import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { OperationName, OutputOf } from "../../domain/backend/operations.ts"
import { failuresOf } from "../../domain/routing/failures.ts"
import { gracePeriodMs } from "../../domain/routing/grace.ts"
import { mergedGroups } from "../../domain/routing/merge.ts"
import type { Job, Route } from "../../domain/routing/routes.ts"
import { SECOND } from "../../domain/time.ts"
import { Calls } from "../../services/Calls.ts"
import { Health } from "../../services/Health.ts"
import type { Finish, Race } from "./race.ts"
import type { Stopwatch } from "./stopwatch.ts"

const STRAGGLER_MS = 1.5 * SECOND
const STRAGGLER_AFTER_EMPTY_MS = 5 * SECOND

type Routes = readonly [Route, ...Array<Route>]

/** One race for each of several backends, at once. The routes left over are raced only if none of those answers. */
export type Merge = <Name extends OperationName>(
  job: Job<Name>,
  routes: Routes,
  elapsed: Stopwatch,
) => Effect.Effect<ReadonlyArray<Finish<OutputOf<Name>>>>

export const makeMerge = Effect.fnUntraced(function* (race: Race): Effect.fn.Return<Merge, never, Health | Calls> {
  const health = yield* Health
  const calls = yield* Calls

  return Effect.fnUntraced(function* <Name extends OperationName>(job: Job<Name>, routes: Routes, elapsed: Stopwatch) {
    const [candidates, now] = [yield* health.of(routes), yield* Clock.currentTimeMillis]
    const groups = mergedGroups(candidates, job.policy, now)
    if (groups.length < 2) {
      yield* calls.note("merge found only one backend that is ready. Name more in use, or give another a key.")
      return [yield* race(job, routes, elapsed)]
    }

    const [answered, foundNothing] = [yield* Deferred.make<void>(), yield* Deferred.make<void>()]
    const stragglersLeft = yield* Effect.forkChild(
      Effect.raceFirst(
        Effect.andThen(Deferred.await(answered), Effect.sleep(STRAGGLER_MS)),
        Effect.andThen(Deferred.await(foundNothing), Effect.sleep(STRAGGLER_AFTER_EMPTY_MS)),
      ),
    )
    const run = (group: Routes, isLate = false): Effect.Effect<Finish<OutputOf<Name>>> =>
      Effect.tap(race(job, group, elapsed, { until: Fiber.await(stragglersLeft), isLate }), ({ reply }) =>
        reply ? Deferred.succeed(reply.empty ? foundNothing : answered, undefined) : Effect.void,
      )
    const merging = yield* Effect.forkChild(Effect.forEach(groups, (group) => run(group), { concurrency: "unbounded" }))

    const spare = candidates.filter(({ route }) => !groups.some((group) => group.includes(route)))
    const spareRoutes = spare.map(({ route }) => route)
    const grace = gracePeriodMs(groups.map(Arr.headNonEmpty), job.policy.timeoutSeconds * SECOND)
    yield* Effect.timeoutOption(Fiber.await(merging), grace)
    const hasReply = (yield* Deferred.isDone(answered)) || (yield* Deferred.isDone(foundNothing))
    const rest =
      Arr.isArrayNonEmpty(spareRoutes) && !hasReply
        ? yield* run(spareRoutes, true)
        : {
            reply: undefined,
            isDoubtful: false,
            failures: failuresOf({ candidates: spare, attempts: [], elapsedMs: 0, now }),
            asked: [],
          }

    const finishes = yield* Fiber.join(merging)
    // One that the cap stopped was never asked, and has a note of its own.
    const isAbsent = ({ reply, failures }: Finish<unknown>): boolean =>
      !reply && !failures.some(({ refusal }) => refusal.reason === "over-budget")
    const absent = groups.flatMap(([{ backend }], index) => (isAbsent(finishes[index]!) ? [backend.id] : []))
    if (absent.length > 0) yield* calls.note(`Merged without ${absent.join(" and ")}, which gave no answer.`)
    return [...finishes, rest]
  })
})
