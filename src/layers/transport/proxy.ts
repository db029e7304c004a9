import { BlockList, isIP } from "node:net"
import { bareHost } from "../../domain/text/url.ts"

export type Environment = Readonly<Record<string, string | undefined>>

export interface Proxy {
  /** As the environment spells it. */
  readonly variable: string
  /** Absent when the variable holds nothing that can be used. */
  readonly url: URL | undefined
}

/** The proxy that a URL is reached through, if any. */
export type ProxyFor = (url: URL) => Proxy | undefined

const VARIABLES = { https: ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"], http: ["HTTP_PROXY", "ALL_PROXY"] }

export const PROXY_EXAMPLES = "http://127.0.0.1:7890 or socks5://127.0.0.1:1080"

/** The variables that are set, lower case first. cmd.exe keeps the quotes round a value. */
const valuesOf = (env: Environment, names: ReadonlyArray<string>): Array<readonly [string, string]> =>
  names
    .flatMap((name) => [name.toLowerCase(), name])
    .map((name) => [name, (env[name] ?? "").trim().replace(/^(["'])(.*)\1$/, "$2")] as const)
    .filter(([, value]) => value !== "")

const proxiesIn = (env: Environment, names: ReadonlyArray<string>): Array<Proxy> =>
  valuesOf(env, names).map(([variable, value]) => {
    // As curl does, take a bare `host:port` for an HTTP proxy.
    const url = URL.parse(value.includes("://") ? value : `http://${value}`)
    const isUsable = url?.hostname && /^(?:https?|socks(?:4a?|5h?)?):$/.test(url.protocol)
    return { variable, url: isUsable ? url : undefined }
  })

/** An unusable variable gives way to a usable one, but never to going without a proxy. */
const chosenOf = (proxies: ReadonlyArray<Proxy>): Proxy | undefined => proxies.find(({ url }) => url) ?? proxies[0]

const noProxyOf = (env: Environment): string => valuesOf(env, ["NO_PROXY"])[0]?.[1] ?? ""

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4")

/** One entry of NO_PROXY: `*`, a domain, an address or a range, and perhaps a port. */
const bypassOf = (entry: string): ((host: string, port: string) => boolean) => {
  const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? []
  const [address = "", prefix] = name.replace(/[[\]]/g, "").split("/")
  const bits = isIP(address) === 6 ? 128 : 32
  const range =
    isIP(address) && /^\d+$/.test(prefix ?? "0") && Number(prefix ?? 0) <= bits ? new BlockList() : undefined
  range?.addSubnet(address, Number(prefix ?? bits), familyOf(address))
  const domain = name.replace(/^\*?\.|\.$/g, "")
  return (host, port) =>
    (onlyPort ?? port) === port &&
    (range ? isIP(host) > 0 && range.check(host, familyOf(host)) : domain === "*" || `.${host}`.endsWith(`.${domain}`))
}

const bypassesOf = (list: string): ((url: URL) => boolean) => {
  const entries = list.toLowerCase().split(/[\s,;]+/)
  const bypasses = entries.filter(Boolean).map(bypassOf)
  return (url) => bypasses.some((bypass) => bypass(bareHost(url), String(portOf(url))))
}

export const portOf = ({ port, protocol }: URL): number =>
  Number(port) || (protocol === "https:" ? 443 : protocol === "http:" ? 80 : 1080)

/** A proxy would take these to mean its own machine. */
export const isLoopback = (url: URL): boolean =>
  /^(?:(?:.*\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1?|::ffff:7f[\da-f]{2}:[\da-f]+)$/.test(bareHost(url))

export const proxyFor = (env: Environment): ProxyFor => {
  const [https, http] = [chosenOf(proxiesIn(env, VARIABLES.https)), chosenOf(proxiesIn(env, VARIABLES.http))]
  if (https === undefined) return () => undefined
  const bypasses = bypassesOf(noProxyOf(env))
  return (url) => (isLoopback(url) || bypasses(url) ? undefined : url.protocol === "https:" ? https : http)
}

export const carrierOf =
  (proxyOf: ProxyFor) =>
  (url: URL): string | undefined => {
    const proxy = proxyOf(url)
    return proxy && `the proxy in ${proxy.variable}`
  }

/** It never shows a password, nor an unusable value, which may hold one. */
export const nameOf = ({ variable, url }: Proxy): string =>
  url ? `${url.protocol}//${url.host}, from ${variable}` : `${variable}, which is not a proxy URL`

/** The proxy that vendors are reached through. */
export const describeProxy = (env: Environment): string | undefined => {
  const [proxy, noProxy] = [chosenOf(proxiesIn(env, VARIABLES.https)), noProxyOf(env)]
  return proxy && `${nameOf(proxy)}${noProxy && `, except for ${noProxy}`}`
}

export const proxyProblems = (env: Environment): Array<string> =>
  proxiesIn(env, VARIABLES.https)
    .filter(({ url }) => url === undefined)
    .map(({ variable }) => `${variable} is not a proxy URL. Unset it, or set it to one such as ${PROXY_EXAMPLES}.`)
