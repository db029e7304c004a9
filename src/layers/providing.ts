import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/** Gives effects the named services, and nothing else of the layer's context: the caller keeps its own clock, tracer and span. */
export type Providing<Services> = <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, Exclude<R, Services>>

export const providing = <const Keys extends ReadonlyArray<Context.Key<unknown, unknown>>>(
  ...keys: Keys
): Effect.Effect<Providing<Keys[number]["Identifier"]>, never, Keys[number]["Identifier"]> =>
  Effect.map(Effect.context<Keys[number]["Identifier"]>(), (context) =>
    Effect.provideContext(Context.pick(...keys)(context) as Context.Context<Keys[number]["Identifier"]>),
  )
