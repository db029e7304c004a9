import * as fc from "fast-check"
import { expect, it } from "vitest"
import { parseLocale } from "../../src/domain/query/locale.ts"
import { holds, textOf } from "../support/fuzz.ts"

it.each([
  ["zh", undefined],
  ["zh-TW", "zh-TW"],
  ["ZH_hk", "zh-HK"],
  ["zh-Hant", "zh-TW"],
  ["zh-Hans-HK", "zh-CN"],
  ["es-419", undefined],
])("reads %s as %s", (tag, locale) => expect(parseLocale(tag)).toBe(locale))

it("gives a language and a region, or nothing, for any text", async () => {
  const tags = textOf("zh", "en", "-", "_", "TW", "Hant", "xxxx", "u", "1", " ")
  await holds(fc.property(tags, (tag) => /^[a-z]{2}-(?:[A-Z]{2}|\d{3})$/.test(parseLocale(tag) ?? "zh-CN")))
})
