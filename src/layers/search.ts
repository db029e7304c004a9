import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { InvalidArguments, type SearchError } from "../domain/errors.ts"
import { limits } from "../domain/limits.ts"
import { type Filters, parseQuery } from "../domain/query/query.ts"
import type { Found, SearchResult } from "../domain/results/results.ts"
import { override, type Policy, sitesOf } from "../domain/settings/settings.ts"
import { shareBudget, withPassages } from "../domain/results/cut.ts"
import { type Credited, fuse } from "../domain/results/fuse.ts"
import { matches, unappliedNote } from "../domain/results/filter.ts"
import { estimateTokens } from "../domain/text/tokens.ts"
import { Audit } from "../services/Audit.ts"
import { note } from "../services/CallLog.ts"
import { Dispatcher } from "../services/Dispatcher.ts"
import { Search, type SearchOptions } from "../services/Search.ts"
import { Settings } from "../services/Settings.ts"
import { someOf } from "../domain/results/partial.ts"
import { providing } from "./providing.ts"
import { recorded } from "./calls.ts"

/** A search's results before their text is cut. */
export interface Uncut {
  readonly query: string
  readonly words: string
  readonly hits: ReadonlyArray<Credited>
  readonly answer: string | undefined
}

/** One search: parse, dispatch, sift. */
export const find = Effect.fnUntraced(function* (
  text: string,
  filters: Filters,
  policy: Policy,
): Effect.fn.Return<Uncut, SearchError, Dispatcher> {
  const now = yield* Clock.currentTimeMillis
  const { query, notes } = yield* Effect.fromResult(
    parseQuery(text, { count: policy.count, filters, sites: sitesOf(policy), now }),
  )
  for (const each of notes) yield* note(each)
  if (query === undefined) return { query: text, words: "", hits: [], answer: undefined }

  const answers = yield* (yield* Dispatcher).dispatch("search", query, policy)
  for (const each of answers.flatMap(({ backend, unapplied }) => unappliedNote(backend, unapplied) ?? []))
    yield* note(each)
  const lists = answers.map(({ backend, value }) => ({
    backend,
    hits: value.hits.filter((hit) => matches(hit, query)),
  }))
  return { query: text, words: query.words, hits: fuse(lists).slice(0, policy.count), answer: answers[0].value.answer }
})

const toResult = ({ score: _score, images: _images, ...result }: Credited): SearchResult => result

const cut = ({ query, words, hits }: Uncut, maxTokens: number, { maxTokensPerResult }: SearchOptions): Found => {
  const capped = maxTokensPerResult ? hits.flatMap((hit) => withPassages([hit], words, maxTokensPerResult)) : hits
  return { query, results: withPassages(capped, words, maxTokens).map(toResult) }
}

// A call's domain lists narrow those of the settings, and never replace them.
const policyFor = (settings: Policy, options: SearchOptions): Policy =>
  override(settings, { ...options, includeDomains: undefined, excludeDomains: undefined })

export const layerSearch: Layer.Layer<Search, never, Dispatcher | Settings | Audit> = Layer.effect(
  Search,
  Effect.map(providing(Dispatcher, Settings, Audit), (withServices) =>
    Search.of({
      search: (query, options = {}) =>
        recorded({ tool: "search", target: query }, (settings, log) => {
          const policy = policyFor(settings, options)
          return Effect.map(find(query, options, policy), (uncut) => {
            log.resultCount = uncut.hits.length
            return cut(uncut, policy.maxTokens, options)
          })
        }).pipe(withServices, Effect.withSpan("Search.search", {}, { captureStackTrace: false })),

      searchMany: (queries, options = {}) =>
        recorded(
          { tool: "search", target: queries.slice(0, limits.queriesPerCall).join(" | ") },
          Effect.fnUntraced(function* (settings, log) {
            if (queries.length === 0 || queries.length > limits.queriesPerCall) {
              return yield* new InvalidArguments({
                problem: `Send 1 to ${limits.queriesPerCall} queries a call, not ${queries.length}.`,
              })
            }
            const policy = policyFor(settings, options)
            const { done, failed } = yield* someOf(queries, (query) => find(query, options, policy))
            const needs = done.map(({ hits }) =>
              done.length === 1 ? Infinity : hits.reduce((sum, { text }) => sum + estimateTokens(text), 0),
            )
            const shares = shareBudget(needs, policy.maxTokens)
            log.resultCount = done.reduce((sum, { hits }) => sum + hits.length, 0)
            return { searches: done.map((uncut, index) => cut(uncut, shares[index] ?? 0, options)), failed }
          }),
        ).pipe(withServices, Effect.withSpan("Search.searchMany", {}, { captureStackTrace: false })),
    }),
  ),
)
