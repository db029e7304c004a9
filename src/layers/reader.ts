import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { InvalidArguments } from "../domain/errors.ts"
import { limits } from "../domain/limits.ts"
import type { Hit, Page } from "../domain/results/results.ts"
import { override, type Policy, sitesOf } from "../domain/settings/settings.ts"
import { cutPages } from "../domain/pages/stretch.ts"
import { checkPageUrl } from "../domain/text/url.ts"
import { Audit } from "../services/Audit.ts"
import { note } from "../services/CallLog.ts"
import { Dispatcher } from "../services/Dispatcher.ts"
import { READ_TIMEOUT_SECONDS, Reader, type ReadOptions } from "../services/Reader.ts"
import { Settings } from "../services/Settings.ts"
import { someOf } from "../domain/results/partial.ts"
import { providing } from "./providing.ts"
import { recorded } from "./calls.ts"

const READ_TOKENS = 4_000

/** The URL as a vendor may be asked to open it. */
export const pageUrl = (typed: string, policy: Policy): Effect.Effect<string, InvalidArguments> => {
  const checked = checkPageUrl(typed, sitesOf(policy))
  return "url" in checked ? Effect.succeed(checked.url) : Effect.fail(new InvalidArguments(checked))
}

/** Refuses too many URLs, or too long a text, before any vendor is asked. */
export const withinLimits = (urls: ReadonlyArray<string>, text = ""): Effect.Effect<void, InvalidArguments> => {
  if (urls.length === 0 || urls.length > limits.urlsPerCall) {
    return Effect.fail(
      new InvalidArguments({ problem: `Send 1 to ${limits.urlsPerCall} URLs a call, not ${urls.length}.` }),
    )
  }
  const problem = `A query may have ${limits.queryCharacters} characters at most; this one has ${text.length}.`
  return text.length > limits.queryCharacters ? Effect.fail(new InvalidArguments({ problem })) : Effect.void
}

export const noteUnusedQuery = ({ query, offset }: Pick<ReadOptions, "query" | "offset">): Effect.Effect<void> =>
  query && offset ? note("With an offset the text comes in page order, so the query was not used.") : Effect.void

/** The part of the pages that a call asked for. */
export const partOf = (
  hits: ReadonlyArray<Hit>,
  { query = "", offset }: Pick<ReadOptions, "query" | "offset">,
  maxTokens: number,
): Array<Page> =>
  offset ? cutPages(hits, "", maxTokens, Math.max(0, Math.floor(offset))) : cutPages(hits, query.trim(), maxTokens)

export const layerReader: Layer.Layer<Reader, never, Dispatcher | Settings | Audit> = Layer.effect(
  Reader,
  Effect.map(providing(Dispatcher, Settings, Audit), (withServices) =>
    Reader.of({
      read: (oneOrMore, options = {}) => {
        const urls = Arr.ensure(oneOrMore)
        return recorded(
          { tool: "read", target: urls.slice(0, limits.urlsPerCall).join(" ") },
          Effect.fnUntraced(function* (settings, log) {
            yield* withinLimits(urls, options.query)
            const { dispatch } = yield* Dispatcher
            const policy = override(
              { ...settings, maxTokens: READ_TOKENS, timeoutSeconds: READ_TIMEOUT_SECONDS },
              options,
            )
            const { done, failed } = yield* someOf(urls, (typed) =>
              Effect.flatMap(pageUrl(typed, policy), (url) => dispatch("read", { url }, policy)),
            )
            log.resultCount = done.length
            yield* noteUnusedQuery(options)
            return {
              pages: partOf(
                done.map(([{ value }]) => value),
                options,
                policy.maxTokens,
              ),
              failed,
            }
          }),
        ).pipe(withServices, Effect.withSpan("Reader.read", {}, { captureStackTrace: false }))
      },
    }),
  ),
)
