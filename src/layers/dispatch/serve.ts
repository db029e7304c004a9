import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import { type AllBackendsFailed, type BackendError, TimedOut } from "../../domain/errors.ts"
import { combine, failoverNotes, setbacksOf } from "../../domain/failures.ts"
import { restLeft } from "../../domain/health.ts"
import type { OperationName, OutputOf } from "../../domain/operations.ts"
import type { Route, RoutePlan } from "../../domain/routes.ts"
import { note } from "../../services/CallLog.ts"
import { Health } from "../../services/Health.ts"
import type { AttemptServices, Reply } from "./attempt.ts"
import type { Job } from "./plan.ts"
import { type Finish, race } from "./race.ts"

const STRAGGLER_MS = 1_500
/** Unless `use` names more: each backend that is merged may charge for the search. */
const MOST_MERGED = 3

type Routes = Arr.NonEmptyReadonlyArray<Route>

/** One race for each of several backends, at once. The routes left over are raced only if none of those answers. */
const raceTogether = Effect.fnUntraced(function* <Name extends OperationName>(
  job: Job<Name>,
  routes: Routes,
  startedAt: number,
) {
  const now = yield* Clock.currentTimeMillis
  const candidates = Arr.zipWith(routes, yield* (yield* Health).of(routes), (route, health) => ({
    route,
    health,
    queued: false,
  }))
  const awake = candidates.flatMap(({ route, health }) =>
    restLeft(health.account.rest, now) + restLeft(health.link.rest, now) > 0 ? [] : [route],
  )
  const tier = awake.filter((route) => route.fallback === awake[0]?.fallback)
  const lanes = Object.values(Arr.groupBy(tier, ({ backend }) => backend.id)).slice(
    0,
    job.policy.use ? Infinity : MOST_MERGED,
  )
  if (lanes.length < 2) {
    yield* note("merge found only one backend to ask. Name more in use, or give another a key.")
    return [yield* race(job, routes, startedAt)]
  }

  const finishes: Array<Finish<OutputOf<Name>> | undefined> = []
  const answered = Latch.makeUnsafe()
  const runLane = (lane: Routes, index: number): Effect.Effect<void, never, AttemptServices> =>
    Effect.map(race(job, lane, startedAt), (finish) => {
      finishes[index] = finish
      if (finish.reply?.empty === false) answered.openUnsafe()
    })
  yield* Effect.raceFirst(
    Effect.forEach(lanes, runLane, { concurrency: "unbounded" }),
    Effect.andThen(answered.await, Effect.sleep(STRAGGLER_MS)),
  )

  const done = finishes.filter((finish) => finish !== undefined)
  const absent = lanes.flatMap(([{ backend }], index) => (finishes[index]?.reply ? [] : [backend.id]))
  const others = candidates.filter(({ route }) => !lanes.some((lane) => lane.includes(route)))
  const otherRoutes = others.map(({ route }) => route)
  if (absent.length === lanes.length)
    return Arr.isArrayNonEmpty(otherRoutes) ? [...done, yield* race(job, otherRoutes, startedAt)] : done
  if (absent.length > 0) yield* note(`Merged without ${absent.join(" and ")}, which gave no answer in time.`)
  return [...done, { reply: undefined, setbacks: setbacksOf(others, [], now) }]
})

/** Gets an answer from the routes, or under `merge` several, and tells the user what failover hid. */
export const serve = Effect.fnUntraced(function* <Name extends OperationName>(
  job: Job<Name>,
  { routes, missing }: RoutePlan,
  startedAt: number,
): Effect.fn.Return<
  Arr.NonEmptyReadonlyArray<Reply<OutputOf<Name>>>,
  BackendError | AllBackendsFailed,
  AttemptServices
> {
  const merge = job.policy.merge && job.operation === "search"
  const finishes = merge ? yield* raceTogether(job, routes, startedAt) : [yield* race(job, routes, startedAt)]
  const replies = finishes.flatMap(({ reply }) => reply ?? [])
  const setbacks = finishes.flatMap((finish) => finish.setbacks)

  if (Arr.isArrayNonEmpty(replies)) {
    const unusableKeys = missing.filter(({ detail }) => detail !== undefined).map(({ message }) => message)
    yield* Effect.forEach([...unusableKeys, ...failoverNotes(routes, setbacks, replies[0].route)], note, {
      discard: true,
    })
    return replies
  }
  const errorsOf = (fallback: boolean): Array<BackendError> =>
    setbacks.flatMap(({ route, error }) => (route.fallback === fallback ? [error] : []))
  const causes = [...errorsOf(false), ...missing, ...errorsOf(true)]
  const tooLate = new TimedOut({ backend: routes[0].backend.id, detail: "the deadline passed before its turn came" })
  return yield* combine(Arr.isArrayNonEmpty(causes) ? causes : [tooLate])
})
