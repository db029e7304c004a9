import { createServer } from "node:http"
import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientResponse from "effect/http/HttpClientResponse"
import * as Layer from "effect/Layer"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { layer, layerHttpClient, Reader, Tavily } from "../../../src/entries/effect/index.ts"
import { createSearchlayer } from "../../../src/entries/promise/index.ts"
import { layerTest } from "../../../src/entries/testing/index.ts"
import { direct } from "../../../src/layers/backends/direct/direct.ts"
import { listen } from "../../support/proxy.ts"
import { ARTICLE, FROM_VENDOR, html, PUBLIC, redirect, serve, site } from "./harness.ts"

const PRIVATE = [
  ..."127.0.0.1 127.8.8.8 10.0.0.5 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200".split(" "),
  ..."::1 fe80::1 fe80::1%eth0 fd00:ec2::254 ::ffff:10.0.0.5 ::ffff:7f00:1 64:ff9b::a9fe:a9fe".split(" "),
]
const CLOSED = [
  ..."0.0.0.0 :: 224.0.0.1 243.185.187.39 192.0.0.192 168.63.129.16 64:ff9b::a83f:8110 2002:a00:5:: 2001::1".split(" "),
  // This machine's own addresses and networks.
  ..."151.101.1.7 151.101.1.200 ::ffff:151.101.1.9 2606:4700:1:2::99 198.18.0.1".split(" "),
]

it.each([PUBLIC, "151.101.2.7", "2606:4700:1:3::1", "64:ff9b::5db8:d822"])("opens a name at %s", async (address) => {
  const { read, opened } = await site({ dns: { "a.example": [address] } })
  expect((await read("https://a.example/")).text).toContain(ARTICLE)
  expect(opened).toEqual([{ url: "https://a.example/", addresses: [address] }])
})

describe.each([{}, { trustProxy: true }])("with %j", (options) => {
  it.each(PRIVATE)("neither opens a name that also has the address %s, nor gives it to a vendor", async (address) => {
    const { read, opened, vendorReads } = await site({ dns: { "wiki.example": [PUBLIC, address] }, options })
    await expect(read("https://wiki.example/plans")).rejects.toMatchObject({
      _tag: "PageUnavailable",
      message: expect.stringMatching(/^(?!.*(?:wiki|plans)).*privateHosts/),
    })
    expect([opened, vendorReads()]).toEqual([[], []])
  })

  it.each(CLOSED)("leaves a name at %s to a vendor", async (address) => {
    const { read, opened } = await site({ dns: { "a.example": [address] }, options })
    expect((await read("https://a.example/")).text).toBe(FROM_VENDOR)
    expect(opened).toEqual([])
  })
})

const SPELLINGS = [
  "localhost",
  "intranet",
  "a.internal",
  "2130706433",
  "0x7f.1",
  "0177.0.0.1",
  "[::ffff:a00:5]",
  "[::a00:5]",
]

it.each(SPELLINGS)("refuses the host %s before anyone is asked", async (host) => {
  const { read, opened, lookups, vendorReads } = await site()
  await expect(read(`http://${host}/`)).rejects.toMatchObject({ _tag: "InvalidArguments" })
  expect([opened, lookups, vendorReads()]).toEqual([[], [], []])
})

it.each([
  ...[...SPELLINGS, "169.254.169.254", "168.63.129.16", "151.101.1.7", "inside.example"].map(
    (host) => `http://${host}/`,
  ),
  "https://b.example:8443/",
  "https://me:secret@b.example/",
  "file:///etc/hosts",
  "https://b.example/#/app",
  "http://[",
])("follows no redirect to %s", async (location) => {
  const { read, opened } = await site({ pages: { "/go": redirect(location) }, dns: { "inside.example": ["10.0.0.5"] } })
  expect((await read("https://a.example/go")).text).toBe(FROM_VENDOR)
  expect(opened).toHaveLength(1)
})

it("connects to the address that it checked, and checks again at a redirect to the same name", async () => {
  const answers = [[PUBLIC], ["10.0.0.5"]]
  const { failure, opened } = await site({
    pages: { "/go": redirect("/b") },
    dns: { "a.example": () => answers.shift()! },
  })
  expect((await failure("https://a.example/go")).message).toContain("after a redirect, its address is private")
  expect(opened).toEqual([{ url: "https://a.example/go", addresses: [PUBLIC] }])
})

it("leaves other ports to a vendor", async () => {
  const { read, opened } = await site()
  expect((await read("https://a.example:8443/")).text).toBe(FROM_VENDOR)
  expect(opened).toEqual([])
})

describe("where the address cannot be seen", () => {
  const hidden = [{ carrier: "the proxy in HTTPS_PROXY" }, { dns: { "a.example": ["198.18.0.9"] } }]

  it.each(hidden)("a vendor reads, and without one the error names trustProxy (%j)", async (setup) => {
    const { answer, failure, opened } = await site(setup)
    const { pages, attempts } = await answer("https://a.example/")
    expect([pages[0].text, attempts[0].unsent]).toEqual([FROM_VENDOR, true])
    expect((await failure("https://a.example/")).message).toContain("backends.direct.trustProxy")
    expect(opened).toEqual([])
  })

  it.each([...hidden, { ...hidden[0], dns: { "a.example": [] } }])("trustProxy lets it read (%j)", async (setup) => {
    const { read, opened } = await site({ ...setup, options: { trustProxy: true } })
    expect((await read("https://a.example/")).text).toContain(ARTICLE)
    expect(opened[0]?.addresses).toEqual("carrier" in setup ? undefined : ["198.18.0.9"])
  })

  it("a trusted proxy is still not sent to a private name or address", async () => {
    const pages = { "/go": redirect("http://intranet/") }
    const dns = { "wiki.example": ["10.0.0.5"], intranet: [] }
    const { failure, opened } = await site({ ...hidden[0], pages, dns, options: { trustProxy: true } })
    for (const url of ["https://wiki.example/", "https://a.example/go"])
      expect((await failure(url)).message).toContain("its address is private")
    expect(opened).toHaveLength(1)
  })
})

describe("privateHosts", () => {
  const options = { privateHosts: [" Wiki.Example ", "http://10.0.0.5/", "fd00::5"] }
  const dns = { "wiki.example": ["10.0.0.9"], "alias.example": ["10.0.0.5"] }

  it("opens those hosts on any port, across their own redirects, and past a proxy", async () => {
    const { read, opened } = await site({ options, dns, pages: { "/go": redirect("/b") }, carrier: "a proxy" })
    for (const url of ["http://wiki.example:8080/go", "http://10.0.0.5:3000/", "http://[fd00::5]/"])
      expect((await read(url)).text).toContain(ARTICLE)
    expect(opened.map(({ addresses }) => addresses?.join())).toEqual(["10.0.0.9", "10.0.0.9", "10.0.0.5", "fd00::5"])
  })

  it("opens none under another name, or after a redirect from another host", async () => {
    const pages = { "/in": redirect("http://wiki.example/"), "/out": redirect("http://a.example/in") }
    const { failure, opened } = await site({ options, dns, pages })
    for (const url of ["http://alias.example/", "http://a.example/in", "http://wiki.example/out", "http://10.0.0.5/in"])
      expect((await failure(url)).message).toContain("its address is private")
    expect(opened.map(({ url }) => url)).not.toContain("http://wiki.example/")
  })

  it("gives none to a vendor, when the page fails, a vendor is first, or direct is off", async () => {
    const pages = { "/gone": (_, response) => response.writeHead(503).end() }
    const { read, vendorReads } = await site({ options, dns, pages, settings: { use: ["vendor", "direct"] } })
    expect((await read("http://wiki.example/")).text).toContain(ARTICLE)
    await expect(read("http://wiki.example/gone")).rejects.toMatchObject({ _tag: "PageUnavailable", status: 503 })
    await expect(read("http://wiki.example/#/app")).rejects.toMatchObject({ _tag: "PageUnavailable" })
    await expect(read("http://wiki.example/", { use: ["vendor"] })).rejects.toMatchObject({ _tag: "InvalidSettings" })
    expect(vendorReads()).toEqual([])
  })

  it("gives none to Tavily's own tools", async () => {
    const settings = { use: ["tavily"], backends: { direct: options } }
    const extract = Tavily.use((tavily) => tavily.extract({ urls: ["https://wiki.example/"] }))
    const error = await Effect.runPromise(Effect.provide(Effect.flip(extract), layer(settings)))
    expect(error.message).toBe("A host in privateHosts is never sent to a vendor.")
  })

  it.each(["*.corp", "wiki:8080", "10.0.0.0/8", "a, b", "me@wiki"])("refuses the entry %j", async (entry) => {
    const { read } = await site({ options: { privateHosts: [entry] } })
    await expect(read("https://a.example/")).rejects.toThrow("must be one host or address")
  })

  it.each([options, { trustProxy: true }])("cannot be set by a call, nor can trustProxy (%j)", async (direct) => {
    const { read } = await site()
    await expect(read("https://a.example/", { backends: { direct } })).rejects.toThrow("A call cannot set")
  })
})

describe("in an app", () => {
  const read = (url) => Reader.use((reader) => reader.read(url))
  async function ownServer() {
    const asked = vi.fn(serve(html()))
    const { port, close } = await listen(createServer(asked))
    onTestFinished(close)
    return { url: `http://127.0.0.1:${port}/`, asked }
  }
  const listed = { use: ["direct"], backends: { direct: { privateHosts: ["127.0.0.1"] } } }

  it("reads over the default transport", async () => {
    const { url } = await ownServer()
    expect((await Effect.runPromise(Effect.provide(read(url), layer(listed)))).pages[0].text).toContain(ARTICLE)
  })

  it("sends through the app's HttpClient alone, and a public page only with trustProxy", async () => {
    const { url, asked } = await ownServer()
    const seen: string[] = []
    const client = HttpClient.make((request) => {
      seen.push(request.url)
      return Effect.succeed(HttpClientResponse.fromWeb(request, new Response(html("From the app's own client."))))
    })
    const transport = Layer.provide(layerHttpClient, Layer.succeed(HttpClient.HttpClient, client))
    const run = (target, settings) => Effect.runPromise(Effect.provide(read(target), layer(settings, { transport })))
    await expect(run("https://a.example/", listed)).rejects.toThrow("the app's HttpClient hides the address")
    await run(url, listed)
    await run("https://a.example/", { use: ["direct"], backends: { direct: { trustProxy: true } } })
    expect(seen).toEqual([url, "https://a.example/"])
    expect(asked).not.toHaveBeenCalled()
  })

  it("sends through the app's own fetch alone", async () => {
    const { url, asked } = await ownServer()
    const searchlayer = createSearchlayer(listed, {
      fetch: async () => new Response(html("From the app's own fetch.")),
    })
    onTestFinished(searchlayer.close)
    expect((await searchlayer.read(url)).pages[0].text).toContain("From the app's own fetch.")
    expect(asked).not.toHaveBeenCalled()
  })

  it("opens nothing under layerTest", async () => {
    const { url, asked } = await ownServer()
    const program = Effect.provide(read(url), layerTest({ backends: [direct], settings: listed }))
    await expect(Effect.runPromise(program)).rejects.toThrow("opens no pages")
    expect(asked).not.toHaveBeenCalled()
  })
})

it.each([
  ["behind-proxy", ["198.18.0.9"], {}],
  ["ready", ["198.18.0.9"], { trustProxy: true }],
  ["ready", [PUBLIC], {}],
  ["ready", [], {}],
])("is reported as %s when DNS gives %j, with %j", async (state, addresses, options) => {
  const { report } = await site({ dns: { "example.com": addresses }, options })
  expect((await report()).readRoutes[0]).toMatchObject({ backend: "direct", state })
})
