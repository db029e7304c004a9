import * as Schema from "effect/Schema"
import { inWords } from "./time.ts"

// Every field is written by us. No key, URL or reply body ever goes into an error.
const facts = {
  /** The id of the backend that failed. */
  backend: Schema.String,
  /** The HTTP status, or the one that the vendor reported inside a 200. */
  status: Schema.optional(Schema.Int),
  /** The cause, in a few words. */
  detail: Schema.optional(Schema.String),
  /** What to do about it, as a sentence. */
  cure: Schema.optional(Schema.String),
}

const WHAT = {
  MissingApiKey: "has no API key",
  InvalidApiKey: "refused access",
  RateLimited: "is rate-limited",
  QuotaExceeded: "has no credit left",
  BudgetExceeded: "was not asked",
  InvalidRequest: "refused the request",
  UpstreamFailure: "failed",
  Unreachable: "could not be reached",
  TimedOut: "timed out",
  PageUnavailable: "could not get the page",
}

type Facts = Schema.Struct<typeof facts>["Type"] & {
  readonly _tag: keyof typeof WHAT
  readonly retryAfterMs?: number | undefined
}

/** What went wrong with one backend, as a clause. */
export const summaryOf = ({ _tag, backend, retryAfterMs, status, detail }: Facts): string =>
  [
    `${backend} ${WHAT[_tag]}`,
    retryAfterMs && ` for ${inWords(retryAfterMs)}`,
    status && ` (HTTP ${status})`,
    detail && `: ${detail}`,
  ]
    .filter(Boolean)
    .join("")

const messageOf = (error: Facts): string => `${summaryOf(error)}.${error.cure ? ` ${error.cure}` : ""}`

/** The backend needs a key, and none could be had. */
export class MissingApiKey extends Schema.TaggedError<MissingApiKey>()("MissingApiKey", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** The backend refused the key, or its operator must grant access. */
export class InvalidApiKey extends Schema.TaggedError<InvalidApiKey>()("InvalidApiKey", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** Too many calls, or a keyless allowance is used up. It clears with time. */
export class RateLimited extends Schema.TaggedError<RateLimited>()("RateLimited", {
  ...facts,
  /** How long to wait before asking again. */
  retryAfterMs: Schema.optional(Schema.Finite),
}) {
  override get message(): string {
    return messageOf(this)
  }
}

/** The account's credit or plan is used up. */
export class QuotaExceeded extends Schema.TaggedError<QuotaExceeded>()("QuotaExceeded", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** A spending cap in the settings forbids the call, or could not be checked. */
export class BudgetExceeded extends Schema.TaggedError<BudgetExceeded>()("BudgetExceeded", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** The backend refused this request; sending it there again cannot help. */
export class InvalidRequest extends Schema.TaggedError<InvalidRequest>()("InvalidRequest", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** The backend failed, or sent something that is not an answer. */
export class UpstreamFailure extends Schema.TaggedError<UpstreamFailure>()("UpstreamFailure", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** No connection could be made: DNS, connect, TLS or proxy. `detail` names the cause. */
export class Unreachable extends Schema.TaggedError<Unreachable>()("Unreachable", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** No whole reply came in time. */
export class TimedOut extends Schema.TaggedError<TimedOut>()("TimedOut", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** The page cannot be had. The backend and its key are fine. */
export class PageUnavailable extends Schema.TaggedError<PageUnavailable>()("PageUnavailable", facts) {
  override get message(): string {
    return messageOf(this)
  }
}

/** Any way in which one backend can fail. */
export const BackendError = Schema.Union([
  MissingApiKey,
  InvalidApiKey,
  RateLimited,
  QuotaExceeded,
  BudgetExceeded,
  InvalidRequest,
  UpstreamFailure,
  Unreachable,
  TimedOut,
  PageUnavailable,
])
/** Any way in which one backend can fail. */
export type BackendError = typeof BackendError.Type

/** The backends failed in different ways. `causes` has the user's own backends first. */
export class AllBackendsFailed extends Schema.TaggedError<AllBackendsFailed>()("AllBackendsFailed", {
  causes: Schema.Array(BackendError),
}) {
  override get message(): string {
    return ["No backend could answer:", ...new Set(this.causes.map((cause) => `- ${cause.message}`))].join("\n")
  }
}

/** The settings are wrong. The message says what to fix. */
export class InvalidSettings extends Schema.TaggedError<InvalidSettings>()("InvalidSettings", {
  problem: Schema.String,
}) {
  override get message(): string {
    return `Fix the searchlayer settings: ${this.problem}`
  }
}

/** The call's arguments are wrong or past a limit. The message says what to send. */
export class InvalidArguments extends Schema.TaggedError<InvalidArguments>()("InvalidArguments", {
  problem: Schema.String,
}) {
  override get message(): string {
    return this.problem
  }
}

/** Any way in which a search, a read or a Tavily call can fail. */
export type SearchError = BackendError | AllBackendsFailed | InvalidSettings | InvalidArguments

/** A store or the audit file cannot be used. It costs a note, never a search. */
export class StoreFailure extends Schema.TaggedError<StoreFailure>()("StoreFailure", {
  problem: Schema.String,
  /** It comes with this Node, so it is not news on every call. */
  lasting: Schema.optional(Schema.Boolean),
}) {
  override get message(): string {
    return this.problem
  }
}
