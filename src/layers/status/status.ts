import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import { InvalidSettings, type SearchError } from "../../domain/errors.ts"
import { untimed } from "../../domain/results/results.ts"
import { variantOf } from "../../domain/routing/choice.ts"
import { type Job, makeRoute, type Route } from "../../domain/routing/routes.ts"
import { type Key, usableKey } from "../../domain/settings/keys.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import { dayOf } from "../../domain/time.ts"
import { noActivity } from "../../domain/usage/activity.ts"
import { toMicroUsd } from "../../domain/usage/ledger.ts"
import type { AuditFilter, KeyCheck, LiveReport, UsageReport } from "../../domain/usage/status.ts"
import { Backends } from "../../services/Backends.ts"
import { Budget } from "../../services/Budget.ts"
import { Calls } from "../../services/Calls.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import type { Health } from "../../services/Health.ts"
import { Planner } from "../../services/Planner.ts"
import { Settings } from "../../services/Settings.ts"
import { Status } from "../../services/Status.ts"
import type { Store } from "../../services/Store.ts"
import type { Transport } from "../../services/Transport.ts"
import { readActivity, readAudit } from "../audit/history.ts"
import { pruneAudit } from "../audit/prune.ts"
import { stopwatch } from "../dispatcher/stopwatch.ts"
import { makeReport } from "./report.ts"
import { trialJob, trialOf, trialPlans } from "./trials.ts"

/** A vendor knows a key whose credit is spent. A rate limit or an outage says nothing of the key. */
const verdictOn = ({ _tag, message }: SearchError): KeyCheck => ({
  verdict: _tag === "InvalidApiKey" ? "refused" : _tag === "QuotaExceeded" ? "good" : "unknown",
  problem: message,
})

const sum = (figures: ReadonlyArray<number>): number =>
  toMicroUsd(figures.reduce((total, figure) => total + figure, 0)) / 1e6

export const layerStatus = (
  stateFolder: string,
): Layer.Layer<
  Status,
  never,
  Settings | Backends | Planner | Dispatcher | Health | Budget | Store | Calls | Transport
> =>
  Layer.effect(
    Status,
    Effect.gen(function* () {
      const settings = yield* Settings
      const backends = yield* Backends
      const planner = yield* Planner
      const dispatcher = yield* Dispatcher
      const budget = yield* Budget
      const calls = yield* Calls
      const report = yield* makeReport

      const checkRoute = Effect.fnUntraced(function* (route: Route, policy: Policy) {
        const elapsed = yield* stopwatch
        const problem = yield* Effect.match(dispatcher.check(trialJob(trialOf(route.backend), policy), route), {
          onSuccess: () => undefined,
          onFailure: ({ message }) => message,
        })
        return { backend: route.backend.id, keySource: route.keySource, ms: Math.round(elapsed()), problem }
      })

      const checkAll = Effect.gen(function* () {
        const policy = yield* settings.current
        const { search, read } = yield* trialPlans(planner, policy)
        // Our own reader has no account to check, and one site's answer says nothing of another's.
        const readers = read.routes.filter(({ backend }) => trialOf(backend) === "read" && !backend.direct)
        const routes = [...search.routes, ...readers]
        // A backend with a key is judged by that key; its keyless allowance is too small to spend on a check.
        const checked = routes.filter(
          (route) => route.key !== undefined || !routes.some((other) => other.backend === route.backend && other.key),
        )
        const checks = yield* Effect.forEach(checked, (route) => checkRoute(route, policy), {
          concurrency: "unbounded",
        })
        yield* calls.record({ resultCount: checks.filter(({ problem }) => problem === undefined).length })
        return {
          checks: [...checks, ...search.unusable.map(({ backend, message }) => ({ backend, ms: 0, problem: message }))],
        }
      })

      const tryKey = Effect.fnUntraced(
        function* (id: string, key: Key): Effect.fn.Return<object, SearchError> {
          const policy = yield* settings.current
          const backend = backends.find((each) => each.id === id)
          if (backend === undefined) return yield* new InvalidSettings({ problem: `${quote(id)} is not a backend.` })
          const job: Job = backend.operations.usage
            ? { operation: "usage", input: {}, policy }
            : trialJob(trialOf(backend), policy)
          yield* dispatcher.check(job, makeRoute(job, variantOf(backend, policy), key))
          return {}
        },
        (check, id) => calls.audited("check_key")(check, id),
      )

      const checkKey = (backend: string, secret: Redacted.Redacted): Effect.Effect<KeyCheck, InvalidSettings> => {
        const key = usableKey(secret, "the form")
        if (typeof key !== "object") return Effect.succeed({ verdict: "malformed" })
        return tryKey(backend, key).pipe(
          Effect.as<KeyCheck>({ verdict: "good" }),
          Effect.catch((error) =>
            error._tag === "InvalidSettings" ? Effect.fail(error) : Effect.succeed(verdictOn(error)),
          ),
        )
      }

      // Wrong settings leave the audit to be read.
      const recording = settings.current.pipe(
        Effect.map(({ audit }) => audit !== "off"),
        Effect.orElseSucceed(() => true),
      )

      const audit = Effect.fnUntraced(function* (filter: AuditFilter) {
        const page = yield* readAudit(stateFolder, filter, yield* Clock.currentTimeMillis)
        return { ...page, recording: yield* recording }
      })

      const usage = Effect.fnUntraced(function* (asked?: string): Effect.fn.Return<UsageReport, InvalidSettings> {
        const { budget: caps } = yield* settings.current
        const today = dayOf(yield* Clock.currentTimeMillis)
        const month = asked ?? today.slice(0, 7)
        const spent = yield* Effect.result(budget.spending(month))
        const counted = yield* Effect.result(readActivity(stateFolder, month))
        const spending = Result.getOrElse(spent, () => [])
        const activity = Result.getOrElse(counted, noActivity)
        const cacheHits = Object.fromEntries(
          Object.entries(activity.days).flatMap(([day, { total }]) =>
            total.cacheHits ? [[day, total.cacheHits]] : [],
          ),
        )
        const problems = [spent, counted].flatMap((each) =>
          each._tag === "Failure" ? [`${each.failure.problem}.`] : [],
        )
        const totals = {
          calls: sum(spending.map((each) => each.calls)),
          cacheHits: activity.total.cacheHits,
          credits: sum(spending.map(({ credits }) => credits)),
          costUsd: sum(spending.map(({ costUsd }) => costUsd)),
          todayUsd: sum(spending.map(({ day, costUsd }) => (day === today ? costUsd : 0))),
        }
        return {
          month,
          today,
          spending,
          recording: yield* recording,
          activity,
          cacheHits,
          totals,
          budget: caps,
          problems,
        }
      })

      return Status.of({
        report: Effect.flatMap(settings.current, report),
        live: Effect.map(calls.audited("doctor")(checkAll), ({ checks, attempts, costUsd }): LiveReport => ({
          checks,
          attempts: untimed(attempts),
          costUsd,
        })),
        checkKey,
        usage,
        audit,
        pruneAudit: (before) => pruneAudit(stateFolder, before),
      })
    }),
  )
