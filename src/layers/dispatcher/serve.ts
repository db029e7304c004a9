import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { type AllBackendsFailed, type BackendError, TimedOut } from "../../domain/errors.ts"
import { combine, failoverNotes } from "../../domain/routing/failures.ts"
import type { OperationName, OutputOf } from "../../domain/backend/operations.ts"
import type { RoutePlan } from "../../domain/routing/routes.ts"
import { note } from "../../services/CallLog.ts"
import type { AttemptServices, Reply } from "./attempt.ts"
import { raceTogether } from "./merge.ts"
import type { Job } from "./plan.ts"
import { race } from "./race.ts"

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
    const asked = finishes.flatMap((finish) => finish.asked)
    const unusableKeys = missing.filter(({ detail }) => detail !== undefined).map(({ message }) => message)
    yield* Effect.forEach([...unusableKeys, ...failoverNotes(routes, setbacks, asked)], note, {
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
