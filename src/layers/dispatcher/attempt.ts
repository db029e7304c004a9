import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Metric from "effect/Metric"
import * as MutableRef from "effect/MutableRef"
import * as Option from "effect/Option"
import type { Answer } from "../../domain/backend/backend.ts"
import { type OperationName, type OutputOf, outputRules } from "../../domain/backend/operations.ts"
import { refusal, type Refusal } from "../../domain/backend/wire.ts"
import type { Permit } from "../../domain/routing/circuit.ts"
import { refusalOf } from "../../domain/routing/errors.ts"
import { silenceOf } from "../../domain/routing/failures.ts"
import { hedgeDelayMs } from "../../domain/routing/latency.ts"
import type { Progress } from "../../domain/routing/race.ts"
import { type Job, operationOf, type Route } from "../../domain/routing/routes.ts"
import { SECOND } from "../../domain/time.ts"
import type { Budget } from "../../services/Budget.ts"
import { Calls } from "../../services/Calls.ts"
import { Health } from "../../services/Health.ts"
import { Transport } from "../../services/Transport.ts"
import { callOn } from "../transport/exchange.ts"
import { makeReservation } from "./reservation.ts"
import type { Stopwatch } from "./stopwatch.ts"

export interface Reply<Output> extends Answer<Output> {
  readonly route: Route
  readonly empty: boolean
}

/** One request on one route, and where it reports to. */
export interface Request<Name extends OperationName> {
  readonly job: Job<Name>
  readonly route: Route
  readonly permit: Permit
  /** The call's own time. */
  readonly elapsed: Stopwatch
  /** A reply is reported as soon as it is in, so that a slow store cannot hold it back. */
  readonly report: (progress: Progress, reply?: Reply<OutputOf<Name>>) => void
}

export type Attempt = <Name extends OperationName>(
  request: Request<Name>,
) => Effect.Effect<Reply<OutputOf<Name>>, Refusal>

const attemptMs = Metric.histogram("searchlayer_attempt_ms", {
  description: "Requests to backends, by backend, operation and outcome",
  boundaries: [100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000],
})

const refusalIn = (exit: Exit.Exit<unknown, Refusal>): Refusal | undefined =>
  Option.getOrUndefined(Exit.findErrorOption(exit))

export const makeAttempt: Effect.Effect<Attempt, never, Transport | Health | Budget | Calls> = Effect.gen(function* () {
  const transport = yield* Transport
  const health = yield* Health
  const calls = yield* Calls
  const withReservation = yield* makeReservation

  return <Name extends OperationName>({ job, route, permit, elapsed, report }: Request<Name>) => {
    type Step = Effect.Effect<Reply<OutputOf<Name>>, Refusal>
    const startMs = elapsed()
    const progress = MutableRef.make<Progress>({ phase: "queued", since: startMs })
    const advance = (phase: Progress["phase"], unconnected?: Refusal): void =>
      report(MutableRef.setAndGet(progress, { phase, since: elapsed(), unconnected }))
    const isSent = (): boolean => progress.current.phase === "sent"

    const send: Step = Effect.gen(function* () {
      const now = yield* Clock.currentTimeMillis
      // Unless the transport says that it is still connecting, time and money count from here.
      advance("sent")
      const watcher = {
        connecting: (unconnected: Refusal) => advance("connecting", unconnected),
        sent: () => advance("sent"),
      }
      const answer = yield* operationOf(job, route.backend).run(job.input, callOn(transport, route, now, watcher))
      const rules = outputRules[job.operation]
      const value = yield* Effect.fromResult(rules.tidy(answer.value, now))
      return { ...answer, value, route, empty: rules.isEmpty?.(value, job.input) ?? false }
    }).pipe(
      Effect.mapError(refusalOf),
      Effect.tapError(({ reason, detail }) =>
        reason === "no-usable-url"
          ? Effect.logError(`The backend ${route.backend.id} failed: ${detail}.`)
          : Effect.void,
      ),
      // A fault in one backend's code must not keep the next from answering. Our own interrupt never gets here.
      Effect.catchCause((cause) =>
        Cause.hasFails(cause)
          ? Effect.failCause(cause)
          : Effect.andThen(
              Effect.logError(`The backend ${route.backend.id} failed.`, Cause.squash(cause)),
              Effect.fail(refusal("upstream", { detail: "its reply could not be handled" })),
            ),
      ),
    )

    const withTimeout = (request: Step): Step =>
      Effect.suspend(() => {
        const duration = Math.min(job.policy.timeoutSeconds * SECOND - elapsed(), route.timeoutMs ?? Infinity)
        const orElse = (): Step => Effect.fail(silenceOf(progress.current, elapsed()))
        return duration > 0 ? Effect.timeoutOrElse(request, { duration, orElse }) : orElse()
      }).pipe(Effect.interruptible)

    let tookMs = 0
    const withLog = (request: Step): Step =>
      Effect.onExit(request, (exit) => {
        const [reply, refused] = [Exit.isSuccess(exit) ? exit.value : undefined, refusalIn(exit)]
        tookMs = elapsed() - progress.current.since
        report({ ...progress.current, phase: "settling" }, reply)
        const outcome = reply ? (reply.empty ? "empty" : "ok") : (refused?.kind ?? "cancelled")
        const labels = { backend: route.backend.id, operation: job.operation, outcome }
        const ms = elapsed() - startMs
        const line = {
          backend: route.backend.id,
          outcome,
          ms: Math.round(ms),
          startMs: Math.round(startMs),
          ...(refused?.status !== undefined && { status: refused.status }),
          ...(refused?.detail !== undefined && { detail: refused.detail }),
          ...((!isSent() || refused?.kind === "unreachable") && { unsent: true as const }),
        } as const
        return calls
          .record({ attempts: [line] })
          .pipe(
            Effect.andThen(Effect.annotateCurrentSpan({ ...labels, keyless: route.key === undefined })),
            Effect.andThen(Metric.update(Metric.withAttributes(attemptMs, labels), ms)),
          )
      })

    const withCircuit = (request: Step): Step =>
      Effect.onExit(request, (exit) => {
        if (Exit.isSuccess(exit)) return health.record(route, permit, { _tag: "Answered", ms: tookMs })
        const refused = refusalIn(exit)
        // A cancel, our own cap, or a deadline that gave the route no fair chance, says nothing of the route.
        const fairMs = Math.min(hedgeDelayMs(permit.endpoint, route.medianMs), route.timeoutMs ?? Infinity)
        const isCutShort = refused?.reason === "cut-short" && tookMs < fairMs - 1
        return refused === undefined || progress.current.phase === "queued" || isCutShort
          ? Effect.void
          : health.record(route, permit, refused)
      })

    return send.pipe(
      withTimeout,
      withLog,
      withReservation(job, route, isSent),
      withCircuit,
      Effect.uninterruptible,
      Effect.withSpan("searchlayer.attempt", {}, { captureStackTrace: false }),
    )
  }
})
