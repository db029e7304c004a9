import * as fc from "fast-check"
import { expect, it } from "vitest"
import { checkPageUrl, isAllowed, pageIdentity, parseSite, passableUrl } from "../../src/domain/text/url.ts"
import { flood, holds, textOf } from "../support/fuzz.ts"

const anywhere = { include: [], exclude: [] }

it.each([
  ["https://Example.com/Docs/", "example.com/Docs"],
  ["*.example.com/*", "example.com"],
  ["example.com.:8443?q#f", "example.com"],
  [".gov", "gov"],
  ["例子.中国", "xn--fsqu00a.xn--fiqs8s"],
  ...["", "a b", "-example.com", "ftp://example.com", "/docs", "\\docs", "me@example.com"].map((text) => [
    text,
    undefined,
  ]),
])("reads the site %j as %j", (text, site) => expect(parseSite(text ?? "")).toBe(site))

it("gives one page one identity", () => {
  const urls = ["https://a.com/潮~?x=1", "HTTP://WWW.A.com:80/%e6%bd%ae%7e/?utm_source=n&x=1&fbclid=2#top"]
  expect(new Set(urls.map(pageIdentity)).size).toBe(1)
})

it("never gives two pages one identity", () => {
  const paths = [
    "",
    "p",
    "P",
    "p.html",
    "p/index",
    "p/q",
    "p%2Fq",
    "p?id=1",
    "p?id=2",
    "p?ref=main",
    "p?source=a",
    "#/a",
    "#/b",
    "#!c",
  ]
  const urls = [...paths.map((path) => `https://a.com/${path}`), "https://m.a.com/", "https://a.com:8443/"]
  expect(new Set(urls.map(pageIdentity)).size).toBe(urls.length)
})

it.each([
  ["http://A.com/潮?x=%7e", "http://A.com/潮?x=%7e"],
  ["https://a.com/a b\n<c>", "https://a.com/a%20b%3Cc%3E"],
  ["https://a.com/\u202e](x)", "https://a.com/%E2%80%AE%5D(x)"],
  ...["javascript:alert(1)", "data:text/html,x", "//a.com", "https://me:pw@a.com"].map((text) => [text, undefined]),
])("passes %j on as %j", (text, url) => expect(passableUrl(text ?? "")).toBe(url))

it.each([
  " example.com ",
  "example.com:8443/a",
  "http://172.32.0.1",
  "https://[2606:4700::1]/",
  "https://localhost.example.com",
  "https://a.com/@ada",
])("lets a vendor open %j", (text) =>
  expect(checkPageUrl(text, anywhere)).toEqual({ url: expect.stringMatching(/^https?:\/\//) }),
)

it("counts a URL's length as it will be sent", () => {
  expect(checkPageUrl(`https://a.com/${"潮".repeat(1000)}`, anywhere)).toEqual({
    problem: expect.stringContaining("8192"),
  })
})

it("refuses a private IPv4 address in any base and any number of parts", async () => {
  const address = fc.tuple(fc.constantFrom(10, 127, 0), fc.nat(2 ** 24 - 1))
  await holds(
    fc.property(
      address,
      fc.constantFrom(["", 10], ["0", 8], ["0x", 16]),
      fc.constantFrom("", ".", ".."),
      ([network, host], [prefix, base], end) => {
        const spelt = (...parts: number[]) => parts.map((part) => prefix + part.toString(Number(base))).join(".") + end
        for (const text of [
          spelt(network, host),
          spelt(network * 2 ** 24 + host),
          spelt(network, host >> 16, (host >> 8) & 255, host & 255),
        ])
          expect(checkPageUrl(`http://${text}/`, anywhere), text).toHaveProperty("problem")
      },
    ),
  )
})

it("makes of any text a URL that is safe to show, or none", async () => {
  const rest = textOf(
    "a.com",
    "www.",
    ".",
    "/",
    "\\",
    "@",
    ":",
    "?",
    "#",
    "%2e",
    "%",
    "7e",
    "](",
    "*",
    " ",
    "\n",
    "\u202e",
    "潮",
    "[::1]",
  )
  await holds(
    fc.property(fc.constantFrom("", "https://", "https://a.com/", "http:"), rest, (start, end) => {
      const [url, site, page] = [passableUrl(start + end), parseSite(start + end), checkPageUrl(start + end, anywhere)]
      if (url !== undefined)
        expect(`${url}${pageIdentity(url).length}`).not.toMatch(/[\s<>\p{Cc}\p{Bidi_Control}]|\]\(/u)
      if (site !== undefined) expect(site).toMatch(/^\S+$/)
      if (site !== undefined && url !== undefined && start.endsWith(".com/") && !end.includes("*"))
        expect(isAllowed(url, { include: [], exclude: [site] })).toBe(false)
      if ("url" in page) expect(checkPageUrl(page.url, anywhere)).toEqual(page)
    }),
  )
})

it.each([".", "/", "a", "%41", "a."])("refuses a megabyte of %j", (piece) => {
  const text = `https://a${flood(piece)}x`
  expect([parseSite(text), passableUrl(text), "url" in checkPageUrl(text, anywhere)]).toEqual([
    undefined,
    undefined,
    false,
  ])
})
