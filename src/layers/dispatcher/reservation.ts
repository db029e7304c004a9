import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Metric from "effect/Metric"
import * as Option from "effect/Option"
import type { Answer, Cost } from "../../domain/backend/backend.ts"
import type { Refusal } from "../../domain/backend/wire.ts"
import { refusalOf } from "../../domain/routing/errors.ts"
import { type Job, operationOf, type Route } from "../../domain/routing/routes.ts"
import { costOn, type Entry, isSane } from "../../domain/usage/ledger.ts"
import { Budget } from "../../services/Budget.ts"
import { Calls } from "../../services/Calls.ts"

const spentUsd = Metric.counter("searchlayer_cost_usd", {
  description: "Spending, by backend and operation",
  incremental: true,
})

/** A refused request costs nothing. One that we cut short may have been served all the same, so its price stands. */
const isChargedFor = (job: Job, { backend }: Route, refused: Refusal | undefined): boolean => {
  if (refused === undefined || refused.reason === "junk") return true
  if (refused.kind === "timeout") return !backend.timeoutsAreFree
  // After a gateway's error or a cut connection, work that must never be repeated may have begun.
  const mayHaveBegun = refused.kind === "upstream" && [undefined, 502, 504].includes(refused.status)
  return mayHaveBegun && operationOf(job, backend).repeat === "never"
}

export type WithReservation = (
  job: Job,
  route: Route,
  isSent: () => boolean,
) => <A extends Answer<unknown>>(request: Effect.Effect<A, Refusal>) => Effect.Effect<A, Refusal>

/** Reserves a request's likely cost before it is made, and settles that however it ends. */
export const makeReservation: Effect.Effect<WithReservation, never, Budget | Calls> = Effect.gen(function* () {
  const budget = yield* Budget
  const calls = yield* Calls

  const charge = ({ backend, operation }: Route, { usd, credits }: Cost): Effect.Effect<void> =>
    Effect.andThen(
      calls.record({ costUsd: usd, credits }),
      usd > 0 ? Metric.update(Metric.withAttributes(spentUsd, { backend: backend.id, operation }), usd) : Effect.void,
    )

  const settle = Effect.fnUntraced(function* (
    route: Route,
    reserved: Entry | undefined,
    answer: Answer<unknown> | undefined,
    price: Cost | undefined,
  ) {
    const reported = answer?.cost && isSane(answer.cost) ? costOn(route, answer.cost) : undefined
    if (answer?.task === undefined) {
      const cost = reported ?? price
      if (cost) yield* charge(route, cost)
      if (reserved) yield* budget.settle(reserved, cost)
      return
    }
    // A task is charged to the call that sees it end.
    if (reserved) yield* budget.openTask(answer.task.id, reserved)
    if (answer.task.done && reported && (yield* budget.closeTask(answer.task.id, reported)))
      yield* charge(route, reported)
  })

  return (job, route, isSent) => (request) =>
    Effect.acquireUseRelease(
      route.price
        ? Effect.mapError(budget.reserve(route.backend.id, route.price, job.policy.budget), refusalOf)
        : Effect.undefined,
      () => request,
      (reserved, exit) => {
        const isCharged = isSent() && isChargedFor(job, route, Option.getOrUndefined(Exit.findErrorOption(exit)))
        return settle(
          route,
          reserved,
          Exit.isSuccess(exit) ? exit.value : undefined,
          isCharged ? route.price : undefined,
        )
      },
    )
})
