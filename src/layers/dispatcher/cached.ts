import type * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { reader } from "../../domain/input/json.ts"
import { type OperationName, type OutputOf, outputRules } from "../../domain/backend/operations.ts"
import { digest, type Route } from "../../domain/routing/routes.ts"
import { MINUTE } from "../../domain/time.ts"
import { Cache } from "../../services/Cache.ts"
import { CurrentCall, noteFailure } from "../../services/CallLog.ts"
import type { Served } from "../../services/Dispatcher.ts"
import type { Job } from "./plan.ts"

type Answers<Name extends OperationName> = Arr.NonEmptyReadonlyArray<Served<OutputOf<Name>>>

const FORMAT = 1

const readStored = reader(
  Schema.fromJsonString(
    Schema.Struct({
      storedAt: Schema.Finite,
      answers: Schema.NonEmptyArray(
        Schema.Struct({
          backend: Schema.String,
          value: Schema.Unknown,
          unapplied: Schema.Array(Schema.Literals(["include", "exclude", "after", "before", "language", "country"])),
        }),
      ),
    }),
  ),
)

/** Names the operation, its input, and the backends allowed with their endpoints and options. It holds no secret. */
export const cacheKeyOf = ({ operation, input, policy }: Job, routes: ReadonlyArray<Route>): string => {
  const backends = new Set(
    routes.map(({ backend, endpoint, options }) => JSON.stringify([backend.id, endpoint, options])),
  )
  // These answers are about the account itself.
  const account = operation === "usage" || operation === "research" ? routes.map(({ accountId }) => accountId) : []
  return digest(
    JSON.stringify([FORMAT, operation, input, policy.merge && operation === "search", ...backends, ...account]),
  )
}

/** The stored answers while they are younger than this call's cache life; else `ask`'s, which are then stored. */
export const storedOr = Effect.fnUntraced(function* <Name extends OperationName, E, R>(
  { operation, policy }: Job<Name>,
  key: string,
  ask: Effect.Effect<Answers<Name>, E, R>,
): Effect.fn.Return<Answers<Name>, E, R | Cache> {
  const lifeMs = policy.cacheTtlMinutes * MINUTE
  if (lifeMs <= 0) return yield* ask
  const cache = yield* Cache
  const log = yield* CurrentCall
  const rules = outputRules[operation]

  const text = policy.fresh ? undefined : yield* Effect.catch(cache.get(key), noteFailure)
  const stored = text === undefined ? undefined : readStored(text)
  const age = (yield* Clock.currentTimeMillis) - (stored?.storedAt ?? Infinity)
  if (stored && age >= 0 && age < lifeMs && stored.answers.every(({ value }) => Schema.is(rules.schema)(value))) {
    if (log) log.cacheHits++
    return stored.answers as Answers<Name>
  }

  const answers = yield* ask
  // An empty answer is doubtful when the route that should have confirmed it failed.
  const outcomes = log?.attempts.map(({ outcome }) => outcome) ?? []
  const isDoubtful = !outcomes.includes("ok") && outcomes.some((outcome) => outcome !== "empty")
  if (!isDoubtful && answers.every(({ value }) => rules.isLasting?.(value) ?? true)) {
    yield* Effect.catch(
      cache.set(key, JSON.stringify({ storedAt: yield* Clock.currentTimeMillis, answers }), lifeMs),
      noteFailure,
    )
  }
  return answers
})
