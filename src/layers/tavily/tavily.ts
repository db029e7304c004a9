import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Schema from "effect/Schema"
import {
  TavilyCrawlInput,
  TavilyExtractInput,
  TavilyMapInput,
  TavilyResearchInput,
  TavilySearchInput,
} from "../../domain/backend/tavily.ts"
import { PageUnavailable, type SearchError } from "../../domain/errors.ts"
import { inputDecoder } from "../../domain/input/decode.ts"
import { cutPages } from "../../domain/pages/cut.ts"
import { pageUrl, withinLimits } from "../../domain/pages/request.ts"
import { cutSite } from "../../domain/pages/site.ts"
import { cutTexts, listWithin, withPassages } from "../../domain/results/cut.ts"
import { partialFailure, someOf } from "../../domain/results/partial.ts"
import type { PartialFailure, Receipt } from "../../domain/results/results.ts"
import { override, type Policy, sitesOf } from "../../domain/settings/settings.ts"
import { runSteps } from "../../domain/steps.ts"
import { estimateTokens } from "../../domain/text/tokens.ts"
import { isAllowed } from "../../domain/text/url.ts"
import { Calls } from "../../services/Calls.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import { type ResearchOptions, Tavily, TAVILY_TIMEOUT_SECONDS, type TavilyOptions } from "../../services/Tavily.ts"
import { makeFind } from "../search/find.ts"
import { makeResearch } from "./research.ts"

type Method = keyof typeof TAVILY_TIMEOUT_SECONDS

const TOKENS = { search: 3_000, rawSearch: 6_000, extract: 6_000, crawl: 8_000, map: 4_000 }
const USAGE_MINUTES = 5

const unavailable = (url: string): PartialFailure => partialFailure(url, new PageUnavailable({ backend: "tavily" }))

export const layerTavily: Layer.Layer<Tavily, never, Dispatcher | Calls> = Layer.effect(
  Tavily,
  Effect.gen(function* () {
    const dispatcher = yield* Dispatcher
    const calls = yield* Calls
    const find = yield* makeFind

    const policyOf = (method: Method, options: TavilyOptions | undefined): Effect.Effect<Policy, SearchError> =>
      calls.policy(
        { ...options, use: ["tavily"], merge: false },
        { count: 5, timeoutSeconds: TAVILY_TIMEOUT_SECONDS[method] },
      )

    /** A method of the service: its input is decoded, and the call has a span and a line in the audit. */
    const method = <Input, A extends object>(
      name: Method,
      schema: Schema.Codec<Input, unknown>,
      run: (input: Input, policy: Policy, options: ResearchOptions) => Effect.Effect<A, SearchError>,
    ): ((input: Input, options?: ResearchOptions) => Effect.Effect<A & Receipt, SearchError>) => {
      const decode = inputDecoder(schema)
      return Effect.fnUntraced(
        function* (input: Input, options?: ResearchOptions) {
          return yield* run(yield* Effect.fromResult(decode(input)), yield* policyOf(name, options), options ?? {})
        },
        calls.audited(`tavily_${name}`, `Tavily.${name}`),
      )
    }

    const search = Effect.fnUntraced(function* (input: TavilySearchInput, base: Policy) {
      const tavily = {
        searchDepth: input.search_depth,
        topic: input.topic,
        includeAnswer: input.include_answer,
        includeRawContent: input.include_raw_content,
      }
      const { query, words, hits, answer } = yield* find(
        input.query,
        { includeDomains: input.include_domains, excludeDomains: input.exclude_domains, recency: input.time_range },
        override(base, { count: input.max_results, backends: { tavily } }),
      )
      const maxTokens = input.max_tokens ?? (input.include_raw_content ? TOKENS.rawSearch : TOKENS.search)
      const [summary] = yield* runSteps(withPassages(answer ? [{ text: answer }] : [], words, Math.ceil(maxTokens / 2)))
      const left = maxTokens - estimateTokens(summary?.text ?? "")
      const { texts, isWhole } = yield* runSteps(
        cutTexts(hits, [{ words, sources: [...hits.keys()] }], { maxTokens: left }),
      )
      const results = hits.map((hit, index) => ({ ...hit, text: texts[index]! }))
      return { query, ...(summary && { answer: summary.text }), results, truncated: !isWhole }
    })

    const extract = Effect.fnUntraced(function* (input: TavilyExtractInput, policy: Policy) {
      yield* withinLimits(input.urls, input.query)
      const { done: urls, failed: refused } = yield* someOf(input.urls, (url) => pageUrl(url, policy))
      const { extract_depth, include_images } = input
      const body = { urls, ...(extract_depth && { extract_depth }), ...(include_images && { include_images }) }
      const { hits, failedUrls = [] } = (yield* dispatcher.dispatch("extract", body, policy)).answers[0].value

      const { pages, notes } = yield* runSteps(
        cutPages(hits, { ...input, maxTokens: input.max_tokens ?? TOKENS.extract }),
      )
      yield* calls.record({ resultCount: pages.length, notes })
      const failed = hits.length + failedUrls.length === 0 ? urls : failedUrls
      return { pages, failed: [...refused, ...failed.map(unavailable)] }
    })

    const walk = Effect.fnUntraced(function* (
      operation: "crawl" | "map",
      { max_tokens: _, ...input }: TavilyCrawlInput,
      policy: Policy,
    ) {
      yield* withinLimits([input.url], input.instructions)
      const url = yield* pageUrl(input.url, policy)
      const { value } = (yield* dispatcher.dispatch(operation, { ...input, url }, policy)).answers[0]
      const hits = value.hits.filter((hit) => isAllowed(hit.url, sitesOf(policy)))
      yield* calls.record({ resultCount: hits.length })
      return { hits, failedUrls: value.failedUrls ?? [] }
    })

    const crawl = Effect.fnUntraced(function* (input: TavilyCrawlInput, policy: Policy) {
      const { hits, failedUrls } = yield* walk("crawl", input, policy)
      const pages = yield* runSteps(cutSite(hits, input.instructions ?? "", input.max_tokens ?? TOKENS.crawl))
      return { pages, omitted: hits.length - pages.length, failed: failedUrls.map(unavailable) }
    })

    const map = Effect.fnUntraced(function* (input: TavilyCrawlInput, policy: Policy) {
      const all = [...new Set((yield* walk("map", input, policy)).hits.map(({ url }) => url))]
      const urls = listWithin(all, (url) => `${url}\n`, input.max_tokens ?? TOKENS.map)
      return { urls, omitted: all.length - urls.length }
    })

    return Tavily.of({
      search: method("search", TavilySearchInput, search),
      extract: method("extract", TavilyExtractInput, extract),
      crawl: method("crawl", TavilyCrawlInput, crawl),
      map: method("map", TavilyMapInput, map),
      research: method("research", TavilyResearchInput, yield* makeResearch),
      usage: Effect.fnUntraced(function* (options) {
        const policy = { ...(yield* policyOf("usage", options)), cacheTtlMinutes: USAGE_MINUTES }
        return (yield* dispatcher.dispatch("usage", {}, policy)).answers[0].value
      }),
    })
  }),
)
