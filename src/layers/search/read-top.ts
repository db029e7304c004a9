import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { splitFragment, withinSites } from "../../domain/pages/request.ts"
import type { Credited } from "../../domain/results/fuse.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import { Calls } from "../../services/Calls.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"

const MOST_SECONDS = 3

/** `spentMs` is what the search itself took of the deadline. */
export type ReadTop = (
  hits: ReadonlyArray<Credited>,
  policy: Policy,
  spentMs: number,
) => Effect.Effect<ReadonlyArray<Credited>>

/** Anyone can get a URL into a search's results, so no private host is opened for one. */
const readingPolicy = (policy: Policy, spentMs: number): Policy => {
  const { privateHosts: _, ...direct } = policy.backends["direct"] ?? {}
  const timeoutSeconds = Math.min(MOST_SECONDS, Math.max(0, policy.timeoutSeconds - spentMs / SECOND))
  return { ...policy, directOnly: true, timeoutSeconds, backends: { ...policy.backends, direct } }
}

/** Puts the first results' pages in place of their snippets. A page that fails keeps its snippet. */
export const makeReadTop: Effect.Effect<ReadTop, never, Dispatcher | Calls> = Effect.gen(function* () {
  const dispatcher = yield* Dispatcher
  const calls = yield* Calls

  const withPage = Effect.fnUntraced(function* (hit: Credited, policy: Policy) {
    const { url } = splitFragment(new URL(hit.url).href)
    const { answers } = yield* dispatcher.dispatch("read", { url }, policy)
    const page = yield* withinSites(answers[0], policy)
    // A vendor may have got more of the page than we did.
    return page.text.length > hit.text.length ? { ...hit, text: page.text } : hit
  }, Effect.result)

  return Effect.fnUntraced(function* (hits, policy, spentMs) {
    const reading = readingPolicy(policy, spentMs)
    const top = hits.slice(0, policy.readTop)
    const read = yield* Effect.forEach(top, (hit) => withPage(hit, reading), { concurrency: "unbounded" })
    const [first] = read
    if (first !== undefined && Result.isFailure(first) && read.every(Result.isFailure)) {
      const { message } = first.failure
      // The guard's own cure does not work here.
      const why = message.includes("privateHosts") ? "It never opens a private address." : message
      yield* calls.note(`readTop read no page, so these are snippets. ${why}`)
    }
    return hits.map((hit, index) => (read[index] ? Result.getOrElse(read[index], () => hit) : hit))
  })
})
