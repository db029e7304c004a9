import * as Schema from "effect/Schema"
import {
  AllBackendsFailed,
  BackendError,
  InvalidApiKey,
  InvalidRequest,
  PageUnavailable,
  QuotaExceeded,
  RateLimited,
  TimedOut,
  Unreachable,
  UpstreamFailure,
} from "../errors.ts"
import { paceLeft, refusalOfRest, restLeft } from "./circuit.ts"
import type { Candidate, Try } from "./next-step.ts"
import { keyCure, type Route } from "./routes.ts"
import { DAY } from "../time.ts"
import { refusal, type Refusal } from "../backend/wire.ts"

export interface Setback {
  readonly route: Route
  readonly error: BackendError
}

const cureFor = ({ backend, key, keySource }: Route, kind: Refusal["kind"]): string | undefined => {
  const addKey = key === undefined && backend.key !== undefined && !backend.selfHosted
  switch (kind) {
    case "auth":
      return keySource
        ? `Replace the key in ${keySource}${backend.signupUrl ? ` (keys: ${backend.signupUrl})` : ""}.`
        : keyCure(backend)
    case "quota":
      return keySource ? `Top up the account of the key in ${keySource}, or add another key.` : keyCure(backend)
    case "rate-limited":
      return addKey ? `A key lifts ${backend.id}'s keyless limit. ${keyCure(backend)}` : "Try again later."
    case "unreachable":
      return "Check the network, and HTTPS_PROXY if you need a proxy."
    case "bad-request":
      return "Change the arguments."
    case "page-failed":
      return "Check the URL, or try another source."
    default:
      return "Try again later."
  }
}

const ERRORS = {
  auth: InvalidApiKey,
  quota: QuotaExceeded,
  "bad-request": InvalidRequest,
  upstream: UpstreamFailure,
  "page-failed": PageUnavailable,
  unreachable: Unreachable,
  timeout: TimedOut,
}

/** The typed error for a route's refusal, with what to do about it. */
export const errorOf = (route: Route, { kind, status, waitMs, detail, cure }: Refusal): BackendError => {
  const facts = { backend: route.backend.id, status, detail, cure: cure ?? cureFor(route, kind) }
  if (kind !== "rate-limited") return new ERRORS[kind](facts)
  // A stated wait is believed up to a day.
  return new RateLimited({
    ...facts,
    retryAfterMs: waitMs !== undefined && waitMs >= 0 ? Math.min(waitMs, DAY) : undefined,
  })
}

const KINDS: Readonly<Record<BackendError["_tag"], Refusal["kind"]>> = {
  MissingApiKey: "auth",
  InvalidApiKey: "auth",
  RateLimited: "rate-limited",
  QuotaExceeded: "quota",
  BudgetExceeded: "quota",
  InvalidRequest: "bad-request",
  UpstreamFailure: "upstream",
  PageUnavailable: "page-failed",
  Unreachable: "unreachable",
  TimedOut: "timeout",
}

export const refusalOf = (error: BackendError): Refusal =>
  refusal(KINDS[error._tag], {
    status: error.status,
    waitMs: error._tag === "RateLimited" ? error.retryAfterMs : undefined,
    detail: error.detail,
    cure: error.cure,
  })

/** Why each route gave no answer: its last error in this call, or the rest that kept it out. */
export const setbacksOf = (
  candidates: ReadonlyArray<Candidate>,
  tries: ReadonlyArray<Try>,
  now: number,
): Array<Setback> =>
  candidates.flatMap(({ route, health: { account, link, starts } }): Array<Setback> => {
    const own = tries.filter((each) => each.route === route)
    if (own.some(({ end }) => end?.result === "empty")) return []
    // A cap that refused only the hedge of an attempt still flying did not keep the route from being asked.
    const isFlying = own.some(({ end }) => end === undefined)
    const errors = own.flatMap(({ end }) =>
      typeof end?.result === "object" && !(isFlying && end.result._tag === "BudgetExceeded") ? [end.result] : [],
    )
    // A retry that the deadline cut off says less than the failure before it.
    const error = errors.findLast(({ _tag }) => _tag !== "TimedOut") ?? errors.at(-1)
    const rest = [account.rest, link.rest].find((each) => restLeft(each, now) > 0)
    if (error !== undefined && !(error._tag === "RateLimited" && rest?.kind === "rate-limited"))
      return [{ route, error }]
    if (rest !== undefined) return [{ route, error: errorOf(route, refusalOfRest(rest, now)) }]
    const waitMs = own.length > 0 ? 0 : paceLeft(starts, route.pace, now)
    return waitMs > 0 ? [{ route, error: errorOf(route, refusal("rate-limited", { waitMs })) }] : []
  })

/** What the user should know of an answer that hides failures: a key to mend, a cap, or a query that left their own backends. */
export const failoverNotes = (
  routes: ReadonlyArray<Route>,
  setbacks: ReadonlyArray<Setback>,
  asked: ReadonlyArray<Route>,
): Array<string> => {
  const toMend = setbacks.filter(({ error }) =>
    ["InvalidApiKey", "QuotaExceeded", "BudgetExceeded"].includes(error._tag),
  )
  const names = (among: ReadonlyArray<Route>, fallback: boolean): string =>
    [...new Set(among.flatMap((route) => (route.fallback === fallback ? [route.backend.id] : [])))].join(" and ")
  const [own, keyless] = [names(routes, false), names(asked, true)]
  return [
    ...toMend.map(({ error }) => error.message),
    ...(own && keyless ? [`Asked keyless ${keyless}, since your own ${own} did not answer.`] : []),
  ]
}

/** The call's error: the routes' own when all failed alike, so that it can be caught by its tag. */
export const combine = (causes: readonly [BackendError, ...Array<BackendError>]): BackendError | AllBackendsFailed => {
  if (causes.some((cause) => cause._tag !== causes[0]._tag)) return new AllBackendsFailed({ causes })
  const wait = (error: BackendError): number => refusalOf(error).waitMs ?? Infinity
  const soonest = causes.reduce((best, cause) => (wait(cause) < wait(best) ? cause : best))
  const others = [...new Set(causes.flatMap(({ backend }) => (backend === soonest.backend ? [] : [backend])))]
  const cures = new Set([soonest, ...causes].flatMap(({ cure }) => cure ?? []))
  if (others.length === 0 && cures.size <= 1) return soonest
  const cure = [...(others.length > 0 ? [`The same went for ${others.join(" and ")}.`] : []), ...cures].join(" ")
  return Schema.decodeSync(BackendError)({ ...Schema.encodeSync(BackendError)(soonest), cure })
}
