import { BlockList, isIPv4, isIPv6 } from "node:net"
import { limits } from "../limits.ts"
import { clean } from "./clean.ts"

const SCHEME = /^[a-z][a-z0-9+.-]*:(?!\d)/i

/** The URL, if it is http(s). */
export const parseWebUrl = (text: string): URL | undefined => {
  const url = text.length <= limits.urlCharacters ? URL.parse(text) : null
  return url?.protocol === "https:" || url?.protocol === "http:" ? url : undefined
}

export const hasLogin = ({ username, password }: URL): boolean => username !== "" || password !== ""

/** A fragment that routes a single-page app (`#/`, `#!`) makes a page of its own, which only scripts can show. */
export const isAppRoute = ({ hash }: URL): boolean => /^#[/!]./.test(hash)

/** A URL that a vendor sent, if it may be passed on: as it was sent, unless that could break out of a line or a link. */
export const passableUrl = (text: string): string | undefined => {
  const url = parseWebUrl(text)
  if (url === undefined || hasLogin(url)) return undefined
  const plain = /^https?:\/\/[^\s<>"\\]+$/i.test(text) && clean(text) === text
  return (plain ? text : url.href).replaceAll("](", "%5D(")
}

/** One spelling of a path or query: `%7e` is `~`, and `%e4` is `%E4`. */
const respelt = (text: string): string =>
  text.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16))
    return /[\w.~[\]-]/.test(character) ? character : escape.toUpperCase()
  })

const hostOf = (url: URL): string => url.hostname.replace(/(?<!\.)\.+$/, "")

/** The host as a resolver or a socket takes it: an IPv6 address has no brackets. */
export const bareHost = (url: URL): string => hostOf(url).replace(/^\[(.*)\]$/, "$1")

const TRACKING =
  /^(?:utm_\w+|gclid|gclsrc|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|srsltid|spm|spm_id_from|vd_source|ref_src|_hsenc|_hsmi|_ga|_gl)$/i

/** Equal for two URLs of one page. */
export const pageIdentity = (text: string): string => {
  const url = new URL(text)
  const params = respelt(url.search.slice(1)).split("&")
  const kept = params.filter((param) => param !== "" && !TRACKING.test(param.split("=", 1)[0] ?? ""))
  const route = isAppRoute(url) ? url.hash : ""
  return `${url.host.replace(/^www\./, "")}${respelt(url.pathname).replace(/\/$/, "")}?${kept.join("&")}${route}`
}

const siteOf = (url: URL): string => hostOf(url) + respelt(url.pathname).replace(/\/{2,}/g, "/")

/** A domain, perhaps with a path, from however it was written: `https://Example.com/docs/`, `*.example.com`, `.gov`. */
export const parseSite = (text: string): string | undefined => {
  const bare = text.trim().replace(/^(?:https?:\/\/)?\*?\.?/i, "")
  const url = /^[/\\]/.test(bare) || SCHEME.test(bare) ? undefined : parseWebUrl(`https://${bare}`)
  if (url === undefined || url.username !== "" || !/^\w[\w-]*(?:\.[\w-]+)*$/.test(hostOf(url))) return undefined
  return siteOf(url).replace(/(?<![/*])[/*]+$/, "")
}

/** One host or address, as `bareHost` gives it, from `Wiki.corp`, `http://wiki.corp/` or `::1`. */
export const parseHost = (text: string): string | undefined => {
  const bare = text.replace(/^https?:\/\/|\/$/gi, "")
  const url = parseWebUrl(`http://${isIPv6(bare) ? `[${bare}]` : bare}`)
  return url && !/[/\\@*?#,]|^[^:]*:\d*$|\]:/.test(bare) ? bareHost(url) : undefined
}

/** The domain of a site, without its path. */
export const domainOf = (site: string): string => site.split("/", 1)[0] ?? site

/** Whether everything at `inner` is also at `outer`. Both come from `parseSite`. */
export const isWithin = (inner: string, outer: string): boolean => {
  const [innerHost, outerHost] = [domainOf(inner), domainOf(outer)]
  const sameHost = innerHost === outerHost || innerHost.endsWith(`.${outerHost}`)
  const pathOf = (site: string, host: string): string => `${site.slice(host.length).toLowerCase()}/`
  return sameHost && pathOf(inner, innerHost).startsWith(pathOf(outer, outerHost))
}

/** Sites to keep to (all, when empty) and sites to keep out. */
export interface Sites {
  readonly include: ReadonlyArray<string>
  readonly exclude: ReadonlyArray<string>
}

export const isAllowed = (text: string, { include, exclude }: Sites): boolean => {
  if (include.length === 0 && exclude.length === 0) return true
  const site = siteOf(new URL(text))
  // A page at example.com is also the page at www.example.com.
  const within = (outer: string): boolean => isWithin(site, outer) || isWithin(`www.${site}`, outer)
  return (include.length === 0 || include.some(within)) && !exclude.some(within)
}

export const RULED_OUT = "The settings includeDomains and excludeDomains rule that site out."

const PRIVATE_NAME = /(?:^[^.]*|\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa))$/
const PRIVATE_NETWORKS =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 " +
  "198.18.0.0/15 224.0.0.0/3"
// 2000::/3, without the two ranges that wrap an IPv4 address (Teredo and 6to4).
const PUBLIC_IPV6 = /^\[(?!2001:0?:|2002:)[23][\da-f]{3}:/

// Judged from the URL alone: behind many proxies, DNS hands out made-up addresses.
// The URL parser has already put every spelling of an address in one form.
export const isPrivateUrl = (url: URL): boolean => {
  const host = hostOf(url)
  if (host.startsWith("[")) return !PUBLIC_IPV6.test(host)
  // A name that ends in a number is no public name, whatever a resolver would make of it.
  if (!isIPv4(host)) return PRIVATE_NAME.test(host) || /\.(?:\d+|0x[\da-f]*)$/.test(host)
  const networks = new BlockList()
  for (const network of PRIVATE_NETWORKS.split(" ")) {
    const [address = "", prefix] = network.split("/")
    networks.addSubnet(address, Number(prefix))
  }
  return networks.check(host)
}

/** The URL that may be opened, or why it may not. A private one may be only if `privateHosts` lists its host. */
export const checkPageUrl = (
  typed: string,
  sites: Sites,
  privateHosts: ReadonlyArray<string> = [],
): { readonly url: string } | { readonly problem: string } => {
  const text = typed.trim()
  const whole = SCHEME.test(text) ? text : `https://${text}`
  // A path alone would have its first folder taken for a host.
  const url = /^\.{0,2}\/(?!\/)/.test(text) ? undefined : parseWebUrl(whole)
  if ((url?.href ?? whole).length > limits.urlCharacters)
    return { problem: `A URL may have ${limits.urlCharacters} characters at most, once it is percent-encoded.` }
  if (url === undefined) return { problem: "That is not an http(s) URL. Send one such as https://example.com/page." }
  if (hasLogin(url)) return { problem: "A URL with a user name or password is never opened. Send it without them." }
  if (isPrivateUrl(url) && !privateHosts.includes(bareHost(url))) {
    return {
      problem:
        "A loopback, private or single-label host is never sent to a vendor. Send a public URL, or to read this " +
        "one with no vendor, add its host to the setting backends.direct.privateHosts.",
    }
  }
  if (!isAllowed(url.href, sites)) return { problem: RULED_OUT }
  return { url: url.href }
}
