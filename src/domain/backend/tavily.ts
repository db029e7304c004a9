import * as Schema from "effect/Schema"
import { Hit } from "../results/results.ts"

// Inputs keep the names of Tavily's own API, which are also the tools' arguments.

const text = (description: string): Schema.String => Schema.String.annotate({ description })
const flag = (description: string): Schema.optionalKey<Schema.Boolean> =>
  Schema.optionalKey(Schema.Boolean.annotate({ description }))
const count = (maximum: number, description: string): Schema.optionalKey<Schema.Int> =>
  Schema.optionalKey(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum })).annotate({ description }))
const choice = <const Choices extends ReadonlyArray<string>>(
  ...choices: Choices
): Schema.optionalKey<Schema.Literals<Choices>> => Schema.optionalKey(Schema.Literals(choices))
const domains = Schema.optionalKey(Schema.Array(Schema.String))
const max_tokens = count(50_000, "Token budget for the text")

export const SearchDepth = Schema.Literals(["basic", "advanced", "fast", "ultra-fast"])
export const Topic = Schema.Literals(["general", "news", "finance"])

/** The arguments of a Tavily search. */
export const TavilySearchInput = Schema.Struct({
  query: text("What to search for"),
  topic: Schema.optionalKey(Topic),
  search_depth: Schema.optionalKey(SearchDepth),
  max_results: count(20, "1-20"),
  include_answer: flag("Add a short generated answer"),
  include_raw_content: flag("Take the text from the whole page"),
  include_domains: domains,
  exclude_domains: domains,
  time_range: choice("day", "week", "month", "year"),
  max_tokens,
})
/** The arguments of a Tavily search. */
export type TavilySearchInput = typeof TavilySearchInput.Type

/** The arguments of a Tavily extract. */
export const TavilyExtractInput = Schema.Struct({
  urls: Schema.Array(Schema.String).annotate({ description: "1-20 URLs" }),
  extract_depth: choice("basic", "advanced"),
  include_images: flag("List each page's image URLs"),
  query: Schema.optionalKey(text("Keep the passages that answer this")),
  offset: Schema.optionalKey(Schema.Natural.annotate({ description: "Go on from this character" })),
  max_tokens,
})
/** The arguments of a Tavily extract. */
export type TavilyExtractInput = typeof TavilyExtractInput.Type

export const TavilyMapInput = Schema.Struct({
  url: text("Where to start"),
  instructions: Schema.optionalKey(text("What to look for")),
  max_depth: count(5, "Links to follow from the start, 1-5 (default: 1)"),
  max_breadth: count(500, "Links to follow on each page, 1-500 (default: 20)"),
  limit: count(500, "Most pages, 1-500 (default: 50)"),
  allow_external: flag("Include other sites (default: false)"),
  max_tokens,
})

/** The arguments of a Tavily crawl. A map takes them all but `extract_depth`. */
export const TavilyCrawlInput = Schema.Struct({ ...TavilyMapInput.fields, extract_depth: choice("basic", "advanced") })
/** The arguments of a Tavily crawl. A map takes them all but `extract_depth`. */
export type TavilyCrawlInput = typeof TavilyCrawlInput.Type

/** Either `input`, to start a research task and wait for it, or `request_id`, to look at one once. */
export const TavilyResearchInput = Schema.Struct({
  input: Schema.optionalKey(text("The question to research")),
  request_id: Schema.optionalKey(text("Instead of input: look at a task already started")),
  model: choice("auto", "mini", "pro"),
})
/** Either `input`, to start a research task and wait for it, or `request_id`, to look at one once. */
export type TavilyResearchInput = typeof TavilyResearchInput.Type

/** A research task as Tavily last reported it. A task that had to be streamed may have no id. */
export const ResearchTask = Schema.Struct({
  requestId: Schema.optional(Schema.String),
  status: Schema.Literals(["running", "completed", "failed"]),
  report: Schema.optional(Schema.String),
  /** In the order of the report's citation numbers. One whose URL cannot be passed on keeps its place, with `url: ""`. */
  sources: Schema.Array(Hit),
})
/** A research task as Tavily last reported it. A task that had to be streamed may have no id. */
export type ResearchTask = typeof ResearchTask.Type

const credits = Schema.optional(Schema.Finite)

/** Credits used and allowed this month. A limit that is absent is no limit. */
export const TavilyUsage = Schema.Struct({
  plan: Schema.optional(Schema.String),
  planUsage: credits,
  planLimit: credits,
  keyUsage: credits,
  keyLimit: credits,
  paygoUsage: credits,
  paygoLimit: credits,
})
/** Credits used and allowed this month. A limit that is absent is no limit. */
export type TavilyUsage = typeof TavilyUsage.Type

export const REQUEST_ID = /^[\w-]{1,100}$/
