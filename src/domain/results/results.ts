import * as Schema from "effect/Schema"
import type { SearchError } from "../errors.ts"
import { toIsoDate } from "../text/dates.ts"
import { clean, flatten, shorten } from "../text/clean.ts"
import { passableUrl } from "../text/url.ts"

/** One page as a backend found it. `publishedAt` may be in the vendor's own spelling. */
export const Hit = Schema.Struct({
  url: Schema.String,
  title: Schema.optional(Schema.String),
  text: Schema.String,
  publishedAt: Schema.optional(Schema.String),
  score: Schema.optional(Schema.Finite),
  images: Schema.optional(Schema.Array(Schema.String)),
})
/** One page as a backend found it. `publishedAt` may be in the vendor's own spelling. */
export type Hit = typeof Hit.Type

const TITLE_CHARACTERS = 200

/** The hit as it may be stored and shown, with absent facts left out; none when its URL cannot be passed on. */
export const tidyHit = (hit: Hit, now: number): Hit | undefined => {
  const url = passableUrl(hit.url)
  if (url === undefined) return undefined
  const title = shorten(flatten(hit.title ?? ""), TITLE_CHARACTERS)
  const publishedAt = hit.publishedAt && toIsoDate(hit.publishedAt, now)
  const images = hit.images?.flatMap((image) => passableUrl(image) ?? [])
  return {
    url,
    ...(title && { title }),
    text: clean(hit.text),
    ...(publishedAt && { publishedAt }),
    ...(hit.score !== undefined && { score: hit.score }),
    ...(images?.length && { images }),
  }
}

/** One result of a search. Its title and text come from the web, and are untrusted. */
export const SearchResult = Schema.Struct({
  url: Schema.String,
  title: Schema.optional(Schema.String),
  text: Schema.String,
  /** ISO 8601: a day, or a time in UTC. */
  publishedAt: Schema.optional(Schema.String),
  /** The backends that found it. */
  backends: Schema.Array(Schema.String),
})
/** One result of a search. Its title and text come from the web, and are untrusted. */
export type SearchResult = typeof SearchResult.Type

/** One request to one backend, and how it ended. */
export const Attempt = Schema.Struct({
  backend: Schema.String,
  outcome: Schema.Literals([
    "ok",
    "empty",
    "rate-limited",
    "quota",
    "auth",
    "bad-request",
    "upstream",
    "page-failed",
    "unreachable",
    "timeout",
    "cancelled",
  ]),
  ms: Schema.Finite,
  /** The HTTP status of a failure, and its cause in our own words. */
  status: Schema.optional(Schema.Int),
  detail: Schema.optional(Schema.String),
  /** It ended before anything was written to the socket, so the vendor never saw it. */
  unsent: Schema.optional(Schema.Literal(true)),
})
/** One request to one backend, and how it ended. */
export type Attempt = typeof Attempt.Type

/** An attempt, with when it began, counted from the call's start. */
export interface TimedAttempt extends Attempt {
  readonly startMs: number
}

/** Attempts as the audit and the command's JSON give them. */
export const untimed = (attempts: ReadonlyArray<TimedAttempt>): Array<Attempt> =>
  attempts.map(({ startMs: _, ...attempt }) => attempt)

/** How a call was served and what it cost. */
export interface Receipt {
  /** No request was made for it: it came from the cache, or shared another call's request. */
  readonly cached: boolean
  readonly costUsd: number
  /** For vendors that charge in credits. */
  readonly credits?: number
  /** What the user should know although the call succeeded, in our own words. */
  readonly notes: ReadonlyArray<string>
  readonly attempts: ReadonlyArray<TimedAttempt>
}

/** The results for one query. */
export interface Found {
  readonly query: string
  readonly results: ReadonlyArray<SearchResult>
}

/** A section of a page. Its title and fragment come from the web, and are untrusted. */
export interface OutlineEntry {
  readonly title: string
  /** How deep it is nested, from 1. */
  readonly level: number
  /** Read the page's URL with `#` and this after it to get the section. */
  readonly fragment: string
  /** Where it starts in the whole text. */
  readonly offset: number
}

/** Where one passage is. */
export interface PassagePlace {
  /** Where it starts in `text`, with the headings and terms that lead to it. */
  readonly index: number
  /** Where it starts in the whole text: the `offset` from which to read on. */
  readonly offset: number
}

/** A page's text, whole or in part. */
export interface Page extends Hit {
  /** The length of the whole text. */
  readonly characters: number
  /** The text was cut to the token budget. */
  readonly truncated: boolean
  /** Where the rest starts, when the text is one unbroken stretch and more follows. */
  readonly nextOffset?: number
  /** The sections of a long page, with its first stretch or when a query matches little. */
  readonly outline?: ReadonlyArray<OutlineEntry>
  /** Where each passage is, when the text is passages. */
  readonly passages?: ReadonlyArray<PassagePlace>
}

/** The part of a call that failed while the rest succeeded. */
export interface PartialFailure {
  /** The URL or query. */
  readonly target: string
  /** The tag of its error. */
  readonly _tag: SearchError["_tag"]
  readonly message: string
}
