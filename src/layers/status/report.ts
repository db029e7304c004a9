import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Backend, Cost } from "../../domain/backend/backend.ts"
import { errorOf } from "../../domain/routing/failures.ts"
import { refusalOfRest, restLeft, UNTIL_KEY_CHANGES_MS } from "../../domain/routing/circuit.ts"
import { recentMedianMs } from "../../domain/routing/latency.ts"
import { costOn, FREE } from "../../domain/usage/ledger.ts"
import { allowedBackends, keyCure, makeRoute, planRoutes, type Route } from "../../domain/routing/routes.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import type { BackendStatus, RouteStatus, StatusReport } from "../../domain/usage/status.ts"
import { monthOf } from "../../domain/time.ts"
import { Backends } from "../../services/Backends.ts"
import { Budget } from "../../services/Budget.ts"
import { CallLog, CurrentCall, noteFailure } from "../../services/CallLog.ts"
import { Health } from "../../services/Health.ts"
import type { Secrets } from "../../services/Secrets.ts"
import { Store } from "../../services/Store.ts"
import { keyringOf } from "../dispatcher/keys.ts"
import { type Job, operationOn, plan } from "../dispatcher/plan.ts"

type Trial = "search" | "read"

/** What a backend is tried with: a search, unless it can only read. */
export const trialOf = (backend: Backend): Trial => (backend.operations.search ? "search" : "read")

export const trialJob = (operation: Trial, policy: Policy): Job =>
  operation === "search"
    ? { operation, policy, input: { words: "wikipedia", count: policy.count, include: [], exclude: [], languages: [] } }
    : { operation, policy, input: { url: "https://example.com/" } }

const priceOn = (route: Route, policy: Policy): Cost => {
  const job = trialJob(trialOf(route.backend), policy)
  return costOn(route, operationOn(job, route).price?.(job.input, route) ?? FREE)
}

/** Every route that the settings allow, those that search first, with each backend's keys. */
export const allRoutes = Effect.fnUntraced(function* (policy: Policy) {
  const backends = yield* Backends
  const keyrings = new Map(
    yield* Effect.forEach(backends, (backend) =>
      Effect.map(keyringOf(backend, policy), (ring) => [backend, ring] as const),
    ),
  )
  const allowed = allowedBackends(backends, policy).filter(
    (backend) => !backend.selfHosted || policy.backends[backend.id]?.baseUrl,
  )
  const plans = (["search", "read"] as const).map((operation) => {
    const able = allowed.filter((backend) => trialOf(backend) === operation)
    return planRoutes(
      operation,
      able.map((backend) => [backend, keyrings.get(backend) ?? { keys: [], problems: [] }]),
      policy,
    )
  })
  return {
    keyrings,
    allowed,
    routes: plans.flatMap(({ routes }) => routes),
    missing: plans.flatMap(({ missing }) => missing),
  }
})

const routeStatus = Effect.fnUntraced(function* (
  route: Route,
  policy: Policy,
): Effect.fn.Return<RouteStatus, never, Health | Budget> {
  const now = yield* Clock.currentTimeMillis
  const [health] = yield* (yield* Health).of([route])
  const price = priceOn(route, policy)
  const facts = {
    backend: route.backend.id,
    keySource: route.keySource,
    fallback: route.fallback,
    latencyMs: health && recentMedianMs(health.link.latencies),
    usd: price.usd,
  }
  const rest = [health?.account.rest, health?.link.rest].find((each) => restLeft(each, now) > 0)
  if (rest !== undefined) {
    const until = rest.until - rest.since < UNTIL_KEY_CHANGES_MS ? new Date(rest.until).toISOString() : undefined
    const state = rest.kind === "auth" && route.key !== undefined ? "key-refused" : "resting"
    return {
      ...facts,
      state,
      rest: { kind: rest.kind, until },
      problem: errorOf(route, refusalOfRest(rest, now)).message,
    }
  }
  return yield* Effect.match((yield* Budget).check(route.backend.id, price, policy.budget), {
    onSuccess: (): RouteStatus => ({ ...facts, state: "ready" }),
    onFailure: ({ message }): RouteStatus => ({ ...facts, state: "over-budget", problem: message }),
  })
})

const STATES = ["ready", "resting", "over-budget", "key-refused"] as const

export const report = Effect.fnUntraced(function* (
  policy: Policy,
): Effect.fn.Return<StatusReport, never, Backends | Secrets | Health | Budget | Store> {
  const store = yield* Store
  // The stores report their troubles as notes.
  const log = new CallLog()
  const withLog = Effect.provideService(CurrentCall, log)
  const { keyrings, allowed, routes, missing } = yield* allRoutes(policy)
  const statuses = yield* withLog(Effect.forEach(routes, (route) => routeStatus(route, policy)))
  yield* withLog(Effect.catch(store.cache.get(["-"]), noteFailure))
  const month = monthOf(yield* Clock.currentTimeMillis)
  yield* withLog(Effect.catch((yield* Budget).spending(month), (failure) => noteFailure({ problem: failure.problem })))

  const backendStatus = (backend: Backend): BackendStatus => {
    const own = statuses.filter((route) => route.backend === backend.id)
    const keys = keyrings.get(backend)?.keys ?? []
    const isOff = policy.backends[backend.id]?.enabled === false
    const anyKey = { value: policy.store, source: "", found: false }
    return {
      id: backend.id,
      label: backend.label ?? backend.id,
      operation: trialOf(backend),
      state:
        STATES.find((state) => own.some((route) => route.state === state)) ??
        (isOff ? "off" : allowed.includes(backend) ? "no-key" : "unused"),
      routes: own,
      keySources: keys.map(({ source }) => source),
      keyVariable: backend.key?.variable,
      signupUrl: backend.signupUrl,
      selfHosted: backend.selfHosted ?? false,
      checkUsd: backend.operations.usage
        ? 0
        : priceOn(makeRoute(backend, trialOf(backend), policy, anyKey), policy).usd,
    }
  }
  const unusedKeys = allowed.flatMap((backend) =>
    missing.some((error) => error.backend === backend.id)
      ? []
      : (keyrings.get(backend)?.problems.map((problem) => `${problem}. ${keyCure(backend)}`) ?? []),
  )
  const unplannable = yield* Effect.match(plan(trialJob("search", policy)), {
    onSuccess: () => [],
    onFailure: ({ message }) => [message],
  })
  const hasCap = (policy.budget.dailyUsd ?? policy.budget.monthlyUsd) !== undefined
  const description = yield* store.description
  const forgetful =
    hasCap && description === "memory"
      ? ['With store "memory" a cap holds for one process only. Use "sqlite" or Redis.']
      : []
  const problems = [
    ...unplannable,
    ...statuses.flatMap(({ problem }) => problem ?? []),
    ...missing.map(({ message }) => message),
    ...unusedKeys,
    ...log.notes,
    ...forgetful,
  ]
  return {
    routes: statuses.filter((_, index) => routes[index]?.operation === "search"),
    backends: [...new Set([...routes.map(({ backend }) => backend), ...allowed, ...keyrings.keys()])].map(
      backendStatus,
    ),
    store: description,
    problems: [...new Set(problems)],
  }
})
