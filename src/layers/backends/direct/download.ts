import * as Effect from "effect/Effect"
import type { Call } from "../../../domain/backend/backend.ts"
import { makeBodyBuffer, OVER_THE_LIMIT } from "../../../domain/backend/body.ts"
import { type PageNetwork, type Receiver, unwatched, type Watcher } from "../../../domain/backend/network.ts"
import { refusal, type Refusal } from "../../../domain/backend/wire.ts"
import { limits } from "../../../domain/limits.ts"
import { contentLimits } from "../../../domain/pages/content-limits.ts"
import { bareHost, hasLogin, isAppRoute, parseWebUrl } from "../../../domain/text/url.ts"
import { version } from "../../../domain/version.ts"
import { type Body, isReadableType } from "./content.ts"
import { guardedAddresses, type Permissions } from "./guard.ts"
import { UnreadableContent } from "./unreadable.ts"

export interface DirectOptions {
  readonly privateHosts?: ReadonlyArray<string>
  readonly trustProxy?: boolean
}

const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5",
  "user-agent": `searchlayer/${version} (reads a page for an AI agent)`,
}
const REDIRECTS = [301, 302, 303, 307, 308]

const pageFailed = (detail: string): Refusal => refusal("page-failed", { detail })
const tooLarge = pageFailed(`it is ${OVER_THE_LIMIT}`)
const wrongType = pageFailed(new UnreadableContent({ reason: "unsupported-type" }).message)

const STUB_BYTES = 4_096
const REFRESH =
  /<meta(?=[^<>]*\shttp-equiv=["']?refresh)[^<>]*\scontent=["']?\s*[0-3](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^"'<>\s]+)/i

/** A static site cannot send a redirect, so it leaves a small page that refreshes at once to the new address. */
const refreshTarget = (contentType: string | undefined, bytes: Uint8Array): string | undefined =>
  bytes.length > STUB_BYTES || !/html/i.test(contentType ?? "")
    ? undefined
    : REFRESH.exec(String.fromCharCode(...bytes).replace(/<!--[^]*?-->/g, ""))?.[1]?.replaceAll("&amp;", "&")

/** One request. It gives the body, or where the page has moved to; no other reply's body is read. */
const get = (
  network: PageNetwork,
  url: URL,
  permissions: Permissions,
  watcher: Watcher,
): Effect.Effect<Body | { readonly location: string }, Refusal> =>
  Effect.flatMap(guardedAddresses(network, url, permissions), (addresses) => {
    const body = makeBodyBuffer()
    let location: string | undefined
    let contentType: string | undefined
    const receiver: Receiver = {
      ...watcher,
      head: (status, headers) => {
        if (REDIRECTS.includes(status)) location = headers["location"]
        contentType = headers["content-type"]
        if (status >= 300) return refusal("page-failed", { status })
        if (!isReadableType(contentType)) return wrongType
        return Number(headers["content-length"]) > limits.replyBytes ? tooLarge : undefined
      },
      chunk: (bytes) => (body.size() + bytes.length > limits.replyBytes ? tooLarge : void body.add(bytes)),
    }
    // An app's own HttpClient never says when it has sent.
    watcher.sent()
    return network.send({ url: url.href, headers: HEADERS, body: undefined }, receiver, addresses).pipe(
      Effect.map(() => {
        const bytes = body.bytes()
        const moved = refreshTarget(contentType, bytes)
        return moved === undefined ? { url: url.href, contentType, bytes } : { location: moved }
      }),
      Effect.catch((refused) => (location === undefined ? Effect.fail(refused) : Effect.succeed({ location }))),
    )
  })

/** Browsers take a header's raw bytes for UTF-8 here, where Node takes them for Latin-1. */
const redirectTarget = (location: string, from: URL): URL | undefined =>
  parseWebUrl(URL.parse(Buffer.from(location, "latin1").toString(), from.href)?.href ?? "")

/** That another host is private or out of reach says nothing of the URL that was asked for. */
const afterRedirect = ({ status, detail }: Refusal): Refusal =>
  refusal("page-failed", { status, detail: detail && `after a redirect, ${detail}` })

/** A page's body, with the guard applied at every redirect. */
export const download: (first: URL, call: Call<DirectOptions>) => Effect.Effect<Body, Refusal> = Effect.fnUntraced(
  function* (first: URL, { pages, options: { privateHosts = [], trustProxy = false } }: Call<DirectOptions>) {
    if (pages === undefined) return yield* Effect.fail(pageFailed("this program's transport opens no pages"))
    let url = first
    let isListed = privateHosts.includes(bareHost(first))
    for (let redirects = 0; redirects <= contentLimits.redirects; redirects++) {
      if (isAppRoute(url)) return yield* Effect.fail(pageFailed("its route needs scripts to run"))
      isListed &&= bareHost(url) === bareHost(first)
      const request = get(pages, url, { isListed, trustProxy }, redirects === 0 ? pages.watcher : unwatched)
      const reply = yield* redirects === 0 ? request : Effect.mapError(request, afterRedirect)
      if (!("location" in reply)) return reply

      const next = redirectTarget(reply.location, url)
      if (next === undefined || hasLogin(next))
        return yield* Effect.fail(pageFailed("it redirects to a URL that is not http(s), or has a password"))
      url = next
    }
    return yield* Effect.fail(pageFailed(`it redirects more than ${contentLimits.redirects} times`))
  },
  Effect.timeoutOrElse({
    duration: `${contentLimits.seconds} seconds`,
    orElse: () => Effect.fail(pageFailed(`it took more than ${contentLimits.seconds} seconds to arrive`)),
  }),
)
