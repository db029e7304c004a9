import { hash } from "node:crypto"
import * as Redacted from "effect/Redacted"
import type { Access, Backend, Cost, Operation, Pace } from "../backend/backend.ts"
import type { InputOf, OperationName, OutputOf } from "../backend/operations.ts"
import { type Login, loginIn } from "../backend/server-url.ts"
import { type Filter, filtersOf } from "../query/query.ts"
import { type Key, keyPlaceOf } from "../settings/keys.ts"
import { backendFields, type Policy } from "../settings/settings.ts"
import { SECOND } from "../time.ts"
import { costOn, isSane } from "../usage/ledger.ts"
import { endpointOf, isConfigured } from "./choice.ts"

/** One call of one operation. */
export interface Job<Name extends OperationName = OperationName> {
  readonly operation: Name
  readonly input: InputOf<Name>
  readonly policy: Policy
}

/** How one job can be put to a backend: at its endpoint, with one of its keys or with none. */
export interface Route extends Access {
  readonly backend: Backend
  readonly operation: OperationName
  /** For a server behind basic auth. */
  readonly login: Login | undefined
  readonly keySource: string | undefined
  /** The setting that takes its key. */
  readonly keyPlace: string
  /** Its key was only found in a variable, so it waits for the backends that the settings give. */
  readonly isFound: boolean
  /** It draws on a vendor's keyless allowance. */
  readonly keyless: boolean
  /** It is keyless and not of the user's choosing, so it waits until their own routes have had their time. */
  readonly fallback: boolean
  /** Names the way from this machine to the endpoint, which a pool's keys share. */
  readonly endpointId: string
  /** Names the key at that endpoint, without revealing it. */
  readonly accountId: string
  readonly pace: Pace | undefined
  readonly timeoutMs: number | undefined
  readonly usdPerThousand: number | undefined
  /** The job's likely cost here. Without one it stays out of the ledger. */
  readonly price: Cost | undefined
  /** The documented median latency of this kind of request. */
  readonly medianMs: number
  /** The query's filters that it cannot apply. */
  readonly unapplied: ReadonlyArray<Filter>
}

/** The user chose it, and it is a vendor or a server rather than our own reader. */
export const isOwn = ({ fallback, backend }: Route): boolean => !fallback && !backend.direct

export const digest = (text: string): string => hash("sha256", text, "base64url").slice(0, 22)

export const operationOf = <Name extends OperationName>(
  { operation }: Job<Name>,
  backend: Backend,
): Operation<InputOf<Name>, OutputOf<Name>> =>
  // Routes are made only for backends that have the operation.
  backend.operations[operation] as Operation<InputOf<Name>, OutputOf<Name>>

/** Whether a backend is asked without a key as a matter of course, rather than on a vendor's allowance. */
export const needsNoKey = (backend: Backend, policy: Policy): boolean =>
  backend.key === undefined ||
  backend.selfHosted === true ||
  (backend.selfHostable === true && endpointOf(backend, policy) !== backend.baseUrl)

const paceOf = (perSecond: number): Pace => {
  const calls = Math.max(1, Math.floor(perSecond))
  return { calls, perMs: (calls / perSecond) * SECOND }
}

/** It runs the backend's own `price`, `medianMs` and `filters`, and throws if they do or give nonsense. */
export const makeRoute = (job: Job, backend: Backend, key: Key | undefined, fallback = false): Route => {
  const { operation: name, input, policy } = job
  const own = policy.backends[backend.id] ?? {}
  const operation = operationOf(job, backend)
  // Each site has a circuit of its own, so that one which cannot be reached says nothing of the others.
  const endpoint = backend.direct && "url" in input ? new URL(input.url).origin : endpointOf(backend, policy)
  const options = Object.fromEntries(Object.entries(own).filter(([field]) => !(field in backendFields)))
  const access = { key: key?.value, endpoint, options }
  const keyless = key === undefined && !needsNoKey(backend, policy)

  const isChosen =
    policy.use !== undefined || isConfigured(backend, policy) || (policy.inHost && backend.key?.preferredInHost)

  const [price, medianMs] = [operation.price?.(input, access), operation.medianMs(input, access)]
  if (price !== undefined && !isSane(price)) throw new RangeError(`price gave ${price.usd} dollars`)
  if (!(medianMs >= 0)) throw new RangeError(`medianMs gave ${medianMs}`)
  const wanted = name === "search" ? filtersOf(input as InputOf<"search">) : []
  const applied = wanted.length === 0 ? [] : (operation.filters?.(input, access) ?? [])
  return {
    ...access,
    backend,
    operation: name,
    login: loginIn(own.baseUrl),
    keySource: key?.source,
    keyPlace: keyPlaceOf(backend, policy),
    isFound: key !== undefined && !isChosen,
    keyless,
    fallback,
    endpointId: `${backend.id}:${key ? "keyed" : "keyless"}:${digest(endpoint)}`,
    accountId: `${backend.id}:${digest(key ? `${endpoint} ${Redacted.value(key.value)}` : endpoint)}`,
    pace: own.ratePerSecond ? paceOf(own.ratePerSecond) : keyless ? backend.keyless?.pace : undefined,
    timeoutMs: own.timeoutSeconds && own.timeoutSeconds * SECOND,
    usdPerThousand: own.usdPerThousand,
    price: price && costOn({ key: key?.value, usdPerThousand: own.usdPerThousand }, price),
    medianMs,
    unapplied: wanted.filter((filter) => !applied.includes(filter)),
  }
}
