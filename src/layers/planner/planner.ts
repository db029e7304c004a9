import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Backend } from "../../domain/backend/backend.ts"
import { type BackendError, InvalidSettings, MissingApiKey, UpstreamFailure } from "../../domain/errors.ts"
import { didYouMean } from "../../domain/input/explain.ts"
import { isListedPrivate } from "../../domain/pages/request.ts"
import { allowedBackends, chosenBackends, endpointOf, isNamed, isOff, variantOf } from "../../domain/routing/choice.ts"
import { inOrder, routesOf } from "../../domain/routing/plan.ts"
import type { Job, Route } from "../../domain/routing/routes.ts"
import { keyCure, keyPlaceOf, type Keyring } from "../../domain/settings/keys.ts"
import { namingFile } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import { Backends } from "../../services/Backends.ts"
import { Planner } from "../../services/Planner.ts"
import type { Secrets } from "../../services/Secrets.ts"
import { makeKeyring } from "./keys.ts"

/** What one backend adds to a plan. */
interface Share {
  readonly routes?: ReadonlyArray<Route>
  readonly unusable?: BackendError | undefined
  readonly idleKeys?: ReadonlyArray<string>
  /** What to do about the idle keys. */
  readonly cure?: string | undefined
}

const NEEDS_DIRECT =
  "only the backend direct may open this page, and it is not in use. Add it to use, or without use set backends.direct.enabled to true."

const can = ({ operation }: Job, backend: Backend): boolean => backend.operations[operation] !== undefined

const shareOf = (
  job: Job,
  backend: Backend,
  { keys, problems, cure }: Keyring,
): Effect.Effect<Share, InvalidSettings> =>
  Effect.suspend((): Effect.Effect<Share, InvalidSettings> => {
    const { id } = backend
    const { operation, policy } = job
    if (!can(job, backend))
      return Effect.succeed({
        idleKeys: !policy.use && (keys.length > 0 || backend.selfHosted) ? [`${id} cannot ${operation}`] : [],
      })
    if (backend.selfHosted && endpointOf(backend, policy) === "")
      return Effect.fail(new InvalidSettings({ problem: `backends.${id}.baseUrl is missing: give your server's URL.` }))

    const routes = routesOf(job, backend, keys)
    const isMissed = isNamed(backend, policy) && (routes.length === 0 || problems.length > 0)
    if (!isMissed) return Effect.succeed({ routes, idleKeys: problems, cure: problems[0] && cure })
    const unusable = new MissingApiKey({
      backend: id,
      detail: problems.join("; ") || undefined,
      cure: cure ?? keyCure(backend, keyPlaceOf(backend, policy)),
    })
    const why = problems.length > 0 ? `a key of ${id} cannot be used` : `${id} has no API key`
    return Effect.succeed({ routes, unusable, idleKeys: [why] })
  })

/** A fault in one backend's code must not keep the next from answering. */
const faultyShare = ({ id }: Backend, defect: unknown): Effect.Effect<Share> =>
  Effect.as(Effect.logError(`The backend ${id} failed.`, defect), {
    unusable: new UpstreamFailure({ backend: id, detail: "its own code threw, and the logger has the cause" }),
  })

/** Why a job has no route at all. */
const noRoute = (
  job: Job,
  able: ReadonlyArray<Backend>,
  shares: ReadonlyArray<Share>,
): InvalidSettings | BackendError => {
  const { operation, policy } = job
  const chosen = chosenBackends(able, policy)
  const off = chosen.filter((backend) => isOff(backend, policy)).map(({ id }) => id)
  const unusable = shares.find((share) => share.unusable)?.unusable
  if (unusable !== undefined) return unusable
  if (off.length > 0) {
    const problem = `the backends that could ${operation} are switched off (${off.join(", ")}). Switch one on: backends.${off[0]}.enabled must not be false.`
    return new InvalidSettings({ problem })
  }
  const [first] = chosen
  if (first === undefined)
    return new InvalidSettings({
      problem: `no backend that they allow can ${operation}. Name one of ${able.map(({ id }) => id).join(", ")}.`,
    })
  const others = chosen.length > 1 ? ["nor has any other backend, and none may be asked without one"] : []
  const detail = [...shares.flatMap(({ idleKeys = [] }) => idleKeys), ...others].join("; ") || undefined
  return new MissingApiKey({
    backend: first.id,
    detail,
    cure: shares.find(({ cure }) => cure)?.cure ?? keyCure(first, keyPlaceOf(first, policy)),
  })
}

export const layerPlanner: Layer.Layer<Planner, never, Backends | Secrets> = Layer.effect(
  Planner,
  Effect.gen(function* () {
    const backends = yield* Backends
    const keyring = yield* makeKeyring
    const ids = backends.map(({ id }) => id)

    const plan: Planner["Service"]["plan"] = Effect.fnUntraced(function* (job, seed) {
      const { policy } = job
      const unknown = policy.use?.find((id) => !ids.includes(id))
      if (unknown !== undefined)
        return yield* new InvalidSettings({ problem: `${quote(unknown)} is not a backend.${didYouMean(unknown, ids)}` })

      const isDirectOnly = policy.directOnly || ("url" in job.input && isListedPrivate(job.input.url, policy))
      const allowed = allowedBackends(backends, policy).filter(({ direct }) => direct || !isDirectOnly)
      if (isDirectOnly && allowed.length === 0) return yield* new InvalidSettings({ problem: NEEDS_DIRECT })

      const shares = yield* Effect.forEach(allowed, (backend) =>
        Effect.suspend(() => keyring(backend, policy)).pipe(
          Effect.flatMap((keys) => shareOf(job, variantOf(backend, policy), keys)),
          Effect.catchDefect((defect) => faultyShare(backend, defect)),
        ),
      )
      const able = backends.filter((backend) => can(job, backend))
      const routes = inOrder(
        shares.flatMap((share) => share.routes ?? []),
        policy,
        seed,
      )
      if (!Arr.isArrayNonEmpty(routes)) return yield* noRoute(job, able, shares)

      const isUnchosen = (backend: Backend): boolean =>
        !policy.use && !isNamed(backend, policy) && !isOff(backend, policy)
      return {
        routes,
        unusable: shares.flatMap((share) => share.unusable ?? []),
        idleKeys: shares.flatMap((share) => share.idleKeys ?? []),
        offers: able.flatMap((backend) =>
          backend.keyless?.offer && isUnchosen(backend) ? [backend.keyless.offer] : [],
        ),
      }
    })

    return Planner.of({
      plan: (job, seed) =>
        Effect.catchTag(plan(job, seed), "InvalidSettings", (error) => namingFile(job.policy, error)),
      keyring,
    })
  }),
)
