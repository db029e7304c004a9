import * as Fnv1a from "effect/encoding/Fnv1a"
import type { Backend } from "../backend/backend.ts"
import type { BackendError } from "../errors.ts"
import type { Key } from "../settings/keys.ts"
import type { Policy } from "../settings/settings.ts"
import { isNamed } from "./choice.ts"
import { type Job, makeRoute, needsNoKey, operationOf, type Route } from "./routes.ts"

/** The routes of one call in order, and what the user should be told of the backends that have none. */
export interface Plan {
  readonly routes: readonly [Route, ...Array<Route>]
  /** Backends that were chosen but cannot be asked: a key is missing or unusable, or their own code failed. */
  readonly unusable: ReadonlyArray<BackendError>
  /** Why keys that the user has serve no route, each as a clause. They are told only if a keyless vendor is asked. */
  readonly idleKeys: ReadonlyArray<string>
  /** Keyless backends that the user could still choose, each as a sentence. */
  readonly offers: ReadonlyArray<string>
}

/** A backend's routes: one for each key, and one without a key where that is allowed. */
export const routesOf = (job: Job, backend: Backend, keys: ReadonlyArray<Key>): Array<Route> => {
  const { policy } = job
  const keyed = keys.map((key) => makeRoute(job, backend, key))
  if (needsNoKey(backend, policy)) return keys.length > 0 ? keyed : [makeRoute(job, backend, undefined)]

  const mayGoKeyless =
    operationOf(job, backend).keyless &&
    (policy.backends[backend.id]?.allowKeyless ?? policy.allowKeyless) &&
    (backend.keyless?.byDefault || isNamed(backend, policy))
  const isChosen = keys.length === 0 && (policy.use ?? policy.backends[backend.id]?.baseUrl) !== undefined
  return mayGoKeyless ? [...keyed, makeRoute(job, backend, undefined, !isChosen)] : keyed
}

const GROUPS = ["direct", "configured", "found", "keyless", "named keyless"] as const
export type Group = (typeof GROUPS)[number]

export const groupOf = ({ backend, isFound, fallback }: Route, policy: Policy): Group => {
  if (policy.use) return fallback ? "keyless" : "configured"
  if (backend.direct) return "direct"
  if (fallback) return backend.keyless?.byDefault ? "keyless" : "named keyless"
  return isFound ? "found" : "configured"
}

/** Each keyless allowance is tiny, so the load must spread. The same query always gets the same order. */
const spread = (routes: ReadonlyArray<Route>, seed: string | undefined): ReadonlyArray<Route> => {
  const turn = seed === undefined ? 0 : (Fnv1a.hash32(seed) >>> 8) % routes.length
  return [...routes.slice(turn), ...routes.slice(0, turn)]
}

/** Whether the user has ordered a group, so that its order stands for every query. */
export const isOrdered = (group: Group, routes: ReadonlyArray<Route>, policy: Policy): boolean => {
  // A backend that has a key was placed for that key, not for its keyless route.
  const isPlaced = (route: Route): boolean | undefined =>
    policy.order?.includes(route.backend.id) && routes.find(({ backend }) => backend === route.backend) === route
  return policy.use !== undefined || routes.some((route) => groupOf(route, policy) === group && isPlaced(route))
}

/** Puts routes in their groups. The query can reorder only a group that the user has not ordered. */
export const inOrder = (routes: ReadonlyArray<Route>, policy: Policy, seed: string | undefined): Array<Route> =>
  GROUPS.flatMap((group) => {
    const members = routes.filter((route) => groupOf(route, policy) === group)
    if (members.length < 2 || isOrdered(group, routes, policy)) return members
    return (group === "keyless" ? spread(members, seed) : members).toSorted(
      (a, b) => a.unapplied.length - b.unapplied.length,
    )
  })
