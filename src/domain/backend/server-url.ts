import { unescape } from "node:querystring"
import * as Redacted from "effect/Redacted"
import { parseWebUrl } from "../text/url.ts"

/** What a proxy with basic auth asks for. */
export interface Login {
  readonly user: Redacted.Redacted
  readonly password: Redacted.Redacted
}

/** An endpoint, or one with the login that was written in its URL. The two are never given apart. */
export type ServerUrl = string | { readonly endpoint: string; readonly login: Login }

// A raw `/`, `?` or `#` ends the host early, and the rest of the password would pass for a path.
const BROKEN_LOGIN = /^https?:\/\/[^/:]*:(?!\d+\/@)[^/?#\\]*[/?#\\].*@/is

export const parseServerUrl = (text: string): ServerUrl | undefined => {
  const url = parseWebUrl(text)
  if (url === undefined || url.search || BROKEN_LOGIN.test(text)) return undefined
  const endpoint = url.origin + url.pathname.replace(/\/+$/, "")
  const login = { user: Redacted.make(unescape(url.username)), password: Redacted.make(unescape(url.password)) }
  return url.username || url.password ? { endpoint, login } : endpoint
}

export const endpointIn = (url: ServerUrl | undefined): string | undefined =>
  typeof url === "object" ? url.endpoint : url

export const loginIn = (url: ServerUrl | undefined): Login | undefined =>
  typeof url === "object" ? url.login : undefined

/** What follows `Basic` in the header. */
export const basicCredentials = ({ user, password }: Login): string =>
  Buffer.from(`${Redacted.value(user)}:${Redacted.value(password)}`).toString("base64")
