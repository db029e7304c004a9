import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { InvalidArguments, type SearchError } from "../errors.ts"
import type { PartialFailure } from "./results.ts"
import { flatten, shorten } from "../text/clean.ts"
import { maskUrlSecrets } from "../text/mask.ts"

export const partialFailure = (target: string, { _tag, message }: SearchError): PartialFailure => ({
  target: shorten(maskUrlSecrets(flatten(target.slice(0, 1_000))), 300),
  _tag,
  message,
})

/** Refuses a list of queries or URLs that is empty, or longer than one call may have. */
export const withinCount = (
  targets: ReadonlyArray<string>,
  most: number,
  name: string,
): Effect.Effect<void, InvalidArguments> =>
  targets.length === 0 || targets.length > most
    ? Effect.fail(new InvalidArguments({ problem: `Send 1 to ${most} ${name} a call, not ${targets.length}.` }))
    : Effect.void

/** Runs each distinct target at once. One failure does not fail the rest; when all fail, the first one's error is the call's. */
export const someOf = Effect.fnUntraced(function* <A, R>(
  targets: ReadonlyArray<string>,
  run: (target: string) => Effect.Effect<A, SearchError, R>,
): Effect.fn.Return<
  { readonly done: ReadonlyArray<A>; readonly failed: ReadonlyArray<PartialFailure> },
  SearchError,
  R
> {
  const distinct = [...new Set(targets)]
  const results = yield* Effect.forEach(distinct, (target) => Effect.result(run(target)), {
    concurrency: distinct.length,
  })
  const done = results.flatMap((result) => (Result.isSuccess(result) ? [result.success] : []))
  const [first] = results
  if (done.length === 0 && first !== undefined) yield* Effect.fromResult(first)
  return {
    done,
    failed: results.flatMap((result, index) =>
      Result.isFailure(result) ? [partialFailure(distinct[index] ?? "", result.failure)] : [],
    ),
  }
})
