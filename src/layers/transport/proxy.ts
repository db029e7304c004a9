type Environment = Readonly<Record<string, string | undefined>>

/** The proxy variables, as URLs. Each is `""` when unset. */
export interface Proxies {
  readonly httpProxy: string
  readonly httpsProxy: string
  readonly noProxy: string
}

export const proxiesOf = (env: Environment): Proxies => {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || "").trim()
  // As curl does, take a bare `host:port` for an HTTP proxy.
  const url = (name: string): string =>
    read(name)
      .replace(/^(?!$|\w+:\/\/)/, "http://")
      .replace(/^socks5h:/, "socks5:")
  const httpProxy = url("HTTP_PROXY") || url("ALL_PROXY")
  return { httpProxy, httpsProxy: url("HTTPS_PROXY") || httpProxy, noProxy: read("NO_PROXY") }
}

/** The proxy that vendors are reached through, without its password. */
export const describeProxy = ({ httpsProxy, noProxy }: Proxies): string | undefined => {
  if (httpsProxy === "") return undefined
  const url = URL.parse(httpsProxy)
  return `${url ? `${url.protocol}//${url.host}` : "a setting that is not a URL"}${noProxy && `, except for ${noProxy}`}`
}
