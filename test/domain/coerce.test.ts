import { isDeepStrictEqual } from "node:util"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as fc from "fast-check"
import { expect, it } from "vitest"
import { TavilySearchInput } from "../../src/domain/backend/tavily.ts"
import { parameters } from "../../src/domain/input/parameters.ts"
import { webSearch } from "../../src/layers/tools/web.ts"
import { flood, holds, textOf } from "../support/fuzz.ts"

const tavily = parameters(TavilySearchInput)
const decoded = (raw: unknown, { decode }: { decode: (raw: unknown) => Effect.Effect<unknown, Error> } = tavily) =>
  Effect.runSync(Effect.match(decode(raw), { onSuccess: ({ args }) => args, onFailure: ({ message }) => message }))

it.each<[object, object]>([
  [{ max_results: " 3 " }, { max_results: 3 }],
  [
    { max_results: 99, max_tokens: -1 },
    { max_results: 20, max_tokens: 1 },
  ],
  [{ max_results: 2.6 }, { max_results: 3 }],
  [
    { include_answer: "True", include_raw_content: 0 },
    { include_answer: true, include_raw_content: false },
  ],
  [{ topic: null, max_results: "", time_range: " ", unknown: 1 }, {}],
  [{ include_domains: "a.com" }, { include_domains: ["a.com"] }],
  [{ include_domains: '["a.com", null, ""]' }, { include_domains: ["a.com"] }],
  [
    { topic: "NEWS", search_depth: "Ultra_Fast" },
    { topic: "news", search_depth: "ultra-fast" },
  ],
  [
    { maxResults: 3, include_domain: "a.com" },
    { max_results: 3, include_domains: ["a.com"] },
  ],
  [{ query: ["one"] }, { query: "one" }],
  [{ query: 2026 }, { query: "2026" }],
])("takes %j for %j", (given, meant) => expect(decoded({ query: "q", ...given })).toEqual({ query: "q", ...meant }))

it.each<[unknown, unknown]>([
  ['{"query":"a"}', "a"],
  [{ queries: '["a","b"]' }, ["a", "b"]],
  [{ query: "[1, 2] in python" }, "[1, 2] in python"],
  [{ query: "[1,2]" }, "[1,2]"],
  [{ query: '{"a":1}' }, '{"a":1}'],
])("finds the query in %j", (raw, query) => expect(decoded(raw, webSearch.parameters)).toEqual({ query }))

it.each<[unknown, string]>([
  [undefined, "query is missing: give a string."],
  [7, "must be an object { query,"],
  [{ query: "q", max_results: "many" }, "max_results must be a whole number from 1 to 20."],
  [{ query: "q", topic: "new" }, 'one of general, news, finance, not "new". Did you mean "news"?'],
  [{ query: "q", include_answer: "perhaps" }, "include_answer must be true or false."],
  [{ query: "q", include_domains: [{}] }, "include_domains[0] must be a string."],
])("says what to send for %j", (raw, advice) => expect(decoded(raw)).toContain(advice))

it("makes valid arguments or short advice of anything", async () => {
  const name = fc.constantFrom(...Object.keys(TavilySearchInput.fields), "Queries", "count", "__proto__", "constructor")
  const value = fc.oneof(fc.anything({ maxDepth: 2 }), fc.json({ maxDepth: 2 }), textOf("[", "]", '"', "1e999", "news"))
  await holds(
    fc.property(
      fc.oneof(fc.dictionary(name, value, { maxKeys: 4 }), value),
      fc.constantFrom(tavily, webSearch.parameters),
      (raw, tool) => {
        const result = decoded(raw, tool)
        return typeof result === "string"
          ? /^Wrong arguments: .{10,700}$/.test(result)
          : isDeepStrictEqual(decoded(result, tool), result) &&
              (tool !== tavily || Schema.is(TavilySearchInput)(result))
      },
    ),
  )
})

it.each(["[", " ", "{},", "1"])("judges a megabyte of %j", (piece) => {
  const text = flood(piece)
  expect(decoded({ [text]: 1, topic: `${text}x`, include_domains: `[${text}{}]` })).toMatch(
    /^Wrong arguments: .{10,700}$/,
  )
})
