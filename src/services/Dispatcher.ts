import type * as Arr from "effect/Array"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { InputOf, OperationName, OutputOf } from "../domain/backend/operations.ts"
import type { SearchError } from "../domain/errors.ts"
import type { Filter } from "../domain/query/query.ts"
import type { Job, Route } from "../domain/routing/routes.ts"
import type { Policy } from "../domain/settings/settings.ts"

/** One backend's answer, before any cutting. */
export interface Served<Output> {
  readonly backend: string
  readonly value: Output
  /** The query's filters that the backend could not apply. */
  readonly unapplied: ReadonlyArray<Filter>
}

export interface Dispatched<Output> {
  /** One answer, or under `merge` one from each backend that answered in time. */
  readonly answers: Arr.NonEmptyReadonlyArray<Served<Output>>
  /** `shared`: an identical call made the request. */
  readonly source: "network" | "cache" | "shared"
}

/** Runs every operation: its routes, the cache, the race, and what is recorded of it. */
export class Dispatcher extends Context.Service<
  Dispatcher,
  {
    readonly dispatch: <Name extends OperationName>(
      operation: Name,
      input: InputOf<Name>,
      policy: Policy,
    ) => Effect.Effect<Dispatched<OutputOf<Name>>, SearchError>
    /** One request on one route, past the cache and any cooldown but within the caps. An answer ends the route's cooldowns. */
    readonly check: (job: Job, route: Route) => Effect.Effect<void, SearchError>
  }
>()("searchlayer/Dispatcher") {}
