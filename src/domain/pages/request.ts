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

/** A URL without the fragment that names a part of its page. One that routes a single-page app (`#/`, `#!`) names a page. */
export const splitFragment = (href: string): { readonly url: string; readonly fragment?: string } => {
  const at = href.search(/#(?![/!].)/)
  return at === -1 || at > href.indexOf("#") ? { url: href } : { url: href.slice(0, at), fragment: href.slice(at + 1) }
}

/** Refuses too many URLs, or too long a query, before any vendor is asked. */
export const withinLimits = (urls: ReadonlyArray<string>, query = ""): Effect.Effect<unknown, InvalidArguments> =>
  Effect.andThen(withinCount(urls, limits.urlsPerCall, "URLs"), Effect.fromResult(checkQueryLength(query)))
