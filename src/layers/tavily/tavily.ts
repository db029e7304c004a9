import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { PageUnavailable, type SearchError } from "../../domain/errors.ts"
import type { PartialFailure, Receipt } from "../../domain/results/results.ts"
import { override, type Policy, sitesOf } from "../../domain/settings/settings.ts"
import { listWithin, withPassages } from "../../domain/results/cut.ts"
import { cutSite } from "../../domain/pages/site.ts"
import type { TavilyCrawlInput, TavilyExtractInput, TavilySearchInput } from "../../domain/backend/tavily.ts"
import { estimateTokens } from "../../domain/text/tokens.ts"
import { isAllowed } from "../../domain/text/url.ts"
import { Audit } from "../../services/Audit.ts"
import type { CallLog } from "../../services/CallLog.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import { Settings } from "../../services/Settings.ts"
import { Tavily, TAVILY_TIMEOUT_SECONDS, type TavilyOptions } from "../../services/Tavily.ts"
import { partialFailure, someOf } from "../../domain/results/partial.ts"
import { providing } from "../providing.ts"
import { noteUnusedQuery, pageUrl, partOf, withinLimits } from "../reader.ts"
import { recorded } from "../calls.ts"
import { research } from "./research.ts"
import { find } from "../search.ts"

const TOKENS = { search: 3_000, rawSearch: 6_000, extract: 6_000, crawl: 8_000, map: 4_000 }
const USAGE_MINUTES = 5

const policyFor = (
  operation: keyof typeof TAVILY_TIMEOUT_SECONDS,
  settings: Policy,
  options: TavilyOptions | undefined,
): Policy => ({
  ...override({ ...settings, count: 5, timeoutSeconds: TAVILY_TIMEOUT_SECONDS[operation] }, options),
  use: ["tavily"],
  merge: false,
})

const unavailable = (url: string): PartialFailure =>
  partialFailure(url, new PageUnavailable({ backend: "tavily" }).message)

const search = Effect.fnUntraced(function* (input: TavilySearchInput, base: Policy, log: CallLog) {
  const {
    search_depth: searchDepth,
    topic,
    include_answer: includeAnswer,
    include_raw_content: includeRawContent,
  } = input
  const policy = override(base, {
    count: input.max_results,
    backends: { tavily: { searchDepth, topic, includeAnswer, includeRawContent } },
  })
  const filters = {
    includeDomains: input.include_domains,
    excludeDomains: input.exclude_domains,
    recency: input.time_range,
  }
  const { query, words, hits, answer } = yield* find(input.query, filters, policy)

  const maxTokens = input.max_tokens ?? (includeRawContent ? TOKENS.rawSearch : TOKENS.search)
  const [summary] = withPassages(answer ? [{ text: answer }] : [], words, Math.ceil(maxTokens / 2))
  const results = withPassages(hits, words, maxTokens - estimateTokens(summary?.text ?? ""))
  log.resultCount = results.length
  return {
    query,
    ...(summary && { answer: summary.text }),
    results,
    truncated: results.some(({ text }, index) => text !== hits[index]?.text),
  }
})

const extract = Effect.fnUntraced(function* (input: TavilyExtractInput, policy: Policy, log: CallLog) {
  yield* withinLimits(input.urls, input.query)
  yield* noteUnusedQuery(input)
  const { done: urls, failed: refused } = yield* someOf(input.urls, (url) => pageUrl(url, policy))
  const { extract_depth, include_images } = input
  const [{ value }] = yield* (yield* Dispatcher).dispatch(
    "extract",
    { urls, ...(extract_depth && { extract_depth }), ...(include_images && { include_images }) },
    policy,
  )

  const hits = value.hits.filter(({ text }) => text !== "")
  const blank = value.hits.flatMap(({ url, text }) => (text === "" ? [url] : []))
  const failed = [
    ...(value.failedUrls ?? []),
    ...blank,
    ...(value.hits.length + (value.failedUrls?.length ?? 0) === 0 ? urls : []),
  ]
  log.resultCount = hits.length
  return {
    pages: partOf(hits, input, input.max_tokens ?? TOKENS.extract),
    failed: [...refused, ...failed.map(unavailable)],
  }
})

const walk = Effect.fnUntraced(function* (
  operation: "crawl" | "map",
  { max_tokens: _, ...input }: TavilyCrawlInput,
  policy: Policy,
  log: CallLog,
) {
  yield* withinLimits([input.url], input.instructions)
  const url = yield* pageUrl(input.url, policy)
  const [{ value }] = yield* (yield* Dispatcher).dispatch(operation, { ...input, url }, policy)
  const hits = value.hits.filter((hit) => isAllowed(hit.url, sitesOf(policy)))
  log.resultCount = hits.length
  return { hits, failedUrls: value.failedUrls ?? [] }
})

const crawl = Effect.fnUntraced(function* (input: TavilyCrawlInput, policy: Policy, log: CallLog) {
  const { hits, failedUrls } = yield* walk("crawl", input, policy, log)
  const pages = cutSite(hits, input.instructions ?? "", input.max_tokens ?? TOKENS.crawl)
  return { pages, omitted: hits.length - pages.length, failed: failedUrls.map(unavailable) }
})

const map = Effect.fnUntraced(function* (input: TavilyCrawlInput, policy: Policy, log: CallLog) {
  const all = [...new Set((yield* walk("map", input, policy, log)).hits.map(({ url }) => url))]
  const urls = listWithin(all, (url) => `${url}\n`, input.max_tokens ?? TOKENS.map)
  return { urls, omitted: all.length - urls.length }
})

export const layerTavily: Layer.Layer<Tavily, never, Dispatcher | Settings | Audit> = Layer.effect(
  Tavily,
  Effect.map(providing(Dispatcher, Settings, Audit), (withServices) => {
    const call = <A extends object>(
      operation: keyof typeof TAVILY_TIMEOUT_SECONDS,
      target: string,
      options: TavilyOptions | undefined,
      run: (policy: Policy, log: CallLog) => Effect.Effect<A, SearchError, Dispatcher | Audit>,
    ): Effect.Effect<A & Receipt, SearchError> =>
      recorded({ tool: `tavily_${operation}`, target }, (settings, log) =>
        run(policyFor(operation, settings, options), log),
      ).pipe(withServices, Effect.withSpan(`Tavily.${operation}`, {}, { captureStackTrace: false }))

    return Tavily.of({
      search: (input, options) => call("search", input.query, options, (policy, log) => search(input, policy, log)),
      extract: (input, options) =>
        call("extract", input.urls.join(" "), options, (policy, log) => extract(input, policy, log)),
      crawl: (input, options) => call("crawl", input.url, options, (policy, log) => crawl(input, policy, log)),
      map: (input, options) => call("map", input.url, options, (policy, log) => map(input, policy, log)),
      research: (input, options = {}) =>
        call("research", input.request_id ?? input.input ?? "", options, (policy, log) =>
          research(input, options, policy, log),
        ),
      usage: Effect.fnUntraced(function* (options) {
        const policy = policyFor("usage", yield* (yield* Settings).current, options)
        const [{ value }] = yield* (yield* Dispatcher).dispatch(
          "usage",
          {},
          { ...policy, cacheTtlMinutes: USAGE_MINUTES },
        )
        return value
      }, withServices),
    })
  }),
)
