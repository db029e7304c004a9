import * as fc from "fast-check"
import { expect, it } from "vitest"
import { clean, flatten, headOf, shorten } from "../../src/domain/text/clean.ts"
import { maskKeys, quote } from "../../src/domain/text/mask.ts"
import { flood, holds, textOf } from "../support/fuzz.ts"

const HEX = "0123456789abcdef".repeat(2)
const hostile = textOf(
  "\x1b[2J",
  "\0",
  "\r",
  "\n",
  "\u202e",
  "\u200b",
  "\u{e0041}",
  "\udb40",
  "\udc41",
  "\u2028",
  " ",
  "😀",
  "👨‍👩‍👧",
  "é",
  "a",
)

it("removes what is invisible, and keeps joiners and tabs", () => {
  expect(clean(" a\x1b\u202e\u{e0041}\ufeffb\r\nc\u2028\t👨‍👩‍👧 ")).toBe("ab\nc\n\t👨‍👩‍👧")
  expect(clean("\udb40\u200b\udc41")).toBe("\ufffd\ufffd")
})

it("leaves no control, bidirectional or tag character in any text", async () => {
  await holds(
    fc.property(hostile, (text) => {
      expect(flatten(text)).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}\u{e0000}-\u{e007f}]/u)
      expect(clean(clean(text))).toBe(clean(text))
    }),
  )
})

it("cuts between whole characters, within the limit", async () => {
  const segmenter = new Intl.Segmenter()
  await holds(
    fc.property(hostile.map(clean), fc.integer({ min: 1, max: 40 }), (text, limit) => {
      const ends = [...segmenter.segment(text)].map(({ index, segment }) => index + segment.length)
      expect(headOf(text, limit)).toBe(text.slice(0, ends.findLast((end) => end <= limit) ?? 0))
      expect(shorten(text, limit).length).toBeLessThanOrEqual(limit)
    }),
  )
})

it.each([
  ["DeepSeek and Bocha", `sk-${HEX}`],
  ["Exa", "01234567-89ab-4def-8123-456789abcdef"],
  ["Parallel", "aB3_fake-fakeFAKEfake_fake-fakeFAKE-fake"],
  ["Tavily", "tvly-dev-fake"],
  ["Brave", "BSAfake_fake-fakefakefakefake00"],
  ["Serper", `${HEX}01234567`],
  ["Perplexity", `pplx-${"fake".repeat(12)}`],
  ["Firecrawl", `fc-${HEX}`],
  ["Keenable", "keen_fake0fake0fake"],
  ["AnySearch", `as_sk_${HEX}`],
  ["Baidu", `bce-v3/ALTAK-fakeFAKE/${HEX}`],
  ["Zhipu", `${HEX}.fakeFAKEfakeFAKE`],
  ["Jina", `jina_${HEX}fake-fake_fake`],
])("masks a key of %s wherever it stands", (_, key) => {
  for (const place of ["KEY", "why is KEY refused", "密钥KEY无效", '{"a":"KEY"}', "https://a.com/KEY/b?c=KEY"])
    expect(maskKeys(place.replaceAll("KEY", key))).toBe(place.replaceAll("KEY", "***"))
  expect(quote(`${"a ".repeat(35)}${key}`)).toMatch(/ \*\*\*"$/)
})

it.each([
  ["redis://:hunter2@host:6379", "redis://***@host:6379"],
  ["https://me:hun/t#er2@a.com/", "https://***@a.com/"],
  ["me:hunter2@a.com", "***@a.com"],
  ["https://a.com/?exaApiKey=x&q=1&access_token=y", "https://a.com/?exaApiKey=***&q=1&access_token=***"],
])("masks the secret in %s", (text, masked) => expect(maskKeys(text)).toBe(masked))

it.each([
  "sk-learn vs task-scheduler-windows-11",
  "fc-barcelona-2026-season sk-hynix jina_reader pplx-api keen_observer",
  "absa-bank-south-africa-annual-results",
  "AbstractSingletonProxyFactoryBean Donaudampfschifffahrtsgesellschaftskapitän",
  "https://a.com/blog/the-10-best-ways-to-read-a-tide-table-24/",
  "https://a.com:8443/@ada/post?id=7 https://npm.example/@effect/vitest",
  "react@18 ada@example.com",
])("leaves %s alone", (text) => expect(maskKeys(text)).toBe(text))

it("masks a key in any text", async () => {
  const around = textOf("sk-", "://", "@", ":", "?key=", "a", "-", " ", "0")
  await holds(
    fc.property(around, around, (before, after) => !maskKeys(`${before} sk-${HEX} ${after}`).includes(HEX.slice(0, 8))),
  )
})

it.each(["a", "a-", "0", " ", "sk-", "fc-", "://", "://a:", " a:", "?key", "\r", "\u0301", "🇩🇪"])(
  "cleans and masks a megabyte of %j",
  (piece) => {
    expect(shorten(maskKeys(flatten(flood(piece))), 400).length).toBeLessThanOrEqual(400)
  },
)

it("masks a run as long as a whole reply", () => expect(maskKeys(flood("1").repeat(15))).toBe("***"))
