import * as Effect from "effect/Effect"

/** Pure work that may take long. It pauses between slices, so that its caller can let other work run. */
export type Steps<A> = Generator<void, A, void>

/** Runs the steps with no pause. */
export function finish<A>(steps: Steps<A>): A {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}

/** A slice of this many characters takes a few milliseconds. */
const SLICE_CHARS = 100_000

/** Takes the characters just dealt with, and says whether a pause is due. */
export function pacer(): (characters: number) => boolean {
  let done = 0
  return (characters) => {
    done += characters
    if (done < SLICE_CHARS) return false
    done = 0
    return true
  }
}

/** Runs the steps, and lets the event loop turn at each pause. */
export const runSteps = <A>(steps: Steps<A>): Effect.Effect<A> =>
  Effect.gen(function* () {
    for (;;) {
      const step = steps.next()
      if (step.done) return step.value
      yield* Effect.yieldNow
    }
  })
