// The built command reads pages from servers of our own.
import { readFileSync, writeFileSync } from "node:fs"
import { createServer, type RequestListener } from "node:http"
import { join } from "node:path"
import { Readable } from "node:stream"
import { brotliCompressSync, constants, gzipSync } from "node:zlib"
import { afterAll, describe, expect, it, onTestFinished } from "vitest"
import { builtCommand, homeFor } from "../support/command.ts"
import { requireIsolation } from "../support/process.ts"
import { listen, startProxy } from "../support/proxy.ts"
import { startSearx } from "../support/searx.ts"

requireIsolation()

const FACT = "The highest tides on Earth, of sixteen metres, are in the Bay of Fundy."
const PAGE = `<!doctype html><title>Tides</title><main><h1>Tides</h1><p>Most coasts see two high tides a day.</p><p>${FACT}</p></main>`

let respond: RequestListener
const site = await listen(createServer((request, response) => respond(request, response)))
afterAll(site.close)

it("a user with only SearXNG searches and reads with no request to any vendor", async () => {
  respond = ({ url }, response) => response.writeHead(url === "/tides" ? 200 : 403).end(PAGE)
  const searx = await startSearx([{ url: "http://coast.example/tides", title: "Tides", text: "The highest tides" }])
  // Every request that leaves loopback goes here, so a vendor's would be seen.
  const proxy = await startProxy({ "coast.example:80": site.port })
  onTestFinished(() => (proxy.close(), searx.stop()))
  const env = { ALL_PROXY: proxy.url, EXA_API_KEY: "a-stray-key-0123456789" }
  const { json, cli } = homeFor(builtCommand, {
    backends: { searxng: { baseUrl: searx.url }, direct: { trustProxy: true } },
  })

  const [snippet] = (await json(["search", "highest tides"], env)).results
  expect(snippet.text).not.toContain(FACT)
  expect((await cli(["read", `<${snippet.url}>`], env)).stdout).toContain(FACT)
  expect((await json(["search", "highest tides", "--read-top", "3"], env)).results[0].text).toContain(FACT)
  expect((await json(["read", "http://coast.example/closed"], env)).error).toMatchObject({ _tag: "PageUnavailable" })
  expect(new Set(proxy.asked)).toEqual(new Set(["coast.example:80"]))
})

it("doctor says that nobody can read behind a proxy, until it is trusted", async () => {
  const doctor = (direct) =>
    homeFor(builtCommand, { backends: { searxng: { baseUrl: "http://searx.example" }, direct } }).json(["doctor"], {
      HTTPS_PROXY: "proxy.example:3128",
    })
  expect(await doctor({})).toMatchObject({
    readRoutes: [{ state: "behind-proxy" }],
    problems: [expect.stringContaining("trustProxy")],
  })
  expect(await doctor({ trustProxy: true })).toMatchObject({ readRoutes: [{ backend: "direct" }], problems: [] })
})

describe("under a cap on memory", () => {
  const endless =
    (status, headers, chunk, pauseMs = 0): RequestListener =>
    (_, response) => {
      response.writeHead(status, { "content-type": "text/html", ...headers })
      const chunks = Readable.from(
        (async function* () {
          for (;;) yield pauseMs > 0 ? await new Promise((resolve) => setTimeout(resolve, pauseMs, chunk)) : chunk
        })(),
      )
      chunks.pipe(response).on("close", () => chunks.destroy())
    }
  const spaces = Buffer.alloc(2 ** 20, " ")
  const brotliBomb = brotliCompressSync(Buffer.alloc(2 ** 29), { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } })
  const oneByteChunks: RequestListener = ({ socket }) =>
    void socket.end(`HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n${"1\r\na\r\n".repeat(3_000_000)}`)

  it.each([
    ["a body with no end", endless(200, {}, spaces), "over the limit of 16 MB"],
    ["gzip with no end", endless(200, { "content-encoding": "gzip" }, gzipSync(spaces)), "over the limit of 16 MB"],
    ["512 MB in Brotli", endless(200, { "content-encoding": "br" }, brotliBomb), "over the limit of 16 MB"],
    ["redirects with no end, each with no end", endless(302, { location: "/" }, spaces), "more than 5 times"],
    ["a byte now and then", endless(200, {}, " ", 200), "more than 20 seconds"],
    ["three million chunks that break off", oneByteChunks, /closed before the reply ended|more than 20 seconds/],
  ])("refuses %s", async (_, listener, cause) => {
    respond = listener
    const { json, folder } = homeFor(builtCommand, {
      use: ["direct"],
      backends: { direct: { privateHosts: ["127.0.0.1"] } },
    })
    // The heap's cap leaves out buffers, so the process also reports its peak.
    const [probe, peak] = [join(folder, "probe.cjs"), join(folder, "peak")]
    const script = `process.on("exit", () => require("node:fs").writeFileSync("${peak}", \`\${process.resourceUsage().maxRSS}\`))`
    writeFileSync(probe, script)
    const NODE_OPTIONS = `--max-old-space-size=64 --require=${probe}`
    const { error } = await json(["read", `http://127.0.0.1:${site.port}/`], { NODE_OPTIONS })
    expect(error.message).toMatch(cause)
    const megabytes = Number(readFileSync(peak, "utf8")) / 1024
    expect(megabytes).toBeGreaterThan(10)
    expect(megabytes).toBeLessThan(200)
  })
})
