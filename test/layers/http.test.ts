import { hasSubscribers } from "node:diagnostics_channel"
import { once } from "node:events"
import { createServer } from "node:net"
import { gzipSync } from "node:zlib"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest"
import { makeBridge } from "../../src/entries/bridge.ts"
import { layerApp } from "../../src/layers/app/app.ts"
import { layerFetch } from "../../src/layers/transport/http-client.ts"
import { layerNode } from "../../src/layers/transport/node.ts"
import { variableSecrets } from "../../src/layers/secrets.ts"
import { layerSettings } from "../../src/layers/settings.ts"
import { Search } from "../../src/services/Search.ts"
import { Transport } from "../../src/services/Transport.ts"
import { Secrets } from "../../src/services/Secrets.ts"
import { listen } from "../support/proxy.ts"
import {
  type Behaviour,
  disconnect,
  hang,
  healthy,
  inTurn,
  readSample,
  rows,
  startUpstream,
  status,
  trickle,
} from "../support/upstream.ts"

const up = await startUpstream()
afterAll(up.close)
beforeEach(up.reset)

const KEY = "0b1c2d3e-0000-4000-8000-123456789abc"
const zipped =
  (body: Buffer): Behaviour =>
  (_, response) =>
    void response.writeHead(200, { "content-type": "application/json", "content-encoding": "gzip" }).end(body)

describe.each([
  ["fetch", layerFetch],
  ["node:http", layerNode({})],
])("over %s", (_, transport) => {
  function searcher(vendor: "deepseek" | "exa", settings: object = {}) {
    const backends = { [vendor]: { apiKey: KEY, baseUrl: up.baseUrl(vendor), allowKeyless: false } }
    const bridge = makeBridge(
      layerApp({
        settings: layerSettings(Effect.succeed({ backends, hedge: false, cacheTtlMinutes: 0, ...settings })),
        secrets: Layer.succeed(Secrets, variableSecrets({})),
        transport,
      }),
    )
    onTestFinished(bridge.dispose)
    return (signal?: AbortSignal) =>
      bridge.run(
        Search.use((search) => search.search("tides")),
        signal,
      )
  }

  it("sends our User-Agent, the key in its header alone, and no trace headers", async () => {
    await searcher("exa")()
    const { headers, target } = await up.requested("exa")
    expect(headers).toMatchObject({ "user-agent": expect.stringMatching(/^searchlayer\/\d/), "x-api-key": KEY })
    expect(target).toBe("/mcp?tools=web_search_advanced_exa")
    expect(Object.keys(headers).filter((name) => /authorization|traceparent|b3/.test(name))).toEqual([])
  })

  it("charges nothing for a connection that is never made, and then leaves no listener", async () => {
    const { port, close } = await listen(createServer())
    onTestFinished(close)
    const backends = { exa: { apiKey: KEY, baseUrl: `https://127.0.0.1:${port}`, allowKeyless: false } }
    const search = searcher("exa", { backends, timeoutSeconds: 1, budget: { dailyUsd: 0.01 } })
    await expect(search()).rejects.toMatchObject({
      _tag: "Unreachable",
      cure: expect.stringContaining("backends.exa.baseUrl"),
    })
    await expect(search()).rejects.toMatchObject({ _tag: "Unreachable" })
    expect(hasSubscribers("undici:request:create")).toBe(false)
  })

  it("does not count the time for which this process was busy as time spent connecting", async () => {
    const server = createServer()
    const { port, close } = await listen(server)
    const cancel = new AbortController()
    onTestFinished(() => (cancel.abort(), close()))
    let starts = 0
    const receiver = { connecting: () => starts++, sent: () => {}, head: () => undefined, chunk: () => undefined }
    const request = { url: `https://127.0.0.1:${port}/`, headers: {}, body: undefined }
    void Effect.runPromiseExit(
      Effect.provide(
        Transport.use(({ send }) => send(request, receiver)),
        transport,
      ),
      cancel,
    )
    await once(server, "connection")
    const before = starts
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1_000)
    await new Promise((resolve) => setTimeout(resolve))
    expect(starts).toBe(before + 1)
  })

  it("charges for a request that was written and never answered", async () => {
    up.on("exa", hang())
    const search = searcher("exa", { timeoutSeconds: 1, budget: { dailyUsd: 0.01 } })
    await expect(search()).rejects.toMatchObject({ _tag: "TimedOut" })
    await expect(search()).rejects.toMatchObject({ _tag: "BudgetExceeded" })
  })

  it("refuses a redirect", async () => {
    up.on("exa", status(307, "", { location: `${up.baseUrl("tavily")}/search` }))
    await expect(searcher("exa")()).rejects.toMatchObject({ _tag: "UpstreamFailure", status: 307 })
    expect(up.count("tavily")).toBe(0)
  })

  it.each([
    ["before the headers", hang()],
    ["in the body", trickle()],
  ])("closes the socket on a cancel %s, and rejects with the caller's reason", async (_, behaviour) => {
    up.on("deepseek", behaviour)
    const cancel = new AbortController()
    const pending = searcher("deepseek")(cancel.signal)
    const request = await up.requested("deepseek")
    cancel.abort("mine")
    await expect(pending).rejects.toBe("mine")
    await request.closed
  })

  it("ends a body that trickles for ever at the deadline", async () => {
    up.on("exa", trickle())
    await expect(searcher("exa", { timeoutSeconds: 0.5 })()).rejects.toMatchObject({ _tag: "TimedOut" })
    await (
      await up.requested("exa")
    ).closed
  })

  it("takes the reply of a stream that stays open, split inside a character", async () => {
    const body = Buffer.from(
      `: keepalive\r\n\r\ndata: {"method":"notifications/message"}\n\n${readSample("exa/advanced-ok").body}`,
    )
    const cut = body.indexOf("潮汐") + 1
    up.on("exa", (_, response) => {
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write(body.subarray(0, cut), () => response.write(body.subarray(cut)))
    })
    expect((await searcher("exa")()).results[1]?.text).toMatch(/^潮汐主要由/)
  })

  it("unzips a reply, and refuses one that unzips past 16 MB", async () => {
    up.on("deepseek", zipped(gzipSync(readSample("deepseek/search-ok").body)))
    expect((await searcher("deepseek")()).results).toHaveLength(2)
    up.on("deepseek", zipped(Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(2 ** 20, " "))))))
    await expect(searcher("deepseek")()).rejects.toMatchObject({ message: expect.stringContaining("limit of 16 MB") })
  })

  it.each([
    ["a captive portal", status(200, "<html>Log in</html>", { "content-type": "text/html" })],
    ["cut-off JSON", status(200, '{"results":[{"url":"https://a.exa')],
    ["a flood of objects", status(200, `{"results":[{"url":"https://a.example/"}${",{}".repeat(600_000)}]}`)],
    ["an empty body", status(204)],
    ["a body that is not gzip", zipped(Buffer.from("plain text"))],
    ["a dropped connection", disconnect()],
  ])("takes %s for a failure", async (_, behaviour) => {
    up.on("deepseek", behaviour)
    await expect(searcher("deepseek")()).rejects.toMatchObject({ _tag: "UpstreamFailure" })
  })

  it.each([
    ["soon", 1_000],
    ["-5", 1_000],
    ["120", 120_000],
    ["9".repeat(400), 86_400_000],
    ["Fri, 01 Jan 2100 00:00:00 GMT", 86_400_000],
  ])("believes an odd Retry-After as far as it can (%#)", async (header, waitMs) => {
    up.on("deepseek", status(429, "", { "retry-after": header }))
    const error = await searcher("deepseek", { timeoutSeconds: 0.9 })().catch((error) => error)
    expect(error._tag).toBe("RateLimited")
    expect(error.retryAfterMs).toBeGreaterThan(waitMs - 900)
    expect(error.retryAfterMs).toBeLessThanOrEqual(waitMs)
  })

  it("asks the same backend again when a kept connection was closed, rather than another vendor", async () => {
    const backends = { deepseek: { apiKey: KEY, baseUrl: up.baseUrl("deepseek") }, exa: { baseUrl: up.baseUrl("exa") } }
    const search = searcher("deepseek", { backends })
    up.on("deepseek", inTurn(healthy(), disconnect(), healthy()))
    await search()
    expect((await search()).results[0]?.backends).toEqual(["deepseek"])
    expect(up.count("exa")).toBe(0)
  })

  it("hides a key that a result repeats", async () => {
    up.on("deepseek", rows([{ url: "https://a.example/", text: `Your key is ${KEY}.` }]))
    expect((await searcher("deepseek")()).results[0]?.text).toBe("Your key is ***.")
  })
})
