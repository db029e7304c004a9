import * as Schema from "effect/Schema"
import type { Query } from "../query/query.ts"
import { Hit, tidyHit } from "../results/results.ts"
import { matches } from "../results/filter.ts"
import { ResearchTask, type TavilyCrawlInput, type TavilyExtractInput, TavilyUsage } from "./tavily.ts"
import { clean, flatten, shorten } from "../text/clean.ts"

const Hits = Schema.Struct({
  hits: Schema.Array(Hit),
  /** An answer that the vendor generated. */
  answer: Schema.optional(Schema.String),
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
  /** Makes it safe to store and show; none when nothing usable is left of a reply that held something. */
  readonly tidy: (output: Output, now: number) => Output | undefined
  readonly isEmpty?: (output: Output, input: Input) => boolean
  /** False when it should not be served again. */
  readonly isLasting?: (output: Output) => boolean
}

const hitsRules: OutputRules<unknown, Hits> = {
  schema: Hits,
  tidy: ({ hits, answer, failedUrls }, now) => {
    const kept = hits.flatMap((hit) => tidyHit(hit, now) ?? [])
    if (hits.length > 0 && kept.length === 0) return undefined
    return { hits: kept, answer: answer && clean(answer), failedUrls: failedUrls?.map(flatten) }
  },
  isLasting: ({ failedUrls }) => !failedUrls?.length,
}

const tidyTask = (task: ResearchTask, now: number): ResearchTask => ({
  ...task,
  ...(task.report && { report: clean(task.report) }),
  sources: task.sources.map((source) => tidyHit(source, now) ?? { url: "", text: "" }),
})

export const outputRules: { readonly [Name in OperationName]: OutputRules<InputOf<Name>, OutputOf<Name>> } = {
  search: { ...hitsRules, isEmpty: ({ hits }, query) => !hits.some((hit) => matches(hit, query)) },
  read: { schema: Hit, tidy: tidyHit },
  extract: hitsRules,
  crawl: hitsRules,
  map: hitsRules,
  // A started task is stored too: the same question then resumes it, rather than paying for another.
  research: { schema: ResearchTask, tidy: tidyTask, isLasting: (task) => task.status !== "failed" },
  researchStatus: { schema: ResearchTask, tidy: tidyTask, isLasting: (task) => task.status === "completed" },
  usage: {
    schema: TavilyUsage,
    tidy: (usage) => ({ ...usage, ...(usage.plan && { plan: shorten(flatten(usage.plan), 40) }) }),
  },
}
