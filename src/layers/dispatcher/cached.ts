import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { type OperationName, type OutputOf, outputRules } from "../../domain/backend/operations.ts"
import { reader } from "../../domain/input/json.ts"
import { isMerged } from "../../domain/routing/merge.ts"
import { digest, type Job, type Route } from "../../domain/routing/routes.ts"
import { MINUTE } from "../../domain/time.ts"
import { Cache } from "../../services/Cache.ts"
import { Calls } from "../../services/Calls.ts"
import type { Dispatched } from "../../services/Dispatcher.ts"
import { makeBackground } from "./background.ts"

const FORMAT = 2

const readStored = reader(
  Schema.fromJsonString(
    Schema.Struct({
      storedAt: Schema.Finite,
      count: Schema.Finite,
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

/** How many results are wanted. It is no part of the key, so that a longer list serves a call that wants a shorter one. */
export const countOf = ({ input }: Job): number => ("count" in input ? input.count : 0)

/** Names the operation, its input, and the backends allowed with their endpoints and options. It holds no secret. */
export const cacheKeyOf = ({ operation, input, policy }: Job, routes: ReadonlyArray<Route>): string => {
  const backends = new Set(
    routes.map(({ backend, endpoint, options }) => JSON.stringify([backend.id, endpoint, options])),
  )
  // These answers are about the account itself.
  const account = operation === "usage" || operation === "research" ? routes.map(({ accountId }) => accountId) : []
  const merge = isMerged({ operation, policy })
  return digest(JSON.stringify([FORMAT, operation, { ...input, count: undefined }, merge, ...backends, ...account]))
}

export interface Fetched<Output> extends Pick<Dispatched<Output>, "answers"> {
  /** It should not be served again. */
  readonly isDoubtful: boolean
}

/** The stored answers while they are younger than this call's cache life; else those fetched, which are then stored. */
export type Cached = <Name extends OperationName>(
  job: Job<Name>,
  key: string,
) => <E>(fetch: Effect.Effect<Fetched<OutputOf<Name>>, E>) => Effect.Effect<Dispatched<OutputOf<Name>>, E>

export const makeCached: Effect.Effect<Cached, never, Cache | Calls | Scope.Scope> = Effect.gen(function* () {
  const cache = yield* Cache
  const calls = yield* Calls
  const background = yield* makeBackground

  return <Name extends OperationName>(job: Job<Name>, key: string) =>
    Effect.fnUntraced(function* <E>(
      fetch: Effect.Effect<Fetched<OutputOf<Name>>, E>,
    ): Effect.fn.Return<Dispatched<OutputOf<Name>>, E> {
      const { schema, isLasting } = outputRules[job.operation]
      const [lifeMs, count] = [job.policy.cacheTtlMinutes * MINUTE, countOf(job)]

      const text = lifeMs > 0 && !job.policy.fresh ? yield* Effect.catch(cache.get(key), calls.noteFailure) : undefined
      const stored = text === undefined ? undefined : readStored(text)
      const age = (yield* Clock.currentTimeMillis) - (stored?.storedAt ?? Infinity)
      if (
        stored &&
        age >= 0 &&
        age < lifeMs &&
        stored.count >= count &&
        stored.answers.every(({ value }) => Schema.is(schema)(value))
      )
        return { answers: stored.answers as Dispatched<OutputOf<Name>>["answers"], source: "cache" }

      const { answers, isDoubtful } = yield* fetch
      if (lifeMs > 0 && !isDoubtful && answers.every(({ value }) => isLasting?.(value) ?? true)) {
        const entry = JSON.stringify({ storedAt: yield* Clock.currentTimeMillis, count, answers })
        yield* background.briefly(Effect.catch(cache.set(key, entry, lifeMs), calls.noteFailure))
      }
      return { answers, source: "network" }
    })
})
