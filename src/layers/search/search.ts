import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { inputDecoder } from "../../domain/input/decode.ts"
import { limits } from "../../domain/limits.ts"
import { filterFields } from "../../domain/query/query.ts"
import { shareBudget, withPassages } from "../../domain/results/cut.ts"
import type { Credited } from "../../domain/results/fuse.ts"
import { someOf, withinCount } from "../../domain/results/partial.ts"
import type { Found, SearchResult } from "../../domain/results/results.ts"
import { Amount } from "../../domain/settings/settings.ts"
import { estimateTokens } from "../../domain/text/tokens.ts"
import { Calls } from "../../services/Calls.ts"
import type { Dispatcher } from "../../services/Dispatcher.ts"
import { Search, type SearchOptions } from "../../services/Search.ts"
import { makeFind, type Uncut } from "./find.ts"

const inputFields = { ...filterFields, maxTokensPerResult: Schema.optionalKey(Amount) }
const decodeOne = inputDecoder(Schema.Struct({ query: Schema.String, ...inputFields }))
const decodeMany = inputDecoder(Schema.Struct({ queries: Schema.Array(Schema.String), ...inputFields }))

const toResult = ({ score: _score, images: _images, ...result }: Credited): SearchResult => result

const select = ({ query, words, hits }: Uncut, maxTokens: number, maxTokensPerResult: number | undefined): Found => {
  const capped = maxTokensPerResult ? hits.flatMap((hit) => withPassages([hit], words, maxTokensPerResult)) : hits
  return { query, results: withPassages(capped, words, maxTokens).map(toResult) }
}

export const layerSearch: Layer.Layer<Search, never, Dispatcher | Calls> = Layer.effect(
  Search,
  Effect.gen(function* () {
    const calls = yield* Calls
    const find = yield* makeFind

    const search = Effect.fnUntraced(
      function* (query: string, options: SearchOptions = {}) {
        const input = yield* Effect.fromResult(decodeOne({ ...options, query }))
        const policy = yield* calls.policy(options)
        return select(yield* find(query, input, policy), policy.maxTokens, input.maxTokensPerResult)
      },
      calls.audited("search", "Search.search"),
    )

    const searchMany = Effect.fnUntraced(
      function* (queries: ReadonlyArray<string>, options: SearchOptions = {}) {
        const input = yield* Effect.fromResult(decodeMany({ ...options, queries }))
        yield* withinCount(queries, limits.queriesPerCall, "queries")
        const policy = yield* calls.policy(options)
        const { done, failed } = yield* someOf(queries, (query) => find(query, input, policy))
        const needs = done.map(({ hits }) =>
          done.length === 1 ? Infinity : hits.reduce((sum, { text }) => sum + estimateTokens(text), 0),
        )
        const shares = shareBudget(needs, policy.maxTokens)
        return {
          searches: done.map((uncut, index) => select(uncut, shares[index] ?? 0, input.maxTokensPerResult)),
          failed,
        }
      },
      calls.audited("search", "Search.searchMany"),
    )

    return Search.of({ search, searchMany })
  }),
)
