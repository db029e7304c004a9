import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Lesson, RouteHealth, Ticket } from "../domain/routing/circuit.ts"
import type { Candidate } from "../domain/routing/next-step.ts"
import type { Route } from "../domain/routing/routes.ts"

/** What is known of each route: rests, turns, pace and latency. It never fails: a broken store leaves it its memory. */
export class Health extends Context.Service<
  Health,
  {
    /** In the order of `routes`. */
    readonly of: (routes: ReadonlyArray<Route>) => Effect.Effect<ReadonlyArray<RouteHealth>>
    /** Takes the turn and the pace slot that an attempt needs; none when another call got there first. */
    readonly admit: (candidate: Candidate, medianMs: number) => Effect.Effect<Ticket | undefined>
    readonly learn: (route: Route, ticket: Ticket, lesson: Lesson) => Effect.Effect<void>
  }
>()("searchlayer/Health") {}
