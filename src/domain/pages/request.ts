import * as Effect from "effect/Effect"
import { InvalidArguments } from "../errors.ts"
import { limits } from "../limits.ts"
import { checkQueryLength } from "../query/query.ts"
import { withinCount } from "../results/partial.ts"
import type { Hit } from "../results/results.ts"
import { type Policy, sitesOf } from "../settings/settings.ts"
import { bareHost, checkPageUrl, isAllowed, RULED_OUT } from "../text/url.ts"
import { holdsSeveralUrls, unwrapUrl } from "./typed-url.ts"

const privateHostsOf = ({ backends }: Policy): ReadonlyArray<string> =>
  (backends["direct"]?.["privateHosts"] as ReadonlyArray<string> | undefined) ?? []

/** Its host is in `privateHosts`, so `direct` alone may see it. */
export const isListedPrivate = (url: string, policy: Policy): boolean =>
  privateHostsOf(policy).some((host) => host === bareHost(new URL(url)))

const refuse = (problem: string): Effect.Effect<never, InvalidArguments> =>
  Effect.fail(new InvalidArguments({ problem }))

/** The URL to read. The planner keeps a private one from every vendor. */
export const readableUrl = (typed: string, policy: Policy): Effect.Effect<string, InvalidArguments> => {
  const text = typed.length > limits.urlCharacters ? typed : unwrapUrl(typed)
  if (holdsSeveralUrls(text)) return refuse("That is more than one URL. Send them one at a time.")
  const checked = checkPageUrl(text, sitesOf(policy), privateHostsOf(policy))
  return "url" in checked ? Effect.succeed(checked.url) : refuse(checked.problem)
}

/** The URL as a vendor may be asked to open it. */
export const pageUrl = (typed: string, policy: Policy): Effect.Effect<string, InvalidArguments> =>
  Effect.tap(readableUrl(typed, policy), (url) =>
    isListedPrivate(url, policy) ? refuse("A host in privateHosts is never sent to a vendor.") : Effect.void,
  )

/** The page, unless `direct` was redirected to a site that the settings rule out. */
export const withinSites = (
  { backend, value }: { readonly backend: string; readonly value: Hit },
  policy: Policy,
): Effect.Effect<Hit, InvalidArguments> =>
  backend !== "direct" || isAllowed(value.url, sitesOf(policy))
    ? Effect.succeed(value)
    : refuse(`The page redirects to another site. ${RULED_OUT}`)

/** A URL without the fragment that names a part of its page. One that routes a single-page app (`#/`, `#!`) names a page. */
export const splitFragment = (href: string): { readonly url: string; readonly fragment?: string } => {
  const at = href.search(/#(?![/!].)/)
  return at === -1 || at > href.indexOf("#") ? { url: href } : { url: href.slice(0, at), fragment: href.slice(at + 1) }
}

/** Refuses too many URLs, or too long a query, before any vendor is asked. */
export const withinLimits = (urls: ReadonlyArray<string>, query = ""): Effect.Effect<unknown, InvalidArguments> =>
  Effect.andThen(withinCount(urls, limits.urlsPerCall, "URLs"), Effect.fromResult(checkQueryLength(query)))
