import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { inputDecoder } from "../../domain/input/decode.ts"
import { limits } from "../../domain/limits.ts"
import { filterFields } from "../../domain/query/query.ts"
import type { Credited } from "../../domain/results/fuse.ts"
import { someOf, withinCount } from "../../domain/results/partial.ts"
import type { SearchResult } from "../../domain/results/results.ts"
import { cutSearches, type SearchBudget } from "../../domain/results/searches.ts"
import { Amount } from "../../domain/settings/settings.ts"
import { runSteps } from "../../domain/steps.ts"
import { Calls } from "../../services/Calls.ts"
import type { Dispatcher } from "../../services/Dispatcher.ts"
import { Search, type SearchManyOptions, type SearchOptions } from "../../services/Search.ts"
import { makeFind, type Uncut } from "./find.ts"

const inputFields = { ...filterFields, maxTokensPerResult: Schema.optionalKey(Amount) }
const decodeOne = inputDecoder(Schema.Struct({ query: Schema.String, ...inputFields }))
const decodeMany = inputDecoder(
  Schema.Struct({ queries: Schema.Array(Schema.String), together: Schema.optionalKey(Schema.Boolean), ...inputFields }),
)

const toResult = ({ score: _score, images: _images, ...result }: Credited): SearchResult => result

export const layerSearch: Layer.Layer<Search, never, Dispatcher | Calls> = Layer.effect(
  Search,
  Effect.gen(function* () {
    const calls = yield* Calls
    const find = yield* makeFind

    const select = Effect.fnUntraced(function* (found: ReadonlyArray<Uncut>, budget: SearchBudget) {
      const uncut = found.map(({ query, words, hits }) => ({ query, words, results: hits.map(toResult) }))
      const { searches, notes } = yield* runSteps(cutSearches(uncut, budget))
      yield* calls.record({ notes })
      return searches
    })

    const search = Effect.fnUntraced(
      function* (query: string, options: SearchOptions = {}) {
        const input = yield* Effect.fromResult(decodeOne({ ...options, query }))
        const policy = yield* calls.policy(options)
        const [found] = yield* select([yield* find(query, input, policy)], { ...input, maxTokens: policy.maxTokens })
        return found!
      },
      calls.audited("search", "Search.search"),
    )

    const searchMany = Effect.fnUntraced(
      function* (queries: ReadonlyArray<string>, options: SearchManyOptions = {}) {
        const input = yield* Effect.fromResult(decodeMany({ ...options, queries }))
        yield* withinCount(queries, limits.queriesPerCall, "queries")
        const policy = yield* calls.policy(options)
        const { done, failed } = yield* someOf(queries, (query) => find(query, input, policy))
        return { searches: yield* select(done, { ...input, maxTokens: policy.maxTokens }), failed }
      },
      calls.audited("search", "Search.searchMany"),
    )

    return Search.of({ search, searchMany })
  }),
)
