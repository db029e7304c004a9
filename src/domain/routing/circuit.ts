import * as Schema from "effect/Schema"
import type { Pace } from "../backend/backend.ts"
import { Latencies, withLatency } from "./latency.ts"
import type { Route } from "./routes.ts"
import { DAY, HOUR, MINUTE, SECOND } from "../time.ts"
import { refusal, type Refusal } from "../backend/wire.ts"

const Rest = Schema.Struct({
  kind: Schema.Literals(["auth", "quota", "rate-limited", "upstream", "unreachable", "timeout"]),
  since: Schema.Finite,
  until: Schema.Finite,
  /** How many rests came straight before this one. */
  level: Schema.Int,
  status: Schema.optional(Schema.Int),
  detail: Schema.optional(Schema.String),
  cure: Schema.optional(Schema.String),
})
export type Rest = typeof Rest.Type

/** Whether calls may pass. A rest stays after its end, until one trial call has succeeded. */
export const Gate = Schema.Struct({
  /** Goes up with each failure that counts. A failure from an earlier epoch was in flight with it, and does not. */
  epoch: Schema.Int,
  rest: Schema.optional(Rest),
  /** One call has the turn until then. */
  turnUntil: Schema.optional(Schema.Finite),
  /** Calls that took their turn and were answered, since the last rest. */
  answers: Schema.optional(Schema.Int),
})
export type Gate = typeof Gate.Type

/** What this machine has learnt of the way to an endpoint. */
export const Link = Schema.Struct({
  ...Gate.fields,
  strikes: Schema.Int,
  /** True once it has replied, false if it was tried and never has. */
  connects: Schema.optional(Schema.Boolean),
  latencies: Latencies,
})
export type Link = typeof Link.Type

export const openGate: Gate = { epoch: 0 }
export const unknownLink: Link = { epoch: 0, strikes: 0, latencies: {} }

export interface RouteHealth {
  /** Rests that the vendor imposed on the key, or on this address when keyless. */
  readonly account: Gate
  /** Rests that we imposed after outages. */
  readonly link: Link
  /** When its latest paced requests began. */
  readonly starts: ReadonlyArray<number>
}

/** How an attempt ended, as far as health is concerned. A cancel teaches nothing. */
export type Lesson =
  | { readonly _tag: "Answered" | "Overtaken"; readonly ms: number }
  | { readonly _tag: "Cancelled" }
  | Refusal

/** What an attempt saw of its route's health when it began. */
export interface Ticket {
  readonly seen: RouteHealth
  /** The documented median of its kind of request. */
  readonly medianMs: number
  /** It holds a turn, which it must give back. */
  readonly hasTurn: boolean
}

export const UNTIL_KEY_CHANGES_MS = 365 * DAY
export const LONGEST_TURN_MS = 10 * SECOND
export const SHORTEST_REST_MS = SECOND / 4
const STRIKES_TO_REST = 3

/** What is left of a rest. One that began in the future is from before the clock was set back, and is over. */
export const restLeft = (rest: Rest | undefined, now: number): number =>
  rest === undefined || now < rest.since - MINUTE ? 0 : Math.max(0, rest.until - now)

export const turnLeft = ({ turnUntil = 0 }: Gate, now: number): number =>
  turnUntil - now > LONGEST_TURN_MS ? 0 : Math.max(0, turnUntil - now)

/** After so many answers in a row the limit is over, and the calls that still wait need not go one at a time. */
export const hasRecovered = ({ answers = 0 }: Gate): boolean => answers >= 3

// Requests do not arrive as evenly as they leave.
const PACE_MARGIN = 1.05

export const paceLeft = (starts: ReadonlyArray<number>, pace: Pace | undefined, now: number): number => {
  const oldest = pace && starts.at(-pace.calls)
  if (pace === undefined || oldest === undefined || oldest > now + SECOND) return 0
  return Math.max(0, Math.ceil(oldest + pace.perMs * PACE_MARGIN - now))
}

/** The refusal that a rest stands for. */
export const refusalOfRest = (rest: Rest, now: number): Refusal =>
  refusal(rest.kind, { status: rest.status, detail: rest.detail, cure: rest.cure, waitMs: restLeft(rest, now) })

const resting = <G extends Gate>(
  gate: G,
  kind: Rest["kind"],
  lesson: Lesson,
  ms: (level: number) => number,
  now: number,
): G => {
  const level = gate.rest === undefined ? 0 : gate.rest.level + 1
  const { status, detail, cure } = lesson._tag === "Refusal" ? lesson : refusal(kind)
  return {
    ...gate,
    epoch: gate.epoch + 1,
    answers: 0,
    rest: { kind, since: now, until: now + ms(level), level, status, detail, cure },
  }
}

const accountRestMs = (route: Route, { kind, waitMs }: Refusal, level: number): number => {
  if (kind === "quota") return HOUR
  // With no key to change, it is the server's operator who mends it, and will try again at once.
  if (kind === "auth")
    return route.key === undefined ? 10 * SECOND : route.keyWasFound ? UNTIL_KEY_CHANGES_MS : 10 * MINUTE
  if (waitMs !== undefined) return Math.min(Math.max(waitMs, SHORTEST_REST_MS), DAY)
  const usual = (route.key === undefined ? route.backend.keyless?.waitMs : undefined) ?? route.backend.waitMs ?? SECOND
  return Math.min(usual * 2 ** level, HOUR)
}

const afterTurn = <G extends Gate>(gate: G, ticket: Ticket): G =>
  ticket.hasTurn ? { ...gate, turnUntil: undefined } : gate

export const isAccountRefusal = (
  lesson: Lesson,
): lesson is Refusal & { readonly kind: "auth" | "quota" | "rate-limited" } =>
  lesson._tag === "Refusal" && (lesson.kind === "auth" || lesson.kind === "quota" || lesson.kind === "rate-limited")

export const accountAfter = (before: Gate, route: Route, ticket: Ticket, lesson: Lesson, now: number): Gate => {
  const gate = afterTurn(before, ticket)
  const isNews = ticket.seen.account.epoch === gate.epoch
  // An answer to a request sent before the rest began says nothing of the rest.
  if (lesson._tag === "Answered") return isNews ? { ...gate, rest: undefined, answers: (gate.answers ?? 0) + 1 } : gate
  if (!isAccountRefusal(lesson)) return gate
  const isLonger = accountRestMs(route, lesson, 0) > restLeft(gate.rest, now) + SECOND / 2
  if (!isNews && !isLonger) return gate
  const counted = isNews && gate.rest?.kind === lesson.kind ? gate : { ...gate, rest: undefined }
  return resting(counted, lesson.kind, lesson, (level) => accountRestMs(route, lesson, level), now)
}

export const linkAfter = (before: Link, ticket: Ticket, lesson: Lesson, now: number): Link => {
  let link = afterTurn(before, ticket)
  if (lesson._tag === "Cancelled") return link
  if (lesson._tag !== "Refusal") {
    link = { ...link, latencies: withLatency(link.latencies, ticket.medianMs, lesson.ms, lesson._tag === "Answered") }
  }
  const kind = lesson._tag === "Refusal" ? lesson.kind : lesson._tag === "Overtaken" ? "timeout" : undefined
  if (kind === undefined) return { ...link, connects: true, strikes: 0, rest: undefined }
  if (kind !== "upstream" && kind !== "unreachable" && kind !== "timeout") return { ...link, connects: true }

  link = { ...link, connects: kind === "upstream" || (link.connects ?? false) }
  // A last resort that fails during a rest does not lengthen it.
  if (ticket.seen.link.epoch !== link.epoch || restLeft(link.rest, now) > 0) return link
  link = { ...link, strikes: link.strikes + 1 }
  if (link.strikes < STRIKES_TO_REST) return { ...link, epoch: link.epoch + 1 }
  const longest = kind === "unreachable" || !link.connects ? HOUR : 5 * MINUTE
  return resting(link, kind, lesson, (level) => Math.min(30 * SECOND * 2 ** level, longest), now)
}
