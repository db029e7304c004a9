import { BlockList, isIP } from "node:net"
import { limits } from "./limits.ts"
import { clean } from "./text.ts"

const SCHEME = /^[a-z][a-z0-9+.-]*:(?!\d)/i

/** The URL, if it is http(s). */
export const parseWebUrl = (text: string): URL | undefined => {
  const url = text.length <= limits.urlCharacters ? URL.parse(text) : null
  return url?.protocol === "https:" || url?.protocol === "http:" ? url : undefined
}

/** A URL that a vendor sent, if it may be passed on: as it was sent, unless that could break out of a line or a link. */
export const passableUrl = (text: string): string | undefined => {
  const url = parseWebUrl(text)
  if (url === undefined || url.username !== "" || url.password !== "") return undefined
  const plain = /^https?:\/\/[^\s<>"\\]+$/i.test(text) && clean(text) === text
  return (plain ? text : url.href).replaceAll("](", "%5D(")
}

const TRACKING =
  /^(?:utm_\w+|gclid|gclsrc|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|srsltid|spm|spm_id_from|vd_source|ref_src|_hsenc|_hsmi|_ga|_gl)$/i

/** Equal for two URLs of one page. A fragment that routes a single-page app (`#/`, `#!`) makes a page of its own. */
export const pageIdentity = (text: string): string => {
  const url = new URL(text)
  const params = url.search.slice(1).split("&")
  const kept = params.filter((param) => param !== "" && !TRACKING.test(param.split("=", 1)[0] ?? ""))
  const route = /^#[/!]./.test(url.hash) ? url.hash : ""
  return `${url.host.replace(/^www\./, "")}${url.pathname.replace(/\/$/, "")}?${kept.join("&")}${route}`
}

/** A domain, perhaps with a path, from however it was written: `https://Example.com/docs/`, `*.example.com`, `.gov`. */
export const parseSite = (text: string): string | undefined => {
  const url = parseWebUrl(`https://${text.trim().replace(/^(?:https?:\/\/)?\*?\.?/i, "")}`)
  const host = url?.hostname.replace(/\.$/, "")
  if (url === undefined || host === undefined || url.username !== "" || !/^[\w-]+(?:\.[\w-]+)*$/.test(host))
    return undefined
  return host + url.pathname.replace(/\/\*?$/, "")
}

/** The domain of a site, without its path. */
export const domainOf = (site: string): string => site.split("/", 1)[0] ?? site

/** Whether everything at `inner` is also at `outer`. Both come from `parseSite`. */
export const isWithin = (inner: string, outer: string): boolean => {
  const [innerHost, outerHost] = [domainOf(inner), domainOf(outer)]
  const sameHost = innerHost === outerHost || innerHost.endsWith(`.${outerHost}`) || `www.${innerHost}` === outerHost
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
  const url = new URL(text)
  const site = url.hostname.replace(/\.$/, "") + url.pathname
  const within = (outer: string): boolean => isWithin(site, outer)
  return (include.length === 0 || include.some(within)) && !exclude.some(within)
}

const PRIVATE_NAME = /(?:^[^.]*|\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa))$/
const PRIVATE_NETWORKS =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 " +
  "198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b::/32 fc00::/7 fe80::/9 ff00::/8"

// Judged from the URL alone: behind many proxies, DNS hands out made-up addresses.
const isPrivateHost = (hostname: string): boolean => {
  const host = hostname.replace(/^\[|\]$|\.+$/g, "")
  if (isIP(host) === 0) return PRIVATE_NAME.test(host)
  const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6")
  const networks = new BlockList()
  for (const network of PRIVATE_NETWORKS.split(" ")) {
    const [address = "", prefix] = network.split("/")
    networks.addSubnet(address, Number(prefix), familyOf(address))
  }
  return networks.check(host, familyOf(host))
}

/** The URL that a vendor may be asked to open, or why it may not. */
export const checkPageUrl = (typed: string, sites: Sites): { readonly url: string } | { readonly problem: string } => {
  if (typed.length > limits.urlCharacters)
    return { problem: `A URL may have ${limits.urlCharacters} characters at most.` }
  const text = typed.trim()
  const url = parseWebUrl(SCHEME.test(text) ? text : `https://${text}`)
  if (url === undefined) return { problem: "That is not an http(s) URL. Send one such as https://example.com/page." }
  if (url.username !== "" || url.password !== "") {
    return { problem: "A URL with a user name or password is never sent to a vendor. Send it without them." }
  }
  if (isPrivateHost(url.hostname)) {
    return { problem: "A loopback, private or single-label host is never sent to a vendor. Send a public URL." }
  }
  if (!isAllowed(url.href, sites))
    return { problem: "The settings includeDomains and excludeDomains rule that site out." }
  return { url: url.href }
}
