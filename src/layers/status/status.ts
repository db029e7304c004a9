import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Redacted from "effect/Redacted"
import { InvalidApiKey, InvalidSettings, type SearchError } from "../../domain/errors.ts"
import { toMicroUsd } from "../../domain/usage/ledger.ts"
import { untimed } from "../../domain/results/results.ts"
import { makeRoute } from "../../domain/routing/routes.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import type { KeyCheck, LiveReport, UsageReport } from "../../domain/usage/status.ts"
import { quote } from "../../domain/text/mask.ts"
import { dayOf } from "../../domain/time.ts"
import { Audit } from "../../services/Audit.ts"
import { Backends } from "../../services/Backends.ts"
import { Budget } from "../../services/Budget.ts"
import type { CallLog } from "../../services/CallLog.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import { Health } from "../../services/Health.ts"
import { Secrets } from "../../services/Secrets.ts"
import { Settings } from "../../services/Settings.ts"
import { Status } from "../../services/Status.ts"
import { Store } from "../../services/Store.ts"
import { steadyMs } from "../dispatcher/attempt.ts"
import { usableKey } from "../dispatcher/keys.ts"
import { providing } from "../providing.ts"
import { recorded } from "../calls.ts"
import { cacheHitsByDay, readAudit } from "../audit/history.ts"
import { allRoutes, report, trialJob, trialOf } from "./report.ts"

const live = Effect.fnUntraced(function* (policy: Policy, log: CallLog) {
  const { probe } = yield* Dispatcher
  const { routes, missing } = yield* allRoutes(policy)
  // A backend with a key is judged by that key; its keyless allowance is too small to spend on a check.
  const checked = routes.filter(
    (route) => route.key !== undefined || !routes.some((other) => other.backend === route.backend && other.key),
  )
  const checks = yield* Effect.forEach(
    checked,
    Effect.fnUntraced(function* (route) {
      const startedAt = yield* steadyMs
      const trial = probe(route, trialJob(trialOf(route.backend), policy).input, policy)
      const problem = yield* Effect.match(trial, { onSuccess: () => undefined, onFailure: ({ message }) => message })
      return {
        backend: route.backend.id,
        keySource: route.keySource,
        ms: Math.round((yield* steadyMs) - startedAt),
        problem,
      }
    }),
    { concurrency: "unbounded" },
  )
  log.resultCount = checks.filter(({ problem }) => problem === undefined).length
  return { checks: [...checks, ...missing.map(({ backend, message }) => ({ backend, ms: 0, problem: message }))] }
})

const tryKey = Effect.fnUntraced(function* (
  id: string,
  secret: Redacted.Redacted,
  policy: Policy,
): Effect.fn.Return<object, SearchError, Backends | Dispatcher> {
  const backend = (yield* Backends).find((each) => each.id === id)
  if (backend === undefined) return yield* new InvalidSettings({ problem: `${quote(id)} is not a backend.` })
  const key = usableKey(secret, "the form", false)
  if (typeof key !== "object") return yield* new InvalidApiKey({ backend: id, detail: key ?? "the key is empty" })

  const job = backend.operations.usage ? { operation: "usage" as const, input: {} } : trialJob(trialOf(backend), policy)
  yield* (yield* Dispatcher).probe(makeRoute(backend, job.operation, policy, key), job.input, policy)
  return {}
})

/** A vendor knows a key whose credit is spent. A rate limit or an outage says nothing of the key. */
const verdictOn = ({ _tag, message }: SearchError): KeyCheck => ({
  verdict: _tag === "InvalidApiKey" ? "refused" : _tag === "QuotaExceeded" ? "good" : "unknown",
  problem: message,
})

const usage = Effect.fnUntraced(function* (
  folder: string,
  asked: string | undefined,
): Effect.fn.Return<UsageReport, InvalidSettings, Settings | Budget> {
  const { budget } = yield* (yield* Settings).current
  const today = dayOf(yield* Clock.currentTimeMillis)
  const month = asked ?? today.slice(0, 7)
  const problems: Array<string> = []
  const orNoted = <A>(read: Effect.Effect<A, { readonly problem: string }>, none: A): Effect.Effect<A> =>
    Effect.catch(read, ({ problem }) =>
      Effect.as(
        Effect.sync(() => problems.push(`${problem}.`)),
        none,
      ),
    )
  const spending = yield* orNoted((yield* Budget).spending(month), [])
  const cacheHits = yield* orNoted(cacheHitsByDay(folder, month), {})

  const sum = (figures: ReadonlyArray<number>): number =>
    toMicroUsd(figures.reduce((total, figure) => total + figure, 0)) / 1e6
  const totals = {
    calls: sum(spending.map(({ calls }) => calls)),
    cacheHits: sum(Object.values(cacheHits)),
    credits: sum(spending.map(({ credits }) => credits)),
    costUsd: sum(spending.map(({ costUsd }) => costUsd)),
    todayUsd: sum(spending.map(({ day, costUsd }) => (day === today ? costUsd : 0))),
  }
  return { month, today, spending, cacheHits, totals, budget, problems }
})

export const layerStatus = (
  stateFolder: string,
): Layer.Layer<Status, never, Settings | Secrets | Backends | Dispatcher | Health | Budget | Store | Audit> =>
  Layer.effect(
    Status,
    Effect.gen(function* () {
      const withServices = yield* providing(Settings, Secrets, Backends, Dispatcher, Health, Budget, Store, Audit)
      const { current } = yield* Settings
      return Status.of({
        report: withServices(Effect.flatMap(current, report)),
        live: withServices(recorded({ tool: "doctor", target: "" }, live)).pipe(
          Effect.map(({ checks, attempts, costUsd }): LiveReport => ({ checks, attempts: untimed(attempts), costUsd })),
        ),
        checkKey: (backend, key) =>
          recorded({ tool: "check_key", target: backend }, (policy) => tryKey(backend, key, policy)).pipe(
            Effect.as<KeyCheck>({ verdict: "good" }),
            Effect.catch((error) =>
              error._tag === "InvalidSettings" ? Effect.fail(error) : Effect.succeed(verdictOn(error)),
            ),
            withServices,
          ),
        usage: (month) => withServices(usage(stateFolder, month)),
        audit: (filter) => Effect.flatMap(Clock.currentTimeMillis, (now) => readAudit(stateFolder, filter, now)),
      })
    }),
  )
