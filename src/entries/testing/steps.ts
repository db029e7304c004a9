import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { Answer, Call, Cost } from "../../domain/backend/backend.ts"
import type { BackendError } from "../../domain/errors.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import type { Hit } from "../../domain/results/results.ts"
import type { Refusal } from "../../domain/backend/wire.ts"

/** What a scripted backend does when it is asked once. */
export type Step<Input, Output> = (input: Input, call: Call) => Effect.Effect<Answer<Output>, BackendError | Refusal>

/** Answers with this value. `cost` is what the vendor reports, in place of its list price. */
export const answer =
  <const Output>(value: Output, cost?: Cost): Step<unknown, Output> =>
  () =>
    Effect.succeed({ value, cost })

/** Answers a search with these hits. A URL stands for a hit with a line of text; no arguments is an empty answer. */
export const results = (...hits: ReadonlyArray<Hit | string>): Step<unknown, Hits> =>
  answer({ hits: hits.map((hit) => (typeof hit === "string" ? { url: hit, text: `The text of ${hit}` } : hit)) })

/** Fails with a typed error, or with a `refusal`, to which the backend's id and the usual cure are added. */
export const failWith =
  (error: BackendError | Refusal): Step<unknown, never> =>
  () =>
    Effect.fail(error)

/** Never answers. */
export const hang: Step<unknown, never> = () => Effect.never

/** Waits on the `Clock`, which `TestClock` moves, and then takes the step. */
export const slow =
  <Input, Output>(duration: Duration.Input, step: Step<Input, Output>): Step<Input, Output> =>
  (input, call) =>
    Effect.andThen(Effect.sleep(duration), () => step(input, call))
