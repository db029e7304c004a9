import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Outcome, Permit } from "../domain/routing/circuit.ts"
import type { Candidate } from "../domain/routing/race.ts"
import type { Route } from "../domain/routing/routes.ts"

/** What is known of each route: cooldowns, pace and latency. It never fails: a broken store leaves it its memory. */
export class Health extends Context.Service<
  Health,
  {
    /** The routes, each with its health. */
    readonly of: (routes: ReadonlyArray<Route>) => Effect.Effect<ReadonlyArray<Candidate>>
    /** Takes the pace's next slot, if it comes in time, and the place of the probe. None when another call got there first. */
    readonly admit: (candidate: Candidate, withinMs: number) => Effect.Effect<Permit | undefined>
    readonly record: (route: Route, permit: Permit, outcome: Outcome) => Effect.Effect<void>
    /** Ends the cooldowns of a route's key and endpoint, for every operation. */
    readonly reset: (route: Route) => Effect.Effect<void>
  }
>()("searchlayer/Health") {}
