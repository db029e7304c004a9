// Shorthands over the testing kit, for tests that run the whole program under TestClock.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { refusal, type Refusal } from "../../src/domain/backend/wire.ts"
import { failWith, results, scripted, type ScriptedFacts, type Scripts } from "../../src/entries/testing/index.ts"
import { Search, type SearchOptions } from "../../src/services/Search.ts"

export const found = results("https://example.com/a")
export const refuse = (kind: Refusal["kind"], waitMs?: number) => failWith(refusal(kind, { waitMs }))

/** A backend whose key is in the variable of its name in capitals. A call costs a cent. */
export const keyed = (id: string, search: Scripts["search"], facts?: ScriptedFacts) =>
  scripted(id, { search }, { key: { variable: id.toUpperCase() }, usd: 0.01, ...facts })

/** The same, but asked without a key too, as Exa, Parallel and Tavily are. */
export const keyless = (id: string, search: Scripts["search"], facts?: ScriptedFacts) =>
  keyed(id, search, { worksKeyless: true, ...facts, keyless: { byDefault: true, ...facts?.keyless } })

/** Runs an effect to its end, moving the clock only as far as it needs. `tookMs` is how far that was. */
export const finished = Effect.fnUntraced(function* (effect, stepMs = 50) {
  const startedAt = yield* Clock.currentTimeMillis
  const fiber = yield* Effect.forkChild(Effect.zip(effect, Clock.currentTimeMillis), { startImmediately: true })
  while (fiber.pollUnsafe() === undefined) yield* TestClock.adjust(stepMs)
  const [value, endedAt] = yield* Fiber.join(fiber)
  return { value, tookMs: endedAt - startedAt }
})

let queries = 0

/** One search of a new query. A failure comes back as `error`, and `path` lists the attempts. */
export const search = (options?: SearchOptions, query = `query ${queries++}`) =>
  Search.use((service) => service.search(query, options)).pipe(
    Effect.match({
      onSuccess: (answer) => ({
        ...answer,
        path: answer.attempts.map(({ backend, outcome }) => `${backend} ${outcome}`),
      }),
      onFailure: (error) => ({ error }),
    }),
  )

export const searched = (options?: SearchOptions, query?: string) =>
  Effect.map(finished(search(options, query)), ({ value, tookMs }) => ({ ...value, tookMs }))

/** Several searches of new queries at once. */
export const burst = (count: number) =>
  Effect.map(
    finished(
      Effect.all(
        Array.from({ length: count }, () => search()),
        { concurrency: "unbounded" },
      ),
    ),
    ({ value }) => value,
  )
