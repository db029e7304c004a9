import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { SearchError } from "../../domain/errors.ts"
import { type Filters, parseQuery } from "../../domain/query/query.ts"
import { matches, unappliedNote } from "../../domain/results/filter.ts"
import { type Credited, fuse } from "../../domain/results/fuse.ts"
import { type Policy, sitesOf } from "../../domain/settings/settings.ts"
import { Calls } from "../../services/Calls.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import { makeReadTop } from "./read-top.ts"

/** A search's results before their text is cut. */
export interface Uncut {
  readonly query: string
  /** The query without its operators. */
  readonly words: string
  readonly hits: ReadonlyArray<Credited>
  /** An answer that the vendor generated. */
  readonly answer?: string | undefined
}

export type Find = (text: string, filters: Filters, policy: Policy) => Effect.Effect<Uncut, SearchError>

/** One search: parse, dispatch, filter, fuse, and read the first results. */
export const makeFind: Effect.Effect<Find, never, Dispatcher | Calls> = Effect.gen(function* () {
  const dispatcher = yield* Dispatcher
  const calls = yield* Calls
  const readTop = yield* makeReadTop

  return Effect.fnUntraced(function* (text, filters, policy) {
    const context = { count: policy.count, filters, sites: sitesOf(policy), now: yield* Clock.currentTimeMillis }
    const { query, notes } = yield* Effect.fromResult(parseQuery(text, context))
    yield* calls.record({ notes })
    if (query === undefined) return { query: text, words: "", hits: [] }

    const { answers } = yield* dispatcher.dispatch("search", query, policy)
    const lists = answers.map(({ backend, value }) => ({
      backend,
      hits: value.hits.filter((hit) => matches(hit, query)),
    }))
    const found = fuse(lists).slice(0, policy.count)
    const spentMs = (yield* Clock.currentTimeMillis) - context.now
    const hits = policy.readTop > 0 ? yield* readTop(found, policy, spentMs) : found
    yield* calls.record({
      resultCount: hits.length,
      notes: answers.flatMap(({ backend, unapplied, value }) => [
        ...(value.notes ?? []),
        ...unappliedNote(backend, unapplied),
      ]),
    })
    return { query: text, words: query.words, hits, answer: answers[0].value.answer }
  })
})
