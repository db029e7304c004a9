import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import { setbacksOf } from "../../domain/routing/failures.ts"
import { restLeft } from "../../domain/routing/circuit.ts"
import type { Candidate } from "../../domain/routing/next-step.ts"
import type { OperationName, OutputOf } from "../../domain/backend/operations.ts"
import type { Route } from "../../domain/routing/routes.ts"
import { SECOND } from "../../domain/time.ts"
import { note } from "../../services/CallLog.ts"
import { Health } from "../../services/Health.ts"
import type { AttemptServices } from "./attempt.ts"
import type { Job } from "./plan.ts"
import { type Finish, race, SHARE_OF_DEADLINE } from "./race.ts"

const STRAGGLER_MS = 1.5 * SECOND
const STRAGGLER_AFTER_EMPTY_MS = 5 * SECOND
/** Unless `use` names more: each backend that is merged may charge for the search. */
const MOST_MERGED = 3

type Routes = Arr.NonEmptyReadonlyArray<Route>

/** The routes of each backend to merge: the user's own that are awake, or else the keyless ones. */
const groupsOf = (candidates: ReadonlyArray<Candidate>, now: number): Array<Routes> => {
  const awake = candidates.flatMap(({ route, health: { account, link } }) =>
    restLeft(account.rest, now) + restLeft(link.rest, now) > 0 ? [] : [route],
  )
  const tier = awake.filter((route) => route.fallback === awake[0]?.fallback)
  return Object.values(Arr.groupBy(tier, ({ backend }) => backend.id))
}

/** One race for each of several backends, at once. The routes left over are raced only if none of those answers. */
export const raceTogether = Effect.fnUntraced(function* <Name extends OperationName>(
  job: Job<Name>,
  routes: Routes,
  startedAt: number,
): Effect.fn.Return<ReadonlyArray<Finish<OutputOf<Name>>>, never, AttemptServices> {
  const now = yield* Clock.currentTimeMillis
  const healths = yield* (yield* Health).of(routes)
  const candidates = Arr.zipWith(routes, healths, (route, health) => ({ route, health, queued: false }))
  const groups = groupsOf(candidates, now).slice(0, job.policy.use ? Infinity : MOST_MERGED)
  if (groups.length < 2) {
    yield* note("merge found only one backend to ask. Name more in use, or give another a key.")
    return [yield* race(job, routes, startedAt)]
  }

  const spare = candidates.filter(({ route }) => !groups.some((group) => group.includes(route)))
  const finishes: Array<Finish<OutputOf<Name>> | undefined> = []
  finishes[groups.length] = { reply: undefined, setbacks: setbacksOf(spare, [], now), asked: [] }
  const [answered, foundNothing, allEnded] = [Latch.makeUnsafe(), Latch.makeUnsafe(), Latch.makeUnsafe()]
  const hasReply = (): boolean => finishes.some((finish) => finish?.reply)
  const run = (group: Routes, index: number): Effect.Effect<void, never, AttemptServices> =>
    Effect.map(race(job, group, startedAt, hasReply), (finish) => {
      finishes[index] = finish
      if (finish.reply) (finish.reply.empty ? foundNothing : answered).openUnsafe()
    })

  const runGroups = Effect.andThen(Effect.forEach(groups, run, { concurrency: "unbounded" }), allEnded.open)
  const runSpare = Effect.gen(function* () {
    yield* Effect.timeoutOption(allEnded.await, job.policy.timeoutSeconds * SECOND * SHARE_OF_DEADLINE)
    const others = spare.map(({ route }) => route)
    if (Arr.isArrayNonEmpty(others) && !hasReply()) yield* run(others, groups.length)
  })
  yield* Effect.raceAllFirst([
    Effect.all([runGroups, runSpare], { concurrency: 2 }),
    Effect.andThen(answered.await, Effect.sleep(STRAGGLER_MS)),
    Effect.andThen(foundNothing.await, Effect.sleep(STRAGGLER_AFTER_EMPTY_MS)),
  ])

  const absent = groups.flatMap(([{ backend }], index) => (finishes[index]?.reply ? [] : [backend.id]))
  if (absent.length > 0) yield* note(`Merged without ${absent.join(" and ")}, which gave no answer in time.`)
  return finishes.filter((finish) => finish !== undefined)
})
