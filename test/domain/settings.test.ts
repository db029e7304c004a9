import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { TavilyCrawlInput, TavilySearchInput } from "../../src/domain/backend/tavily.ts"
import { parameters } from "../../src/domain/input/parameters.ts"
import { overridesDecoder } from "../../src/domain/settings/call-options.ts"
import { givenKeys, usableKey } from "../../src/domain/settings/keys.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { policyDecoder } from "../../src/layers/settings.ts"
import { webSearch } from "../../src/layers/tools/web.ts"
import { holds, textOf } from "../support/fuzz.ts"

const decode = policyDecoder(builtInBackends)
const decoded = (raw) => Result.getOrElse(decode(raw), ({ message }) => message)

describe("a key", () => {
  const mine = { source: "env", id: "MY_KEY" }

  it.each(["$MY_KEY", "${MY_KEY}", " ${ MY_KEY }\n", "${env:MY_KEY}", "$Env:MY_KEY", "Bearer ${MY_KEY}"])(
    "written %j is that variable, alone or in a list",
    (text) => {
      expect(givenKeys(Redacted.make(text))).toEqual([mine])
      const [literal, named] = givenKeys(["plain", text, " "].map((each) => Redacted.make(each)))
      expect([Redacted.value(literal), named]).toEqual(["plain", mine])
    },
  )

  it.each([
    "${A:-b}",
    "sk-${REST}",
    "%MY_KEY%",
    "{{KEY}}",
    "{env:KEY}",
    "<your-key>",
    "$(pass)",
    "${MY_KEY}",
    "$MY_KEY",
  ])("that is still %j is never sent", (text) =>
    expect(usableKey(Redacted.make(text), "EXA_API_KEY")).toContain("EXA_API_KEY is a placeholder"),
  )

  it.each(['""', "“”", "Bearer ", "\u200b"])("is not given by %j, so the usual variable is read", (text) =>
    expect(givenKeys(Redacted.make(text))).toEqual([]),
  )

  it.each(["$2b$10$abc", "a$b", "50%off%"])("may be %j", (text) => {
    const [given] = givenKeys(Redacted.make(text))
    expect(Redacted.value(usableKey(given, "here").value)).toBe(text)
  })

  it("is never sent with a placeholder in it", () =>
    holds(
      fc.property(textOf("$", "{", "}", "A", "env:", " ", '"', "Bearer "), (text) => {
        const [given] = givenKeys(Redacted.make(text))
        const key = Redacted.isRedacted(given) ? usableKey(given, "here") : undefined
        return typeof key !== "object" || !/\$\{|^\$A+$/.test(Redacted.value(key.value))
      }),
    ))
})

describe("a suggestion", () => {
  it.each([
    [{ use: ["tavilly"] }, "tavily"],
    [{ use: ["brvae"] }, "brave"],
    [{ use: ["searx"] }, "searxng"],
    [{ timeout: 3 }, "timeoutSeconds"],
    [{ backend: {} }, "backends"],
    [{ backends: { exa: { key: "k" } } }, "apiKey"],
  ])("is made for %j", (raw, name) => expect(decoded(raw)).toContain(`Did you mean "${name}"?`))

  it.each(["duckduckgo", "bing", "google", "serpapi", "kagi", "x"])("gives way to the list for %s", (name) => {
    for (const raw of [{ use: [name] }, { backends: { [name]: {} } }]) {
      expect(decoded(raw)).toContain("deepseek, exa,")
      expect(decoded(raw)).not.toContain("Did you mean")
    }
  })
})

it("takes $schema, and choices parted by Chinese commas", () => {
  expect(decoded({ $schema: "./schema.json", use: "exa，tavily、brave" }).use).toEqual(["exa", "tavily", "brave"])
})

it.each([
  [{ audit: "“off”" }, "“ is a smart quote"],
  [{ includeDomains: ["a.com，b.com"] }, "， is full-width punctuation"],
  [{ backends: { searxng: { baseUrl: "http：//localhost" } } }, "： is full-width punctuation"],
])("names the odd punctuation in %j", (raw, words) => expect(decoded(raw)).toContain(words))

describe.each(["limit", "max_results", "maxResults", "numResults", "num_results"])("%s", (name) => {
  const argsOf = ({ decode: read }, raw) => Effect.runSync(read(raw))

  it("means count in the settings, a tool's arguments and a call's options", () => {
    expect(decoded({ [name]: 3 }).count).toBe(3)
    expect(argsOf(webSearch.parameters, { query: "q", [name]: "3" })).toEqual({
      args: { query: "q", count: 3 },
      ignored: [],
    })
    expect(Result.getOrThrow(overridesDecoder([])({ [name]: 3 })).count).toBe(3)
  })

  it("gives way to count, and never silently", () => {
    expect(decoded({ [name]: 3, count: 5 })).toContain(`"${name}" gives count a second time`)
    expect(argsOf(webSearch.parameters, { query: "q", [name]: 3, count: 5 })).toEqual({
      args: { query: "q", count: 5 },
      ignored: [name],
    })
  })
})

it("leaves Tavily's tools their own names", () => {
  const argsOf = (schema, raw) => Effect.runSync(parameters(schema).decode(raw)).args
  expect(argsOf(TavilyCrawlInput, { url: "a.com", limit: 3 })).toEqual({ url: "a.com", limit: 3 })
  expect(argsOf(TavilySearchInput, { query: "q", max_results: 3 })).toEqual({ query: "q", max_results: 3 })
})
