import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import * as Result from "effect/Result"
import type { Backend } from "../../domain/backend/backend.ts"
import { allowedBackends, isOff, variantOf } from "../../domain/routing/choice.ts"
import { cooldownRefusal } from "../../domain/routing/circuit.ts"
import { errorOf } from "../../domain/routing/errors.ts"
import { recentMedianMs } from "../../domain/routing/latency.ts"
import type { Candidate } from "../../domain/routing/race.ts"
import { type Job, makeRoute, type Route } from "../../domain/routing/routes.ts"
import { keyCure } from "../../domain/settings/keys.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { monthOf } from "../../domain/time.ts"
import { emptyLog, receiptOf } from "../../domain/usage/call-log.ts"
import { FREE } from "../../domain/usage/ledger.ts"
import type { BackendStatus, RouteStatus, StatusReport } from "../../domain/usage/status.ts"
import { Backends } from "../../services/Backends.ts"
import { Budget } from "../../services/Budget.ts"
import { Calls } from "../../services/Calls.ts"
import { Health } from "../../services/Health.ts"
import { Planner } from "../../services/Planner.ts"
import { Store } from "../../services/Store.ts"
import type { BackendError } from "../../domain/errors.ts"

type Trial = "search" | "read"

/** What a backend is tried with: a search, unless it can only read. */
export const trialOf = (backend: Backend): Trial => (backend.operations.search ? "search" : "read")

export const trialJob = (operation: Trial, policy: Policy): Job =>
  operation === "search"
    ? { operation, policy, input: { words: "wikipedia", count: policy.count, include: [], exclude: [], languages: [] } }
    : { operation, policy, input: { url: "https://example.com/" } }

interface AllRoutes {
  readonly routes: ReadonlyArray<Route>
  readonly unusable: ReadonlyArray<BackendError>
  /** Why no search can be made at all. */
  readonly problem: string | undefined
}

/** Every backend's routes: those that search, and then those that only read. */
export const allRoutes = Effect.fnUntraced(function* (
  planner: Planner["Service"],
  policy: Policy,
): Effect.fn.Return<AllRoutes> {
  const search = yield* Effect.result(planner.plan(trialJob("search", policy)))
  const read = Result.getOrUndefined(yield* Effect.result(planner.plan(trialJob("read", policy))))
  const readers = read?.routes.filter(({ backend }) => trialOf(backend) === "read") ?? []
  return Result.match(search, {
    onSuccess: ({ routes, unusable }) => ({ routes: [...routes, ...readers], unusable, problem: undefined }),
    onFailure: (error) => ({
      routes: readers,
      unusable: error._tag === "InvalidSettings" ? [] : [error],
      problem: error.message,
    }),
  })
})

const STATES = ["ready", "resting", "over-budget", "key-refused"] as const

export const makeReport: Effect.Effect<
  (policy: Policy) => Effect.Effect<StatusReport>,
  never,
  Backends | Planner | Health | Budget | Store | Calls
> = Effect.gen(function* () {
  const backends = yield* Backends
  const planner = yield* Planner
  const health = yield* Health
  const budget = yield* Budget
  const store = yield* Store
  const calls = yield* Calls

  const routeStatus = Effect.fnUntraced(function* (
    { route, health: known }: Candidate,
    policy: Policy,
  ): Effect.fn.Return<RouteStatus> {
    const now = yield* Clock.currentTimeMillis
    const { backend, keySource, fallback, price = FREE } = route
    const facts = {
      backend: backend.id,
      keySource,
      fallback,
      latencyMs: recentMedianMs(known.endpoint.latencies),
      usd: price.usd,
    }
    const cooldown = cooldownRefusal(known, now)
    if (cooldown !== undefined) {
      return {
        ...facts,
        state: cooldown.kind === "auth" && route.key !== undefined ? "key-refused" : "resting",
        rest: { kind: cooldown.kind, until: new Date(now + (cooldown.waitMs ?? 0)).toISOString() },
        problem: errorOf(route, cooldown).message,
      }
    }
    return yield* Effect.match(budget.check(backend.id, price, policy.budget), {
      onSuccess: (): RouteStatus => ({ ...facts, state: "ready" }),
      onFailure: ({ message }): RouteStatus => ({ ...facts, state: "over-budget", problem: message }),
    })
  })

  const checkStore = Effect.gen(function* () {
    yield* Effect.catch(store.cache.get(["-"]), calls.noteFailure)
    const month = monthOf(yield* Clock.currentTimeMillis)
    yield* Effect.catch(budget.spending(month), ({ problem }) => calls.noteFailure({ problem }))
  })

  return Effect.fnUntraced(function* (policy) {
    const { routes, unusable, problem } = yield* allRoutes(planner, policy)
    // The stores report their troubles as notes.
    const log = yield* Ref.make(emptyLog)
    const statuses = yield* health
      .of(routes)
      .pipe(
        Effect.flatMap(Effect.forEach((candidate) => routeStatus(candidate, policy))),
        Effect.tap(checkStore),
        calls.loggingTo(log),
      )
    const allowed = allowedBackends(backends, policy)
    const inUse = routes.flatMap((route) => backends.filter(({ id }) => id === route.backend.id))

    const described = yield* Effect.forEach(
      new Set([...inUse, ...allowed, ...backends]),
      Effect.fnUntraced(function* (record) {
        const backend = variantOf(record, policy)
        const { keys, problems } = yield* planner.keyring(backend, policy)
        const own = statuses.filter((route) => route.backend === backend.id)
        const anyKey = { value: policy.store, source: "" }
        const status: BackendStatus = {
          id: backend.id,
          label: backend.label ?? backend.id,
          operation: trialOf(backend),
          state:
            STATES.find((state) => own.some((route) => route.state === state)) ??
            (isOff(backend, policy) ? "off" : allowed.includes(record) && !backend.selfHosted ? "no-key" : "unused"),
          routes: own,
          keySources: keys.map(({ source }) => source),
          keyVariable: backend.key?.variable,
          signupUrl: backend.signupUrl,
          selfHosted: backend.selfHosted ?? false,
          checkUsd: backend.operations.usage
            ? 0
            : (makeRoute(trialJob(trialOf(backend), policy), backend, anyKey).price?.usd ?? 0),
        }
        const isTold = !allowed.includes(record) || unusable.some((error) => error.backend === backend.id)
        return { status, problems: isTold ? [] : problems.map((each) => `${each}. ${keyCure(backend)}`) }
      }),
    )

    const hasCap = (policy.budget.dailyUsd ?? policy.budget.monthlyUsd) !== undefined
    const description = yield* store.description
    const problems = [
      problem,
      ...statuses.map((status) => status.problem),
      ...unusable.map(({ message }) => message),
      ...described.flatMap((each) => each.problems),
      ...receiptOf(yield* Ref.get(log)).notes,
      hasCap && description === "memory"
        ? 'With store "memory" a cap holds for one process only. Use "sqlite" or Redis.'
        : undefined,
    ]
    return {
      routes: statuses.filter((_, index) => routes[index]?.operation === "search"),
      backends: described.map(({ status }) => status),
      store: description,
      problems: [...new Set(problems.filter((each) => each !== undefined))],
    }
  })
})
