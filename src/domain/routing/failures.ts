// What a race's failures come to: the call's error, or the notes beside its answer.
import * as Arr from "effect/Array"
import { refusal, type Refusal } from "../backend/wire.ts"
import { type AllBackendsFailed, type BackendError, summaryOf } from "../errors.ts"
import { seconds } from "../time.ts"
import { cooldownRefusal, isAccountRefusal, paceLeft } from "./circuit.ts"
import { combine, errorOf } from "./errors.ts"
import type { Plan } from "./plan.ts"
import { hasAnswered, isFlying, type Progress, type Race } from "./race.ts"
import { isOwn, type Route } from "./routes.ts"

export interface RouteFailure {
  readonly route: Route
  readonly refusal: Refusal
}

export const storeTooSlow: Refusal = refusal("timeout", {
  detail: "the deadline passed while waiting for searchlayer's own store",
  cure: "Run searchlayer doctor, which checks the store, or raise timeoutSeconds.",
})

/** What it means that an attempt has got no further by now. */
export const silenceOf = ({ phase, since, unconnected }: Progress, elapsedMs: number): Refusal =>
  phase === "queued"
    ? storeTooSlow
    : (unconnected ?? refusal("timeout", { reason: "cut-short", detail: `no reply in ${seconds(elapsedMs - since)}` }))

/** Why each route gave no answer: what it did in this call, or the cooldown or pace that kept it out. */
export const failuresOf = ({
  candidates,
  attempts,
  elapsedMs,
  now,
}: Pick<Race, "candidates" | "attempts" | "elapsedMs" | "now">): Array<RouteFailure> =>
  candidates.flatMap(({ route, health }) => {
    const own = attempts.filter((attempt) => attempt.route === route)
    if (own.some(hasAnswered)) return []
    const refusals = own
      .map((attempt) => attempt.end?.refusal ?? silenceOf(attempt, elapsedMs))
      // A cap that refused only a hedge did not keep the route from being asked.
      .filter(({ reason }, index) => index === 0 || reason !== "over-budget")
    // A retry that was cut off says less than the failure before it, and the first silence was the longest.
    const met = refusals.findLast(({ kind }) => kind !== "timeout") ?? refusals[0]
    const cooldown = cooldownRefusal(health, now)
    const waitMs = paceLeft(health.starts, route.pace, now)
    const paced = waitMs > 0 ? refusal("rate-limited", { waitMs }) : undefined
    const isWaiting = met?.kind === "rate-limited" && cooldown?.kind === "rate-limited" && !own.some(isFlying)
    const reason = isWaiting ? cooldown : (met ?? cooldown ?? paced)
    return reason === undefined ? [] : [{ route, refusal: reason }]
  })

const errorsOf = (failures: ReadonlyArray<RouteFailure>, routes: Plan["routes"]): Array<BackendError> =>
  failures.map(({ route, refusal: refused }) => {
    // The usual cure for a keyless route is a key, which is no advice to someone who has one.
    const hasKey = route.keyless && routes.some(({ backend, key }) => backend === route.backend && key !== undefined)
    const wantsKey = hasKey && isAccountRefusal(refused) && refused.cure === undefined
    return errorOf(
      route,
      wantsKey ? { ...refused, cure: "That was its keyless allowance; try that again later." } : refused,
    )
  })

const reasonOf = ({ route, refusal: refused }: RouteFailure): string =>
  refused.reason === "over-budget" ? "the spending cap stopped paid calls" : summaryOf(errorOf(route, refused))

/** What the user should know of an answer that hides failures: a key to fix, a cap, or a query that a keyless vendor saw. */
export const failoverNotes = (
  { routes, unusable, idleKeys }: Plan,
  failures: ReadonlyArray<RouteFailure>,
  asked: ReadonlyArray<Route>,
): Array<string> => {
  const toFix = failures.filter(({ refusal: { kind } }) => kind === "auth" || kind === "quota")
  const noteOf = (error: BackendError): string =>
    routes.some(({ backend, key }) => backend.id === error.backend && key !== undefined)
      ? `One of ${error.backend}'s keys is left out: ${error.detail}. ${error.cure}`
      : error.message
  const notes = [
    ...unusable.filter(({ detail }) => detail !== undefined).map(noteOf),
    ...errorsOf(toFix, routes).map(({ message }) => message),
  ]

  const keyless = routes.filter((route) => route.keyless && asked.includes(route))
  const ahead = routes.slice(
    0,
    Math.max(
      0,
      routes.findLastIndex((route) => keyless.includes(route)),
    ),
  )
  const passedOver = failures.filter(({ route }) => ahead.includes(route) && isOwn(route) && !route.keyless)
  // One that answered in the end has no failure, but the fallback has seen the query all the same.
  const late = keyless.some(({ fallback }) => fallback)
    ? asked.filter((route) => isOwn(route) && !route.keyless && !failures.some((each) => each.route === route))
    : []
  const reasons = [
    ...new Set([
      ...passedOver.map(reasonOf),
      ...late.map(({ backend }) => `${backend.id} had not answered yet`),
      ...idleKeys,
    ]),
  ]
  if (keyless.length === 0 || reasons.length === 0) return notes
  return [
    ...notes,
    `Asked keyless ${keyless.map(({ backend }) => backend.id).join(" and ")}, since ${reasons.join("; ")}.`,
  ]
}

/** The error of a call that no route answered, with the user's own backends first. */
export const callError = (
  { routes, unusable, offers }: Plan,
  failures: ReadonlyArray<RouteFailure>,
): BackendError | AllBackendsFailed => {
  const among = (fallback: boolean): Array<BackendError> =>
    errorsOf(
      failures.filter(({ route }) => route.fallback === fallback),
      routes,
    )
  const causes = [...among(false), ...unusable, ...among(true)]
  const isSpent = failures.some(
    ({ route, refusal: { kind } }) => route.keyless && (kind === "rate-limited" || kind === "quota"),
  )
  return combine(Arr.isArrayNonEmpty(causes) ? causes : [errorOf(routes[0], storeTooSlow)], isSpent ? offers : [])
}
