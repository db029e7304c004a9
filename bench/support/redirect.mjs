// Preloaded into the peers whose hosts are fixed. It sends their vendor's host to the fake, and refuses every other.
import http from "node:http"
import https from "node:https"
import { syncBuiltinESMExports } from "node:module"

const prefixes = { "api.tavily.com": "/tavily", "api.exa.ai": "/exa-rest" }

function redirected(hostname, path) {
  if (!Object.hasOwn(prefixes, hostname)) throw new Error(`The benchmark refuses ${hostname}`)
  return new URL(process.env.FAKE_UPSTREAM + prefixes[hostname] + path)
}

const realFetch = globalThis.fetch
globalThis.fetch = async (input, init) => {
  const { hostname, pathname, search } = new URL(input.url ?? input)
  const url = redirected(hostname, pathname + search)
  return realFetch(input.url ? new Request(url, input) : url, init)
}

const realRequest = { "http:": http.request, "https:": https.request }
http.request = https.request = (options, onResponse) => {
  const url = redirected(options.hostname ?? options.host, options.path)
  return realRequest[url.protocol](url, { method: options.method, headers: options.headers }, onResponse)
}
syncBuiltinESMExports()
