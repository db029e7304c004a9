import * as fc from "fast-check"
import { expect, it } from "vitest"
import { unwrapUrl } from "../../../src/domain/pages/typed-url.ts"
import { holds } from "../../support/fuzz.ts"

const FORMS = [
  '`U`|```U```|```\nU\n```|<U>|"U"|\'U\'|“U”|「U」|（U）|(U)|[U]|**U**|`U`.|<U>,|["U"]',
  '[the page](U)|[a [1]](U "A title")|[U](U).|([a](<U>))|U.|U,|U;|U。|U).|U>|U"|U...',
  "URL: U|链接：U|@U|view-source:U|- U| \u200bU\r\n",
  "```text\nU\n```|U\\n",
].flatMap((forms) => forms.split("|"))
const PLAIN = [
  "https://example.com/a?b=1&c[]=2#d",
  "https://en.wikipedia.org/wiki/Tide_(film)",
  "https://en.wikipedia.org/wiki/Tide",
  "https://zh.wikipedia.org/wiki/潮汐",
  "http://[2606:4700::1]",
  "example.com/a_b/",
]

it.each(FORMS)("finds the URL in %j", (form) => {
  for (const url of PLAIN) expect(unwrapUrl(form.replace(/U(?!RL)/g, url))).toBe(url)
})

it.each(["Yahoo!", "Apple_Inc.", "Washington,_D.C.", "Rock_'n'"])("keeps the end of the title %s", (title) => {
  const url = `https://en.wikipedia.org/wiki/${title}`
  for (const typed of [url, `\`${url}\`.`, `${url},`]) expect(unwrapUrl(typed)).toBe(url)
})

it.each([
  ["<https://example.com/v1.>", "https://example.com/v1."],
  ["https:\\/\\/example.com\\/a\\_b", "https://example.com/a_b"],
  ["https://example.com/?a=1&amp;b=2", "https://example.com/?a=1&b=2"],
  ["1. https://example.com/a", "https://example.com/a"],
  ["[1] The docs: https://example.com/a", "https://example.com/a"],
  ["文档：https://example.com/a。", "https://example.com/a"],
  ["https://https://example.com/a", "https://example.com/a"],
  ["https://en.wikipedia.org/wiki/Tide (2019 film)", "https://en.wikipedia.org/wiki/Tide (2019 film)"],
  ["web.archive.org/web/2020/https://example.com/a", "web.archive.org/web/2020/https://example.com/a"],
  ["https://example.com/a (official docs)", "https://example.com/a"],
  ["https：//example.com/", "https://example.com/"],
])("takes %s for %s", (typed, url) => expect(unwrapUrl(typed)).toBe(url))

it("leaves a URL that ends in a letter as it is, bare or in a link", async () => {
  await holds(
    fc.property(fc.webUrl({ withQueryParameters: true, withFragments: true }), (start) => {
      const url = `${start}a`
      expect([unwrapUrl(url), unwrapUrl(`[a](${url}).`)]).toEqual([url, url])
    }),
  )
})
