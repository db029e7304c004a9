// What the planner and the dispatcher would do with a plain search or read.
import * as Effect from "effect/Effect"
import type { Backend } from "../../domain/backend/backend.ts"
import { isMerged, mergedGroups } from "../../domain/routing/merge.ts"
import { nextStep } from "../../domain/routing/next-step.ts"
import type { Plan } from "../../domain/routing/plan.ts"
import type { Candidate, Race } from "../../domain/routing/race.ts"
import type { Job, Route } from "../../domain/routing/routes.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import type { Planner } from "../../services/Planner.ts"

type Trial = "search" | "read"

export const TRIAL_URL = "https://example.com/"

/** What a backend is tried with: a search, unless it can only read. */
export const trialOf = (backend: Backend): Trial => (backend.operations.search ? "search" : "read")

export const trialJob = (operation: Trial, policy: Policy): Job =>
  operation === "search"
    ? { operation, policy, input: { words: "wikipedia", count: policy.count, include: [], exclude: [], languages: [] } }
    : { operation, policy, input: { url: TRIAL_URL } }

interface TrialPlan extends Pick<Plan, "unusable" | "offers"> {
  readonly routes: ReadonlyArray<Route>
  /** Why there is no route. */
  readonly problem?: string
}

export const trialPlans = (planner: Planner["Service"], policy: Policy): Effect.Effect<Record<Trial, TrialPlan>> => {
  const planOf = (operation: Trial): Effect.Effect<TrialPlan> =>
    Effect.catch(planner.plan(trialJob(operation, policy)), (error) => {
      const unusable = error._tag === "InvalidSettings" ? [] : [error]
      return Effect.succeed({ routes: [], unusable, offers: [], problem: error.message })
    })
  return Effect.all({ search: planOf("search"), read: planOf("read") })
}

const firstOf = (race: Race): Array<Route> => {
  const step = nextStep(race)
  if (step._tag === "Wait") return firstOf({ ...race, elapsedMs: race.elapsedMs + step.ms, now: race.now + step.ms })
  return step._tag === "Ask" ? [step.candidate.route] : []
}

/** The routes that a call would start with now. Those that are `stopped`, as by the cap, send nothing. */
export const nextRoutes = (
  candidates: ReadonlyArray<Candidate>,
  stopped: ReadonlyArray<Route>,
  policy: Policy,
  now: number,
): Array<Route> => {
  const operation = candidates[0]?.route.operation
  const groups = operation && isMerged({ operation, policy }) ? mergedGroups(candidates, policy, now) : []
  const merged = groups.flatMap((group) => group.find((route) => !stopped.includes(route)) ?? [])
  if (groups.length > 1 && merged.length > 0) return merged
  return firstOf({
    candidates: candidates.filter(({ route }) => !stopped.includes(route)),
    attempts: [],
    hedge: policy.hedge,
    hasHedgeBudget: true,
    repeat: undefined,
    isLate: false,
    elapsedMs: 0,
    deadlineMs: policy.timeoutSeconds * SECOND,
    now,
  })
}
