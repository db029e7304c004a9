// Inside a race every failure is a `Refusal`. These turn one into the typed error that a caller sees, and back.
import * as Schema from "effect/Schema"
import { refusal, type Refusal } from "../backend/wire.ts"
import {
  AllBackendsFailed,
  BackendError,
  InvalidApiKey,
  InvalidRequest,
  PageUnavailable,
  QuotaExceeded,
  RateLimited,
  summaryOf,
  TimedOut,
  Unreachable,
  UpstreamFailure,
} from "../errors.ts"
import { keyCure } from "../settings/keys.ts"
import { DAY } from "../time.ts"
import type { Route } from "./routes.ts"

const cureFor = ({ backend, endpoint, keyless, keySource, keyPlace }: Route, kind: Refusal["kind"]): string => {
  switch (kind) {
    case "auth":
      return keySource
        ? `Replace the key in ${keySource}${backend.signupUrl ? ` (keys: ${backend.signupUrl})` : ""}.`
        : keyCure(backend, keyPlace)
    case "quota":
      return keySource
        ? `Top up the account of the key in ${keySource}, or add another key.`
        : keyCure(backend, keyPlace)
    case "rate-limited":
      return keyless ? `A key lifts ${backend.id}'s keyless limit. ${keyCure(backend, keyPlace)}` : "Try again later."
    case "unreachable":
      return backend.direct || endpoint === backend.baseUrl
        ? "Check the network, and HTTPS_PROXY if you need a proxy."
        : `Check backends.${backend.id}.baseUrl, and that its server is running and can be reached from here.`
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
export const errorOf = (route: Route, { kind, status, waitMs, detail, cure, error }: Refusal): BackendError => {
  if (error !== undefined) return error
  const facts = { backend: route.backend.id, status, detail, cure: cure ?? cureFor(route, kind) }
  if (kind !== "rate-limited") return new ERRORS[kind](facts)
  // A stated wait is believed up to a day.
  return new RateLimited({
    ...facts,
    retryAfterMs: waitMs !== undefined && waitMs >= 0 ? Math.min(waitMs, DAY) : undefined,
  })
}

const KINDS: Readonly<Record<BackendError["_tag"], readonly [Refusal["kind"], Refusal["reason"]?]>> = {
  MissingApiKey: ["auth"],
  InvalidApiKey: ["auth"],
  RateLimited: ["rate-limited"],
  QuotaExceeded: ["quota"],
  BudgetExceeded: ["quota", "over-budget"],
  InvalidRequest: ["bad-request"],
  UpstreamFailure: ["upstream"],
  PageUnavailable: ["page-failed"],
  Unreachable: ["unreachable"],
  TimedOut: ["timeout"],
}

export const refusalOf = (error: BackendError | Refusal): Refusal => {
  if (error._tag === "Refusal") return error
  // An app's backend failed with something of its own. As a defect it reaches the logger whole.
  if (!Object.hasOwn(KINDS, error._tag)) throw error
  const [kind, reason] = KINDS[error._tag]
  const { status, detail, cure } = error
  return refusal(kind, {
    error,
    reason,
    status,
    detail,
    cure,
    waitMs: error._tag === "RateLimited" ? error.retryAfterMs : undefined,
  })
}

const withCure = (error: BackendError, cure: string): BackendError =>
  Schema.decodeSync(BackendError)({ ...Schema.encodeSync(BackendError)(error), cure })

/** The call's error: the routes' own when all failed alike, so that it can be caught by its tag. `offers` end its advice. */
export const combine = (
  causes: readonly [BackendError, ...Array<BackendError>],
  offers: ReadonlyArray<string>,
): BackendError | AllBackendsFailed => {
  const advice = (of: ReadonlyArray<BackendError>): Array<string> => [
    ...new Set(of.flatMap(({ cure }) => cure ?? [])),
    ...offers,
  ]
  if (causes.some((cause) => cause._tag !== causes[0]._tag)) {
    const last = causes.at(-1) ?? causes[0]
    return new AllBackendsFailed({
      causes: offers.length === 0 ? causes : causes.with(-1, withCure(last, advice([last]).join(" "))),
    })
  }
  const wait = (error: BackendError): number => refusalOf(error).waitMs ?? Infinity
  const soonest = causes.reduce((best, cause) => (wait(cause) < wait(best) ? cause : best))
  const others = new Set(
    causes.filter(({ backend }) => backend !== soonest.backend).map((cause) => `${summaryOf(cause)}.`),
  )
  const cure = [...others, ...advice([soonest, ...causes])].join(" ")
  return cure === (soonest.cure ?? "") ? soonest : withCure(soonest, cure)
}
