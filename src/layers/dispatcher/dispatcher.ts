import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { openGate, unknownLink } from "../../domain/routing/circuit.ts"
import type { InputOf, OperationName } from "../../domain/backend/operations.ts"
import type { Route } from "../../domain/routing/routes.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import { Backends } from "../../services/Backends.ts"
import { Budget } from "../../services/Budget.ts"
import { Cache } from "../../services/Cache.ts"
import { CurrentCall } from "../../services/CallLog.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import { Health } from "../../services/Health.ts"
import { Secrets } from "../../services/Secrets.ts"
import { Transport } from "../../services/Transport.ts"
import { providing } from "../providing.ts"
import { attempt, type AttemptServices, steadyMs } from "./attempt.ts"
import { makeShare } from "./single-flight.ts"
import { operationOn, plan, unappliedOn } from "./plan.ts"
import { serve } from "./serve.ts"
import { cacheKeyOf, storedOr } from "./cached.ts"

type Services = Backends | Secrets | Cache | AttemptServices

export const layerDispatcher: Layer.Layer<Dispatcher, never, Services> = Layer.effect(
  Dispatcher,
  Effect.gen(function* () {
    const withServices = yield* providing(Backends, Secrets, Cache, Transport, Health, Budget)
    const share = yield* makeShare

    const dispatch = Effect.fnUntraced(function* <Name extends OperationName>(
      operation: Name,
      input: InputOf<Name>,
      policy: Policy,
    ) {
      const job = { operation, input, policy }
      const startedAt = yield* steadyMs
      const planned = yield* plan(job)
      const log = yield* CurrentCall
      for (const { key } of planned.routes) if (key) log?.keys.add(key)

      const ask = Effect.map(
        serve(job, planned, startedAt),
        Arr.map(({ route, value }) => ({ backend: route.backend.id, value, unapplied: unappliedOn(job, route) })),
      )
      const key = cacheKeyOf(job, planned.routes)
      // Calls share a request only if it would go the same way for each of them.
      const terms = [
        key,
        policy.timeoutSeconds,
        policy.cacheTtlMinutes,
        policy.fresh,
        ...planned.routes.map(({ id }) => id),
      ]
      return yield* share(terms.join(" "), withServices(storedOr(job, key, ask)))
    }, withServices)

    const probe = Effect.fnUntraced(function* <Name extends OperationName>(
      route: Route & { readonly operation: Name },
      input: InputOf<Name>,
      policy: Policy,
    ) {
      const job = { operation: route.operation as Name, input, policy }
      const [seen = { account: openGate, link: unknownLink, starts: [] }] = yield* (yield* Health).of([route])
      const ticket = { seen, medianMs: operationOn(job, route).medianMs(input, route), hasTurn: false }
      const timeoutMs = route.timeoutMs ?? policy.timeoutSeconds * SECOND
      return (yield* attempt(job, {
        route,
        ticket,
        startMs: 0,
        timeoutMs,
        fairMs: timeoutMs,
        isBeaten: () => false,
      })).value
    }, withServices)

    return Dispatcher.of({ dispatch, probe })
  }),
)
