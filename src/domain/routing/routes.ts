import { hash } from "node:crypto"
import * as Fnv1a from "effect/encoding/Fnv1a"
import * as Redacted from "effect/Redacted"
import type { Access, Backend, Pace } from "../backend/backend.ts"
import { MissingApiKey } from "../errors.ts"
import type { OperationName } from "../backend/operations.ts"
import { backendFields, type Policy } from "../settings/settings.ts"
import { SECOND } from "../time.ts"

export interface Key {
  readonly value: Redacted.Redacted
  /** Where it came from, in words that can be shown: `DEEPSEEK_API_KEY`, `backends.exa.apiKey[1]`. */
  readonly source: string
  /** It was found in the usual variable, rather than given in the settings. */
  readonly found: boolean
}

/** A backend's usable keys, and why any other could not be used. */
export interface Keyring {
  readonly keys: ReadonlyArray<Key>
  readonly problems: ReadonlyArray<string>
}

/** An operation at a backend's endpoint, with one of its keys or keyless. */
export interface Route extends Access {
  readonly backend: Backend
  readonly operation: OperationName
  readonly keySource: string | undefined
  readonly keyWasFound: boolean
  /** A fallback is keyless and not of the user's choosing, so it is asked only once their own routes have failed. */
  readonly fallback: boolean
  /** Names the way from this machine to the endpoint, which a pool's keys share. */
  readonly linkId: string
  /** Names the key at that endpoint, without revealing it. */
  readonly accountId: string
  readonly id: string
  readonly pace: Pace | undefined
  readonly timeoutMs: number | undefined
  readonly usdPerThousand: number | undefined
}

export const digest = (text: string): string => hash("sha256", text, "base64url").slice(0, 22)

export const endpointOf = (backend: Backend, policy: Policy): string =>
  policy.backends[backend.id]?.baseUrl ?? backend.baseUrl ?? ""

export const isNamed = (backend: Backend, policy: Policy): boolean =>
  policy.backends[backend.id] !== undefined || (policy.use?.includes(backend.id) ?? false)

/** The backends that the settings allow to be asked, in order. */
export const allowedBackends = (all: ReadonlyArray<Backend>, policy: Policy): ReadonlyArray<Backend> => {
  // Whoever sets an endpoint has chosen where queries go.
  const onlyNamed = Object.values(policy.backends).some(({ baseUrl }) => baseUrl !== undefined)
  const chosen = policy.use
    ? [...new Set(policy.use)].flatMap((id) => all.filter((backend) => backend.id === id))
    : all.filter((backend) => isNamed(backend, policy) || !(onlyNamed || backend.selfHosted))
  const { order = [] } = policy
  const place = ({ id }: Backend): number => (order.includes(id) ? order.indexOf(id) : order.length)
  return chosen.filter(({ id }) => policy.backends[id]?.enabled !== false).sort((a, b) => place(a) - place(b))
}

const paceOf = (perSecond: number): Pace => {
  const calls = Math.max(1, Math.floor(perSecond))
  return { calls, perMs: (calls / perSecond) * SECOND }
}

export const makeRoute = (
  backend: Backend,
  operation: OperationName,
  policy: Policy,
  key: Key | undefined,
  fallback = false,
): Route => {
  const own = policy.backends[backend.id] ?? {}
  const endpoint = endpointOf(backend, policy)
  const accountId = `${backend.id}:${key ? digest(`${endpoint} ${Redacted.value(key.value)}`) : endpoint}`
  return {
    backend,
    operation,
    endpoint,
    key: key?.value,
    keySource: key?.source,
    keyWasFound: key?.found ?? false,
    options: Object.fromEntries(Object.entries(own).filter(([name]) => !(name in backendFields))),
    fallback,
    linkId: `${operation}:${backend.id}:${key ? "keyed" : "keyless"}:${endpoint}`,
    accountId,
    id: `${operation}:${accountId}`,
    pace: own.ratePerSecond ? paceOf(own.ratePerSecond) : key ? undefined : backend.keyless?.pace,
    timeoutMs: own.timeoutSeconds && own.timeoutSeconds * SECOND,
    usdPerThousand: own.usdPerThousand,
  }
}

/** How to give a backend a key, as a sentence. */
export const keyCure = ({ id, key, signupUrl }: Backend): string =>
  `Set ${key?.variable ? `${key.variable} or ` : ""}backends.${id}.apiKey${signupUrl ? ` (keys: ${signupUrl})` : ""}.`

export interface RoutePlan<Routes = readonly [Route, ...Array<Route>]> {
  readonly routes: Routes
  /** Backends that were asked for, or given a key, but have no key that can be used. */
  readonly missing: ReadonlyArray<MissingApiKey>
}

/** The routes of one call, in order: the user's own, then the keyless fallbacks, spread by a hash of `seed`. */
export const planRoutes = (
  operation: OperationName,
  keyrings: ReadonlyArray<readonly [Backend, Keyring]>,
  policy: Policy,
  seed?: string,
): RoutePlan<ReadonlyArray<Route>> => {
  const own: Array<Route> = []
  const fallbacks: Array<Route> = []
  const missing: Array<MissingApiKey> = []
  for (const [backend, { keys, problems }] of keyrings) {
    const route = (key: Key | undefined, fallback = false): Route =>
      makeRoute(backend, operation, policy, key, fallback)
    const needsNoKey = backend.selfHosted || backend.key === undefined
    const keyless =
      backend.operations[operation]?.keyless &&
      (policy.backends[backend.id]?.allowKeyless ?? policy.allowKeyless) &&
      (policy.use !== undefined || backend.keyless?.byDefault)

    own.push(...keys.map((key) => route(key)))
    if (keys.length === 0 && (needsNoKey || (keyless && policy.use))) own.push(route(undefined))
    else if (keyless && !needsNoKey) fallbacks.push(route(undefined, true))

    const lacksKey = keys.length === 0 && !needsNoKey && !keyless && policy.use !== undefined
    if (lacksKey || (problems.length > 0 && isNamed(backend, policy))) {
      missing.push(
        new MissingApiKey({ backend: backend.id, detail: problems.join("; ") || undefined, cure: keyCure(backend) }),
      )
    }
  }
  // Each keyless allowance is tiny, so the load must spread; the same query always gets the same order.
  const isOrdered = fallbacks.some(
    ({ backend }) => policy.order?.includes(backend.id) && !own.some((route) => route.backend === backend),
  )
  const turn =
    policy.use || isOrdered || seed === undefined || fallbacks.length === 0
      ? 0
      : (Fnv1a.hash32(seed) >>> 8) % fallbacks.length
  return { routes: [...own, ...fallbacks.slice(turn), ...fallbacks.slice(0, turn)], missing }
}
