import type * as Arr from "effect/Array"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { SearchError } from "../domain/errors.ts"
import type { InputOf, OperationName, OutputOf } from "../domain/backend/operations.ts"
import type { Filter } from "../domain/query/query.ts"
import type { Route } from "../domain/routing/routes.ts"
import type { Policy } from "../domain/settings/settings.ts"

/** One backend's answer, before any cutting. */
export interface Served<Output> {
  readonly backend: string
  readonly value: Output
  /** The query's filters that the backend could not apply. */
  readonly unapplied: ReadonlyArray<Filter>
}

/** Runs every operation: cache, routes, race, and what is recorded of it. */
export class Dispatcher extends Context.Service<
  Dispatcher,
  {
    /** One answer, or under `merge` one from each backend that answered in time. */
    readonly dispatch: <Name extends OperationName>(
      operation: Name,
      input: InputOf<Name>,
      policy: Policy,
    ) => Effect.Effect<Arr.NonEmptyReadonlyArray<Served<OutputOf<Name>>>, SearchError>
    /** One request on one route, past the cache and any rest but within the caps. An answer ends the route's rest. */
    readonly probe: <Name extends OperationName>(
      route: Route & { readonly operation: Name },
      input: InputOf<Name>,
      policy: Policy,
    ) => Effect.Effect<OutputOf<Name>, SearchError>
  }
>()("searchlayer/Dispatcher") {}
