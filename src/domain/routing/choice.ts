// Which backends the user has chosen. Nothing else decides who may see a query.
import type { Backend } from "../backend/backend.ts"
import { endpointIn } from "../backend/server-url.ts"
import { givenKeys } from "../settings/keys.ts"
import type { Policy } from "../settings/settings.ts"

export const endpointOf = (backend: Backend, policy: Policy): string =>
  endpointIn(policy.backends[backend.id]?.baseUrl) ?? backend.baseUrl ?? ""

/** The settings give it a key or an endpoint. */
export const isConfigured = ({ id }: Backend, { backends }: Policy): boolean =>
  backends[id] !== undefined && (backends[id].baseUrl !== undefined || givenKeys(backends[id].apiKey).length > 0)

/** An empty block, as a form leaves behind, names nothing. */
export const isNamed = (backend: Backend, policy: Policy): boolean =>
  policy.use?.includes(backend.id) || isConfigured(backend, policy) || policy.backends[backend.id]?.enabled === true

export const isOff = ({ id }: Backend, { backends }: Policy): boolean => backends[id]?.enabled === false

/** The backends that the settings cover, whether or not they are switched off. */
export const chosenBackends = (all: ReadonlyArray<Backend>, policy: Policy): ReadonlyArray<Backend> => {
  // Whoever sets an endpoint has chosen where queries go.
  const hasEndpoint = Object.values(policy.backends).some(({ baseUrl }) => baseUrl !== undefined)
  const mustBeNamed = ({ direct, selfHosted }: Backend): boolean | undefined =>
    direct ? policy.inHost : hasEndpoint || selfHosted
  return policy.use
    ? [...new Set(policy.use)].flatMap((id) => all.filter((backend) => backend.id === id))
    : all.filter((backend) => isNamed(backend, policy) || !mustBeNamed(backend))
}

/** The backends that may be asked, in order. */
export const allowedBackends = (all: ReadonlyArray<Backend>, policy: Policy): ReadonlyArray<Backend> => {
  const { order = [] } = policy
  const place = ({ id }: Backend): number => (order.includes(id) ? order.indexOf(id) : order.length)
  return chosenBackends(all, policy)
    .filter((backend) => !isOff(backend, policy))
    .sort((a, b) => place(a) - place(b))
}

/** The record with the endpoint and the key variable that its options choose. */
export const variantOf = (backend: Backend, policy: Policy): Backend =>
  backend.variant ? { ...backend, ...backend.variant(policy.backends[backend.id] ?? {}) } : backend
