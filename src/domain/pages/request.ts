import * as Effect from "effect/Effect"
import { InvalidArguments } from "../errors.ts"
import { limits } from "../limits.ts"
import { checkQueryLength } from "../query/query.ts"
import { withinCount } from "../results/partial.ts"
import { type Policy, sitesOf } from "../settings/settings.ts"
import { checkPageUrl } from "../text/url.ts"

/** The URL as a vendor may be asked to open it. */
export const pageUrl = (typed: string, policy: Policy): Effect.Effect<string, InvalidArguments> => {
  const checked = checkPageUrl(typed, sitesOf(policy))
  return "url" in checked ? Effect.succeed(checked.url) : Effect.fail(new InvalidArguments(checked))
}

/** Refuses too many URLs, or too long a query, before any vendor is asked. */
export const withinLimits = (urls: ReadonlyArray<string>, query = ""): Effect.Effect<unknown, InvalidArguments> =>
  Effect.andThen(withinCount(urls, limits.urlsPerCall, "URLs"), Effect.fromResult(checkQueryLength(query)))
