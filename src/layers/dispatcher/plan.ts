import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Backend, Operation } from "../../domain/backend/backend.ts"
import { InvalidSettings, MissingApiKey } from "../../domain/errors.ts"
import { didYouMean } from "../../domain/input/explain.ts"
import type { InputOf, OperationName, OutputOf } from "../../domain/backend/operations.ts"
import { type Filter, filtersOf } from "../../domain/query/query.ts"
import {
  allowedBackends,
  endpointOf,
  keyCure,
  planRoutes,
  type Route,
  type RoutePlan,
} from "../../domain/routing/routes.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import { Backends } from "../../services/Backends.ts"
import type { Secrets } from "../../services/Secrets.ts"
import { keyringOf } from "./keys.ts"

/** One call of one operation. */
export interface Job<Name extends OperationName = OperationName> {
  readonly operation: Name
  readonly input: InputOf<Name>
  readonly policy: Policy
}

export const operationOn = <Name extends OperationName>(
  { operation }: Job<Name>,
  { backend }: Route,
): Operation<InputOf<Name>, OutputOf<Name>> =>
  // Routes are planned only for backends that have the operation.
  backend.operations[operation] as Operation<InputOf<Name>, OutputOf<Name>>

/** The query's filters that a route cannot apply. */
export const unappliedOn = <Name extends OperationName>(job: Job<Name>, route: Route): ReadonlyArray<Filter> => {
  const wanted = job.operation === "search" ? filtersOf(job.input as InputOf<"search">) : []
  const applied = wanted.length === 0 ? [] : (operationOn(job, route).filters?.(job.input, route) ?? [])
  return wanted.filter((filter) => !applied.includes(filter))
}

const usableBackends = (
  { operation, policy }: Job,
  all: ReadonlyArray<Backend>,
): Arr.NonEmptyReadonlyArray<Backend> | InvalidSettings => {
  const ids = all.map(({ id }) => id)
  const { use } = policy
  const unknown = use?.find((id) => !ids.includes(id))
  if (unknown !== undefined)
    return new InvalidSettings({ problem: `${quote(unknown)} is not a backend.${didYouMean(unknown, ids)}` })

  const able = all.filter(({ operations }) => operations[operation] !== undefined)
  const allowed = allowedBackends(able, policy)
  const unplaced = allowed.find((backend) => backend.selfHosted && endpointOf(backend, policy) === "")
  if (unplaced)
    return new InvalidSettings({ problem: `backends.${unplaced.id}.baseUrl is missing: give your server's URL.` })
  if (Arr.isReadonlyArrayNonEmpty(allowed)) return allowed
  const off = use?.filter((id) => policy.backends[id]?.enabled === false).map((id) => `backends.${id}.enabled`)
  const names = able.map(({ id }) => id).join(", ")
  return new InvalidSettings({
    problem: off?.length
      ? `${off.join(" and ")} must not be false for this call.`
      : `no backend that they allow can ${operation}. Name one of ${names}.`,
  })
}

/** The routes of a call, in order, with their keys as they are now. It fails rather than give none. */
export const plan = Effect.fnUntraced(function* <Name extends OperationName>(
  job: Job<Name>,
): Effect.fn.Return<RoutePlan, InvalidSettings | MissingApiKey, Backends | Secrets> {
  const { operation, input, policy } = job
  const backends = usableBackends(job, yield* Backends)
  if (backends instanceof InvalidSettings) return yield* backends

  const keyrings = yield* Effect.forEach(backends, (backend) =>
    Effect.map(keyringOf(backend, policy), (keyring) => [backend, keyring] as const),
  )
  const { routes, missing } = planRoutes(
    operation,
    keyrings,
    policy,
    "words" in input ? String(input.words) : JSON.stringify(input),
  )
  // Within the user's own and within the fallbacks, a route that can apply the query's filters goes first.
  const lack = (route: Route): number => (route.fallback ? 100 : 0) + unappliedOn(job, route).length
  const ordered = routes.toSorted((a, b) => lack(a) - lack(b))
  if (Arr.isArrayNonEmpty(ordered)) return { routes: ordered, missing }

  const detail = backends.length > 1 ? "nor has any other backend, and none may be asked without one" : undefined
  return yield* missing[0] ?? new MissingApiKey({ backend: backends[0].id, detail, cure: keyCure(backends[0]) })
})
