import * as Schema from "effect/Schema"
import type { Backend, Operation } from "../../../domain/backend/backend.ts"
import { reader } from "../../../domain/input/json.ts"
import type { Hits, InputOf } from "../../../domain/backend/operations.ts"
import type { Query } from "../../../domain/query/query.ts"
import { setting } from "../../../domain/settings/settings.ts"
import { SearchDepth, Topic } from "../../../domain/backend/tavily.ts"
import { MINUTE } from "../../../domain/time.ts"
import { overHttp } from "../../../domain/backend/http.ts"
import { refusalOfStatus, unreadable } from "../../../domain/backend/wire.ts"
import { applied, fitTo, soleLanguage } from "../../../domain/backend/filters.ts"
import { Figure, maybe, page, Text } from "../../../domain/backend/rows.ts"
import { tavilyCountry } from "./countries.ts"
import { research, researchStatus } from "./research.ts"
import { credits, post, readResults, refused } from "./wire.ts"

const options = {
  searchDepth: setting(SearchDepth, "basic (the default), fast and ultra-fast cost 1 credit, advanced 2."),
  topic: setting(Topic, "What kind of pages to search."),
}
/** The last two are for one call of the Tavily service. */
type Options = Schema.Struct<typeof options>["Type"] & {
  readonly includeAnswer?: boolean
  readonly includeRawContent?: boolean
}

const CAPACITY = { included: 300, excluded: 150, results: 20, characters: 1_500 }

/** Only a general search takes a country. */
const countryName = ({ country }: Query, { topic = "general" }: Options): string | undefined =>
  country !== undefined && topic === "general" ? tavilyCountry(country) : undefined

const searchBody = (query: Query, options: Options): object => {
  const { text, count, include, exclude } = fitTo(query, CAPACITY)
  return {
    query: text,
    max_results: count,
    search_depth: options.searchDepth,
    topic: options.topic,
    include_answer: options.includeAnswer,
    include_raw_content: options.includeRawContent,
    include_domains: include,
    exclude_domains: exclude,
    // Tavily refuses a range together with dates.
    ...(query.recency ? { time_range: query.recency } : { start_date: query.after, end_date: query.before }),
    include_published_date: true,
    ...(soleLanguage(query) && { language: soleLanguage(query), filter_by_language: true }),
    country: countryName(query, options),
  }
}

const walk = (name: "crawl" | "map", creditsPerPage: number): Operation<InputOf<"crawl">, Hits, Options> => ({
  repeat: "after-failure",
  price: ({ limit = 50, instructions, extract_depth }) =>
    credits(
      Math.ceil(limit * (creditsPerPage + (instructions ? 0.1 : 0) + (extract_depth === "advanced" ? 0.2 : 0)) - 1e-9),
    ),
  medianMs: () => 5_000,
  run: overHttp({
    // Tavily's own default is to follow links to other sites.
    request: (input, call) => post(`/${name}`, { ...input, allow_external: input.allow_external ?? false }, call),
    read: readResults,
    refused: (reply) => (reply.status === 403 ? refusalOfStatus(reply, "page-failed") : refused(reply)),
  }),
})

const readUsage = reader(
  Schema.Struct({
    key: Schema.Struct({ usage: Figure, limit: Figure }),
    account: maybe(
      Schema.Struct({
        current_plan: Text,
        plan_usage: Figure,
        plan_limit: Figure,
        paygo_usage: Figure,
        paygo_limit: Figure,
      }),
    ),
  }),
)

/** Tavily's REST API. Search, read and extract also work without a key. */
export const tavily: Backend<Options> = {
  id: "tavily",
  label: "Tavily",
  colour: "#a855f7",
  baseUrl: "https://api.tavily.com",
  signupUrl: "https://app.tavily.com",
  freeKey: "1,000 credits a month, no card",
  key: {
    variable: "TAVILY_API_KEY",
    pattern: /(?:tvly|TVLY)-[\w-]+/,
    endpointVariables: ["TAVILY_BASE_URL", "TAVILY_API_BASE"],
  },
  keyless: { allowance: "small hourly, daily and monthly caps, not published", byDefault: true, waitMs: 5 * MINUTE },
  options,
  operations: {
    search: {
      keyless: true,
      price: (_, { options }) => credits(options.searchDepth === "advanced" ? 2 : 1),
      medianMs: (_, { options }) =>
        options.searchDepth === "advanced" || options.includeAnswer || options.includeRawContent ? 2_500 : 1_350,
      filters: (query, { options }) =>
        applied({
          include: fitTo(query, CAPACITY).include,
          exclude: true,
          after: true,
          before: true,
          language: soleLanguage(query),
          country: countryName(query, options),
        }),
      run: overHttp({
        request: (query, call) => post("/search", searchBody(query, call.options), call),
        read: readResults,
        refused,
      }),
    },
    read: {
      keyless: true,
      price: () => credits(0.2),
      medianMs: () => 1_000,
      run: overHttp({
        request: ({ url }, call) => post("/extract", { urls: [url] }, call),
        read: (reply) => {
          const result = readResults(reply)
          return "_tag" in result ? result : page(result.value.hits[0], result.cost)
        },
        refused,
      }),
    },
    extract: {
      keyless: true,
      repeat: "after-failure",
      price: ({ urls, extract_depth }) => credits(Math.ceil(urls.length / 5) * (extract_depth === "advanced" ? 2 : 1)),
      medianMs: () => 2_500,
      run: overHttp({ request: (input, call) => post("/extract", input, call), read: readResults, refused }),
    },
    crawl: walk("crawl", 0.3),
    map: walk("map", 0.1),
    research,
    researchStatus,
    usage: {
      repeat: "after-failure",
      medianMs: () => 500,
      run: overHttp({
        request: () => ({ path: "/usage" }),
        read: ({ json }) => {
          const { key, account } = readUsage(json) ?? {}
          if (key === undefined) return unreadable
          const plan = { plan: account?.current_plan, planUsage: account?.plan_usage, planLimit: account?.plan_limit }
          return {
            value: {
              ...plan,
              keyUsage: key.usage,
              keyLimit: key.limit,
              paygoUsage: account?.paygo_usage,
              paygoLimit: account?.paygo_limit,
            },
          }
        },
        refused,
      }),
    },
  },
}
