// `direct` and a scripted vendor, on an injected resolver. The connector records each request, and connects only to
// this file's own server, which stands for every site.
import { createServer, type IncomingMessage, type RequestListener } from "node:http"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { onTestFinished } from "vitest"
import { refusal } from "../../../src/domain/backend/wire.ts"
import { makeBridge } from "../../../src/entries/bridge.ts"
import { memoryAudit, memorySecrets, scripted } from "../../../src/entries/testing/index.ts"
import { layerApp } from "../../../src/layers/app/app.ts"
import { direct } from "../../../src/layers/backends/direct/direct.ts"
import { layerSettings } from "../../../src/layers/settings.ts"
import { layerStatus } from "../../../src/layers/status/status.ts"
import { sendOnce } from "../../../src/layers/transport/node.ts"
import { Reader } from "../../../src/services/Reader.ts"
import { Search } from "../../../src/services/Search.ts"
import { Status } from "../../../src/services/Status.ts"
import { Transport } from "../../../src/services/Transport.ts"
import { listen } from "../../support/proxy.ts"

export const PUBLIC = "93.184.216.34"
export const ARTICLE = "Spring tides come at the new moon and at the full moon, when the sun and the moon pull in line."
export const FROM_VENDOR = "The vendor's copy of the page, which is long enough to be one."

export const serve =
  (body: string | Buffer, type = "text/html", headers = {}): RequestListener =>
  (_, response) =>
    void response.writeHead(200, { "content-type": type, ...headers }).end(body)
export const html = (text = ARTICLE) => `<!doctype html><title>Tides</title><main><h1>Tides</h1><p>${text}</p></main>`
export const redirect =
  (location: string): RequestListener =>
  (_, response) =>
    void response.writeHead(302, { location, "set-cookie": "id=1" }).end()

export interface Setup {
  /** By path. Any other path is the article. */
  readonly pages?: Record<string, RequestListener>
  /** By name. Any other name has a public address. */
  readonly dns?: Record<string, string[] | (() => string[])>
  readonly carrier?: string
  readonly settings?: object
  readonly options?: object
  readonly hits?: object[]
}

export async function site({ pages = {}, dns = {}, carrier, settings, options, hits = [] }: Setup = {}) {
  const requests: IncomingMessage[] = []
  const server = await listen(
    createServer((request, response) => {
      requests.push(request)
      ;(pages[request.url ?? ""] ?? serve(html()))(request, response)
    }),
  )
  const lookups: string[] = []
  const opened: { url: string; addresses: readonly string[] | undefined }[] = []
  const transport = Transport.of({
    send: () => Effect.die("No vendor is asked over HTTP here."),
    pages: {
      carrier: () => carrier,
      ownNetworks: () => ["127.0.0.1/8", "151.101.1.7/24", "2606:4700:1:2::7/64", "198.18.0.1/16"],
      resolve: (host) =>
        Effect.suspend(() => {
          lookups.push(host)
          const answer = dns[host] ?? [PUBLIC]
          const addresses = typeof answer === "function" ? answer() : answer
          return addresses.length > 0
            ? Effect.succeed(addresses)
            : Effect.fail(refusal("unreachable", { detail: "DNS lookup failed" }))
        }),
      send: (request, receiver, addresses) => {
        opened.push({ url: request.url, addresses })
        const { pathname, search } = new URL(request.url)
        const url = `http://site.invalid:${server.port}${pathname}${search}`
        return sendOnce(() => undefined)({ ...request, url }, receiver, ["127.0.0.1"])
      },
    },
  })
  const vendor = scripted("vendor", {
    read: ({ url }) => Effect.succeed({ value: { url, text: FROM_VENDOR } }),
    search: () => Effect.succeed({ value: { hits } }),
  })
  const audit = memoryAudit()
  const bridge = makeBridge(
    layerApp({
      backends: [vendor, direct],
      settings: layerSettings(Effect.succeed({ backends: { direct: options ?? {} }, ...settings })),
      secrets: memorySecrets({}),
      transport: Layer.succeed(Transport, transport),
      audit,
    }),
  )
  onTestFinished(() => (server.close(), bridge.dispose()))
  const answer = (url, more?) => bridge.run(Reader.use((reader) => reader.read(url, more)))
  return {
    requests,
    lookups,
    opened,
    audit,
    answer,
    vendorReads: () => vendor.calls.filter(({ operation }) => operation === "read"),
    read: async (url, more?) => (await answer(url, more)).pages[0],
    /** What `direct` alone makes of a page that it cannot read. */
    failure: (url) => answer(url, { use: ["direct"] }).catch((error) => error),
    report: () =>
      bridge.run(
        Effect.provide(
          Status.use((status) => status.report),
          layerStatus("/nonexistent"),
        ),
      ),
    search: (query, more?) => bridge.run(Search.use((search) => search.search(query, more))),
  }
}
