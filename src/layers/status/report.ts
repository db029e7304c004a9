import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Ref from "effect/Ref"
import type { Backend } from "../../domain/backend/backend.ts"
import { allowedBackends, isNamed, isOff, variantOf } from "../../domain/routing/choice.ts"
import { cooldownRefusal, unknownHealth } from "../../domain/routing/circuit.ts"
import { errorOf } from "../../domain/routing/errors.ts"
import { recentMedianMs } from "../../domain/routing/latency.ts"
import { groupOf, isOrdered } from "../../domain/routing/plan.ts"
import type { Candidate } from "../../domain/routing/race.ts"
import { makeRoute, type Route } from "../../domain/routing/routes.ts"
import { type Key, keyCure, keyPlaceOf } from "../../domain/settings/keys.ts"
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
import { Transport } from "../../services/Transport.ts"
import { nextRoutes, TRIAL_URL, trialJob, trialOf, trialPlans } from "./trials.ts"

const STATES = ["ready", "resting", "over-budget", "key-refused", "behind-proxy"] as const

type Readiness = Pick<RouteStatus, "state" | "rest" | "cooldownMs" | "problem">

/** A route has a price only with a key. */
const anyKey: Key = { value: Redacted.make(""), source: "" }

const onceNamed = ({ key, keyless }: Backend): BackendStatus["onceNamed"] =>
  keyless && !keyless.byDefault ? "keyless" : key?.onlyWhenNamed ? "key" : undefined

const backendStatus = (
  backend: Backend,
  policy: Policy,
  { routes, keys, isAllowed }: { routes: ReadonlyArray<RouteStatus>; keys: ReadonlyArray<Key>; isAllowed: boolean },
): BackendStatus => {
  const named = isNamed(backend, policy)
  return {
    id: backend.id,
    label: backend.label ?? backend.id,
    colour: backend.colour,
    operation: trialOf(backend),
    state:
      STATES.find((state) => routes.some((route) => route.state === state)) ??
      (isOff(backend, policy) ? "off" : isAllowed && !backend.selfHosted ? "no-key" : "unused"),
    routes,
    keySources: keys.map(({ source }) => source),
    keyVariable: backend.key?.variable,
    signupUrl: backend.signupUrl,
    selfHosted: backend.selfHosted ?? false,
    direct: backend.direct ?? false,
    canRead: backend.operations.read !== undefined,
    named,
    onceNamed: named ? undefined : onceNamed(backend),
    allowance: backend.keyless?.allowance,
    freeKey: backend.freeKey,
    checkUsd: backend.operations.usage
      ? 0
      : (makeRoute(trialJob(trialOf(backend), policy), backend, anyKey).price?.usd ?? 0),
  }
}

const areAllowancesSpent = (routes: ReadonlyArray<RouteStatus>): boolean =>
  routes.every(({ state }) => state !== "ready") &&
  routes.some(({ keyless, rest }) => keyless && (rest?.kind === "rate-limited" || rest?.kind === "quota"))

export const makeReport: Effect.Effect<
  (policy: Policy) => Effect.Effect<StatusReport>,
  never,
  Backends | Planner | Health | Budget | Store | Calls | Transport
> = Effect.gen(function* () {
  const backends = yield* Backends
  const planner = yield* Planner
  const health = yield* Health
  const budget = yield* Budget
  const store = yield* Store
  const calls = yield* Calls
  const { pages } = yield* Transport
  const carrier = (): string | undefined => pages?.carrier(new URL(TRIAL_URL))

  /** A proxy that no variable names shows itself in the addresses that DNS gives. */
  const hasStandIns = Effect.gen(function* () {
    if (pages === undefined) return false
    const addresses = yield* Effect.timeout(pages.resolve(new URL(TRIAL_URL).hostname), "1 second")
    const { kindOfAddress } = yield* Effect.promise(() => import("../backends/direct/addresses.ts"))
    return addresses.some((address) => kindOfAddress(address, []) === "stand-in")
  }).pipe(Effect.orElseSucceed(() => false))

  const readiness = (candidate: Candidate, policy: Policy, now: number): Effect.Effect<Readiness> =>
    candidate.route.backend.direct && !candidate.route.options["trustProxy"]
      ? Effect.flatMap(carrier() ? Effect.succeed(true) : hasStandIns, (isHidden) =>
          isHidden ? Effect.succeed({ state: "behind-proxy" }) : ownReadiness(candidate, policy, now),
        )
      : ownReadiness(candidate, policy, now)

  const ownReadiness = ({ route, health: known }: Candidate, policy: Policy, now: number): Effect.Effect<Readiness> => {
    const cooldown = cooldownRefusal(known, now)
    if (cooldown === undefined)
      return Effect.match(budget.check(route.backend.id, route.price ?? FREE, policy.budget), {
        onSuccess: () => ({ state: "ready" }),
        onFailure: ({ message }) => ({ state: "over-budget", problem: message }),
      })
    const { kind, waitMs = 0 } = cooldown
    return Effect.succeed({
      state: kind === "auth" && route.key !== undefined ? "key-refused" : "resting",
      rest: { kind, until: new Date(now + waitMs).toISOString() },
      cooldownMs: waitMs,
      problem: errorOf(route, cooldown).message,
    })
  }

  const routeStatuses = Effect.fnUntraced(function* (routes: ReadonlyArray<Route>, policy: Policy) {
    const now = yield* Clock.currentTimeMillis
    // Our own reader's circuits are those of single sites, which say nothing of the next page.
    const candidates = (yield* health.of(routes)).map((each) =>
      each.route.backend.direct ? { ...each, health: unknownHealth } : each,
    )
    const judged = yield* Effect.forEach(candidates, (candidate) =>
      Effect.map(readiness(candidate, policy, now), (facts) => ({ ...candidate, facts })),
    )
    const stopped = judged.flatMap(({ route, facts }) => (facts.state === "ready" || facts.rest ? [] : [route]))
    const next = nextRoutes(candidates, stopped, policy, now)
    return judged.map(({ route, health: known, facts }): RouteStatus => {
      const group = groupOf(route, policy)
      return {
        backend: route.backend.id,
        keySource: route.keySource,
        keyless: route.keyless,
        fallback: route.fallback,
        group,
        takesTurns: group === "keyless" && !isOrdered(group, routes, policy),
        isNext: next.includes(route),
        latencyMs: recentMedianMs(known.endpoint.latencies),
        usd: route.price?.usd ?? 0,
        ...facts,
      }
    })
  })

  const checkStore = Effect.gen(function* () {
    yield* Effect.catch(store.cache.get(["-"]), calls.noteFailure)
    const month = monthOf(yield* Clock.currentTimeMillis)
    yield* Effect.catch(budget.spending(month), ({ problem }) => calls.noteFailure({ problem }))
  })

  return Effect.fnUntraced(function* (policy) {
    const { search, read } = yield* trialPlans(planner, policy)
    // The stores report their troubles as notes.
    const log = yield* Ref.make(emptyLog)
    const routes = yield* Effect.all({
      search: routeStatuses(search.routes, policy),
      read: routeStatuses(read.routes, policy),
    }).pipe(Effect.tap(checkStore), calls.loggingTo(log))
    const allowed = allowedBackends(backends, policy)
    const inUse = [...routes.search, ...routes.read].flatMap((route) =>
      backends.filter(({ id }) => id === route.backend),
    )

    const described = yield* Effect.forEach(
      new Set([...inUse, ...allowed, ...backends]),
      Effect.fnUntraced(function* (record) {
        const backend = variantOf(record, policy)
        const {
          keys,
          problems,
          cure = keyCure(backend, keyPlaceOf(backend, policy)),
        } = yield* planner.keyring(backend, policy)
        const own = routes[trialOf(backend)].filter((route) => route.backend === backend.id)
        const isAllowed = allowed.includes(record)
        const isTold = !isAllowed || search.unusable.some((error) => error.backend === backend.id)
        return {
          status: backendStatus(backend, policy, { routes: own, keys, isAllowed }),
          problems: isTold ? [] : problems.map((each) => `${each}. ${cure}`),
        }
      }),
    )

    const hasCap = (policy.budget.dailyUsd ?? policy.budget.monthlyUsd) !== undefined
    const description = yield* store.description
    const problems = [
      search.problem,
      ...[...routes.search, ...described.flatMap(({ status }) => status.routes)].map(({ problem }) => problem),
      ...search.unusable.map(({ message }) => message),
      ...described.flatMap((each) => each.problems),
      ...receiptOf(yield* Ref.get(log)).notes,
      routes.read.length === 1 && routes.read[0]?.state === "behind-proxy"
        ? `No public page can be read through ${carrier() ?? "the proxy that answers DNS here"}. If it cannot reach anything private, set backends.direct.trustProxy to true.`
        : undefined,
      hasCap && description === "memory"
        ? 'With store "memory" a cap holds for one process only. Use "sqlite" or Redis.'
        : undefined,
    ]
    const offers = (areAllowancesSpent(routes.search) ? search.offers : []).flatMap((text) =>
      backends.flatMap(({ id, keyless }) => (keyless?.offer === text ? [{ backend: id, text }] : [])),
    )
    return {
      routes: routes.search,
      readRoutes: routes.read,
      offers,
      backends: described.map(({ status }) => status),
      store: description,
      problems: [...new Set(problems.filter((each) => each !== undefined))],
    }
  })
})
