import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { junkReason, type JunkReason } from "../pages/junk.ts"
import type { Query } from "../query/query.ts"
import { Hit, tidyHit } from "../results/results.ts"
import { matches } from "../results/filter.ts"
import { ResearchTask, type TavilyCrawlInput, type TavilyExtractInput, TavilyUsage } from "./tavily.ts"
import { clean, flatten, shorten } from "../text/clean.ts"
import { refusal, type Refusal } from "./wire.ts"

/** The pages in a backend's reply, best first. */
export const Hits = Schema.Struct({
  hits: Schema.Array(Hit),
  /** An answer that the vendor generated. */
  answer: Schema.optional(Schema.String),
  /** What the user should know of this reply, in our own words. */
  notes: Schema.optional(Schema.Array(Schema.String)),
  /** URLs that the vendor could not open. */
  failedUrls: Schema.optional(Schema.Array(Schema.String)),
})
/** The pages in a backend's reply, best first. */
export type Hits = typeof Hits.Type

/** What each operation takes and gives. */
export interface Operations {
  readonly search: { readonly input: Query; readonly output: Hits }
  readonly read: { readonly input: { readonly url: string }; readonly output: Hit }
  readonly extract: {
    readonly input: Pick<TavilyExtractInput, "urls" | "extract_depth" | "include_images">
    readonly output: Hits
  }
  readonly crawl: { readonly input: Omit<TavilyCrawlInput, "max_tokens">; readonly output: Hits }
  readonly map: { readonly input: Omit<TavilyCrawlInput, "max_tokens">; readonly output: Hits }
  readonly research: {
    readonly input: {
      readonly input: string
      readonly model?: "auto" | "mini" | "pro" | undefined
      readonly include_domains?: ReadonlyArray<string> | undefined
      readonly exclude_domains?: ReadonlyArray<string> | undefined
      readonly stream?: true
    }
    readonly output: ResearchTask
  }
  readonly researchStatus: { readonly input: { readonly requestId: string }; readonly output: ResearchTask }
  readonly usage: { readonly input: Record<string, never>; readonly output: TavilyUsage }
}

/** The name of an operation. */
export type OperationName = keyof Operations
/** What an operation takes. */
export type InputOf<Name extends OperationName> = Operations[Name]["input"]
/** What an operation gives. */
export type OutputOf<Name extends OperationName> = Operations[Name]["output"]

/** What the dispatcher knows of an operation's output, whichever backend gave it. */
export interface OutputRules<Input, Output> {
  readonly schema: Schema.Codec<Output>
  /** Makes it safe to store and show, or refuses a reply of which nothing usable is left. */
  readonly tidy: (output: Output, now: number) => Result.Result<Output, Refusal>
  readonly isEmpty?: (output: Output, input: Input) => boolean
  /** False when it should not be served again. */
  readonly isLasting?: (output: Output) => boolean
}

const noUsableUrl = refusal("upstream", {
  reason: "no-usable-url",
  detail: "it gave no URL that is http(s) and has no password",
})

const JUNK: Readonly<Record<JunkReason, string>> = {
  empty: "it has no text",
  binary: "it came as raw bytes",
  garbled: "its text was decoded wrongly",
  verification: "it is behind a check for robots",
  login: "it is behind a login",
  "needs-script": "it needs scripts to run",
}

const tidyPage = (hit: Hit, now: number): Result.Result<Hit, Refusal> => {
  const junk = junkReason(hit)
  if (junk !== undefined) return Result.fail(refusal("page-failed", { reason: "junk", detail: JUNK[junk] }))
  return Result.fromNullishOr(tidyHit(hit, now), () => noUsableUrl)
}

const tidyHits = ({ hits, answer, notes, failedUrls }: Hits, now: number): Result.Result<Hits, Refusal> => {
  const kept = hits.flatMap((hit) => tidyHit(hit, now) ?? [])
  if (hits.length > 0 && kept.length === 0) return Result.fail(noUsableUrl)
  return Result.succeed({ hits: kept, answer: answer && clean(answer), notes, failedUrls: failedUrls?.map(flatten) })
}

const hitsRules: OutputRules<unknown, Hits> = {
  schema: Hits,
  tidy: tidyHits,
  isLasting: ({ failedUrls }) => !failedUrls?.length,
}

/** Among several pages, one that is junk counts as one that could not be opened. */
const tidyPages = ({ hits, failedUrls = [], ...rest }: Hits, now: number): Result.Result<Hits, Refusal> => {
  const junk = new Set(hits.filter(junkReason))
  const pages = {
    hits: hits.filter((hit) => !junk.has(hit)),
    failedUrls: [...failedUrls, ...[...junk].map(({ url }) => url)],
  }
  return tidyHits({ ...rest, ...pages }, now)
}

const tidyTask = (task: ResearchTask, now: number): Result.Result<ResearchTask> =>
  Result.succeed({
    ...task,
    ...(task.report && { report: clean(task.report) }),
    sources: task.sources.map((source) => tidyHit(source, now) ?? { url: "", text: "" }),
  })

export const outputRules: { readonly [Name in OperationName]: OutputRules<InputOf<Name>, OutputOf<Name>> } = {
  search: { ...hitsRules, isEmpty: ({ hits }, query) => !hits.some((hit) => matches(hit, query)) },
  read: { schema: Hit, tidy: tidyPage },
  extract: { ...hitsRules, tidy: tidyPages },
  // A crawl is too dear to repeat for one page that failed, so it is cached without that page.
  crawl: { schema: Hits, tidy: tidyPages },
  map: hitsRules,
  // A started task is stored too: the same question then resumes it, rather than paying for another.
  research: { schema: ResearchTask, tidy: tidyTask, isLasting: (task) => task.status !== "failed" },
  researchStatus: { schema: ResearchTask, tidy: tidyTask, isLasting: (task) => task.status === "completed" },
  usage: {
    schema: TavilyUsage,
    tidy: (usage) => Result.succeed({ ...usage, ...(usage.plan && { plan: shorten(flatten(usage.plan), 40) }) }),
  },
}
