// The built-in vendors under their own names, answered in memory, so that a test's clock rules everything.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientResponse from "effect/http/HttpClientResponse"
import * as Layer from "effect/Layer"
import { memorySecrets } from "../../../src/entries/testing/index.ts"
import { layerApp } from "../../../src/layers/app/app.ts"
import { builtInBackends } from "../../../src/layers/backends/all.ts"
import { layerSettings } from "../../../src/layers/settings.ts"
import { layerHttpClient } from "../../../src/layers/transport/http-client.ts"
import type { Recorded, Reply } from "../../support/upstream.ts"
import { dialects } from "../../support/upstream/dialects.ts"
import { generatedRows } from "../../support/upstream/generated.ts"
import { readIncoming } from "../../support/upstream/server.ts"
import { plain } from "../../support/upstream/wire.ts"

const LATENCY_MS = 100

export type Sent = Recorded & { readonly host: string; readonly at: number }

interface World {
  readonly settings?: object
  readonly env?: Record<string, string>
  /** A reply in place of the vendor's healthy one. */
  readonly reply?: (request: Sent) => Reply | undefined
  readonly stateFolder?: string
}

/** A server of the user's own is `<id>.test`. */
const vendorAt = ({ host }: URL): string =>
  builtInBackends.find(({ id, baseUrl = "" }) => [`${id}.test`, URL.parse(baseUrl)?.host].includes(host))?.id ??
  { "api.z.ai": "zhipu" }[host]

export const world = ({ settings = {}, env = {}, reply, stateFolder }: World) => {
  const requests: Sent[] = []
  const client = HttpClient.make((request, url) =>
    Effect.map(Clock.currentTimeMillis, (at) => {
      const { method, headers, body } = request
      const vendor = vendorAt(url)
      const { understand, refuse, render } = dialects[vendor]
      const incoming = readIncoming(
        { method, headers },
        url.pathname + url.search,
        body.text ?? Buffer.from(body.body ?? "").toString(),
      )
      const sent = { vendor, host: url.host, at, ...incoming, ...understand(incoming) } as Sent
      requests.push(sent)
      const { body: text, ...head } =
        sent.operation === "unknown"
          ? plain("Not Found", 404)
          : (reply?.(sent) ?? refuse(sent) ?? render(sent, generatedRows(sent)))
      return HttpClientResponse.fromWeb(request, new Response(text, head))
    }).pipe(Effect.tap(Effect.sleep(LATENCY_MS))),
  )
  const app = layerApp({
    settings: layerSettings(Effect.succeed(settings)),
    secrets: memorySecrets(env),
    transport: Layer.provide(layerHttpClient, Layer.succeed(HttpClient.HttpClient, client)),
    stateFolder,
  })
  return { requests, app, run: Effect.provide(app) }
}
