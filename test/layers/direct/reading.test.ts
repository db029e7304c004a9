import { brotliCompressSync, gzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { ARTICLE, FROM_VENDOR, html, redirect, serve, site } from "./harness.ts"

const never = () => {}
const outcomes = ({ attempts }) => attempts.map(({ backend, outcome }) => `${backend} ${outcome}`)

it("leads a read, asks for Markdown first, says who it is, and caches the page", async () => {
  const { answer, requests, vendorReads } = await site()
  const { pages, costUsd } = await answer("a.example/tides")
  expect([pages[0].title, pages[0].text, costUsd]).toEqual(["Tides", expect.stringContaining(ARTICLE), 0])
  expect(requests[0].headers).toMatchObject({
    accept: expect.stringMatching(/^text\/markdown,/),
    "user-agent": expect.stringMatching(/^searchlayer\/\d/),
  })
  expect((await answer("a.example/tides")).cached).toBe(true)
  expect([requests.length, vendorReads()]).toEqual([1, []])
})

it.each([
  ["Markdown", serve(`# Tides\n\n${ARTICLE}`, "text/markdown")],
  ["JSON", serve(JSON.stringify({ ARTICLE }), "application/json")],
  ["gzip", serve(gzipSync(html()), "text/html", { "content-encoding": "gzip" })],
  ["Brotli", serve(brotliCompressSync(html()), "text/html", { "content-encoding": "br" })],
])("reads %s", async (_, page) =>
  expect((await (await site({ pages: { "/": page } })).read("https://a.example/")).text).toContain(ARTICLE),
)

it("follows redirects without cookies, and gives the URL at which it ended", async () => {
  const raw = Buffer.from("https://b.example/潮").toString("latin1")
  const { read, requests } = await site({ pages: { "/1": redirect("2"), "/2": redirect(raw) } })
  expect((await read("http://a.example/1")).url).toBe("https://b.example/%E6%BD%AE")
  expect(requests.map(({ headers }) => headers.cookie)).toEqual([undefined, undefined, undefined])
})

const refresh = (content) => serve(`<meta content="${content}" http-equiv="Refresh"><p>This page has moved.`)

it.each(["0; url=/new?a=1&amp;b=2", "1;URL='new?a=1&b=2'"])("follows a page that only refreshes to %s", async (to) => {
  const { read } = await site({ pages: { "/old": refresh(to) } })
  expect((await read("https://a.example/old")).url).toBe("https://a.example/new?a=1&b=2")
})

it("guards a refresh as it does a redirect, and does not wait for a slow one", async () => {
  const pages = { "/now": refresh("0; url=http://b.example/"), "/later": refresh("300; url=/new") }
  const { failure, read, opened } = await site({ pages, dns: { "b.example": ["10.0.0.5"] } })
  expect((await failure("https://a.example/now")).message).toContain("after a redirect, its address is private")
  expect((await read("https://a.example/later")).url).toBe("https://a.example/later")
  expect(opened).toHaveLength(2)
})

it("names the wall that a site serves as a PDF", async () => {
  const { failure } = await site({ pages: { "/": serve(html("Sign in to continue"), "application/pdf") } })
  expect((await failure("https://a.example/")).message).toContain("behind a login")
})

it.each([
  ["https://a.example/1 https://a.example/2", "more than one URL"],
  ["https://a.example/1\nhttps://a.example/2", "more than one URL"],
  ["/docs/tides.html", "not an http(s) URL"],
])("opens nothing for %j", async (typed, problem) => {
  const { read, opened } = await site()
  await expect(read(typed)).rejects.toThrow(problem)
  expect(opened).toEqual([])
})

it("does not offer privateHosts as a cure for readTop, which ignores it", async () => {
  const hits = [{ url: "http://wiki.corp/", text: "Tides" }]
  const { search } = await site({ hits, options: { privateHosts: ["wiki.corp"] } })
  expect((await search("tides", { readTop: 1 })).notes).toEqual([
    "readTop read no page, so these are snippets. It never opens a private address.",
  ])
})

it("shows no page from an excluded site that a redirect leads to", async () => {
  const { read } = await site({
    pages: { "/1": redirect("//b.example/") },
    settings: { excludeDomains: ["b.example"] },
  })
  await expect(read("https://a.example/1")).rejects.toThrow("excludeDomains")
})

it("reads a GitHub file raw, under its page's URL", async () => {
  const { read, opened } = await site()
  const url = "https://github.com/o/r/blob/main/src/a.ts?plain=1"
  expect((await read(url)).url).toBe(url)
  await read("https://github.com/o/r/tree/main/blob/a")
  expect(opened.map(({ url }) => url)).toEqual([
    "https://raw.githubusercontent.com/o/r/main/src/a.ts",
    "https://github.com/o/r/tree/main/blob/a",
  ])
})

it.each(["#/theme", "#!theme"])("leaves the route %s to a vendor", async (route) => {
  const { read, opened, vendorReads } = await site()
  await read(`https://a.example/${route}`)
  expect([opened, vendorReads()]).toMatchObject([[], [{ input: { url: `https://a.example/${route}` } }]])
})

const headOnly = (status, headers) => (_, response) => response.writeHead(status, headers).flushHeaders()
const bomb = Buffer.concat(Array(200).fill(gzipSync(Buffer.alloc(2 ** 20, " "))))

it.each([
  ["HTTP 403", headOnly(403, {}), 1],
  ["HTTP 429", headOnly(429, { "retry-after": "600" }), 1],
  ["HTTP 503", headOnly(503, {}), 1],
  ["not HTML, text, JSON or a PDF", headOnly(200, { "content-type": "video/mp4" }), 1],
  ["over the limit of 16 MB", headOnly(200, { "content-length": 2 ** 30 }), 1],
  ["over the limit of 16 MB", serve(bomb, "text/html", { "content-encoding": "gzip" }), 1],
  ["redirects more than 5 times", redirect("/secret-path"), 6],
  ["closed before the reply ended", (request) => request.socket.destroy(), 1],
  ["it has no text", serve(""), 1],
])("asks a vendor after one try, and holds nothing against the site: %s", async (cause, page, requestCount) => {
  const { answer, failure, requests, audit } = await site({ pages: { "/secret-path": page } })
  const first = await answer("https://a.example/secret-path")
  expect([first.pages[0].text, outcomes(first)]).toEqual([FROM_VENDOR, ["direct page-failed", "vendor ok"]])
  expect(requests).toHaveLength(requestCount)
  const error = await failure("https://a.example/secret-path")
  expect(error).toMatchObject({ _tag: "PageUnavailable", message: expect.stringContaining(cause) })
  expect(JSON.stringify([error, error.message, audit.lines.map(({ attempts }) => attempts)])).not.toMatch(
    /secret|example/,
  )
  expect(outcomes(await answer("https://a.example/other"))).toEqual(["direct ok"])
})

it("is placed by use, and left out by it or by enabled", async () => {
  for (const setup of [
    { settings: { use: ["vendor", "direct"] } },
    { settings: { use: ["vendor"] } },
    { options: { enabled: false } },
  ])
    expect(outcomes(await (await site(setup)).answer("https://a.example/"))).toEqual(["vendor ok"])
})

it("sends a site that cannot be reached to vendors first, and no other site", async () => {
  const { answer, failure } = await site({ dns: { "a.example": [] }, pages: { "/go": redirect("//a.example/") } })
  expect(outcomes(await answer("https://a.example/1"))).toEqual(["direct unreachable", "vendor ok"])
  expect(outcomes(await answer("https://a.example/2"))).toEqual(["vendor ok"])
  expect(await failure("https://a.example/3")).toMatchObject({ _tag: "PageUnavailable", detail: "DNS lookup failed" })
  expect(outcomes(await answer("https://b.example/go"))).toEqual(["direct page-failed", "vendor ok"])
  expect(outcomes(await answer("https://b.example/"))).toEqual(["direct ok"])
})

describe("readTop", () => {
  const hits = ["1", "2#part", "3"].map((path) => ({ url: `https://a.example/${path}`, text: "A snippet." }))
  const texts = ({ results }) => results.map(({ text }) => (text.includes(ARTICLE) ? "page" : text))

  it("chooses passages from the first pages, as a setting or for one call, and caches them", async () => {
    const { search, requests } = await site({ hits, settings: { readTop: 2 } })
    const found = await search("spring tides")
    expect([texts(found), found.notes]).toEqual([["page", "page", "A snippet."], []])
    expect(found.results[1]).toMatchObject({ url: "https://a.example/2#part", backends: ["vendor"] })
    expect(texts(await search("spring tides", { readTop: 0 }))).toEqual(Array(3).fill("A snippet."))
    expect((await search("spring tides")).cached).toBe(true)
    expect(requests).toHaveLength(2)
    await expect(search("q", { readTop: 6 })).rejects.toMatchObject({ _tag: "InvalidArguments" })
  })

  it("keeps the snippet of a page that fails or outlasts the deadline, and asks no vendor for it", async () => {
    const { search, vendorReads } = await site({ hits, pages: { "/1": headOnly(403, {}), "/2": never } })
    const found = await search("spring tides", { readTop: 3, timeoutSeconds: 2 })
    expect([texts(found), vendorReads()]).toEqual([["A snippet.", "A snippet.", "page"], []])
  })

  it("opens no private host, even one in privateHosts", async () => {
    const inside = ["http://10.0.0.5/", "http://wiki.example/"].map((url) => ({ url, text: "A snippet." }))
    const options = { privateHosts: ["10.0.0.5", "wiki.example"] }
    const { search, read, opened } = await site({ hits: inside, options, dns: { "wiki.example": ["10.0.0.9"] } })
    await read("http://wiki.example/")
    expect(texts(await search("spring tides", { readTop: 2 }))).toEqual(["A snippet.", "A snippet."])
    expect(opened).toHaveLength(1)
  })

  it.each([
    [{ settings: { use: ["vendor"] } }, "direct may open this page, and it is not in use"],
    [{ carrier: "a proxy" }, "trustProxy"],
  ])("says why it read nothing (%j)", async (setup, why) => {
    const found = await (await site({ hits, ...setup })).search("spring tides", { readTop: 3 })
    expect([texts(found), found.notes]).toEqual([Array(3).fill("A snippet."), [expect.stringContaining(why)]])
  })
})
