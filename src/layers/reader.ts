import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { inputDecoder } from "../domain/input/decode.ts"
import { readableUrl, splitFragment, withinLimits, withinSites } from "../domain/pages/request.ts"
import { cutPages, type ReadPage } from "../domain/pages/cut.ts"
import { someOf } from "../domain/results/partial.ts"
import { Amount, type Policy } from "../domain/settings/settings.ts"
import { runSteps } from "../domain/steps.ts"
import { Calls } from "../services/Calls.ts"
import { Dispatcher } from "../services/Dispatcher.ts"
import { Reader, type ReadOptions } from "../services/Reader.ts"

const READ_DEFAULTS = { maxTokens: 4_000, timeoutSeconds: 45 }

const decodeInput = inputDecoder(
  Schema.Struct({
    urls: Schema.Array(Schema.String),
    query: Schema.optionalKey(Schema.String),
    offset: Schema.optionalKey(Amount),
  }),
)

export const layerReader: Layer.Layer<Reader, never, Dispatcher | Calls> = Layer.effect(
  Reader,
  Effect.gen(function* () {
    const dispatcher = yield* Dispatcher
    const calls = yield* Calls

    // The whole page is fetched and cached, whichever section is asked for.
    const open = Effect.fnUntraced(function* (typed: string, policy: Policy) {
      const { url, fragment } = splitFragment(yield* readableUrl(typed, policy))
      const { answers } = yield* dispatcher.dispatch("read", { url }, policy)
      return { ...(yield* withinSites(answers[0], policy)), fragment } satisfies ReadPage
    })

    const read = Effect.fnUntraced(
      function* (urls: string | ReadonlyArray<string>, options: ReadOptions = {}) {
        const input = yield* Effect.fromResult(decodeInput({ ...options, urls: Arr.ensure(urls) }))
        yield* withinLimits(input.urls, input.query)
        const policy = yield* calls.policy(options, READ_DEFAULTS)
        const { done, failed } = yield* someOf(input.urls, (typed) => open(typed, policy))
        const { pages, notes } = yield* runSteps(cutPages(done, { ...input, maxTokens: policy.maxTokens }))
        yield* calls.record({ resultCount: pages.length, notes })
        return { pages, failed }
      },
      calls.audited("read", "Reader.read"),
    )

    return Reader.of({ read })
  }),
)
