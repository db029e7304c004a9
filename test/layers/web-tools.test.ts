import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { layerTest, scripted } from "../../src/entries/testing/index.ts"
import { layerTools } from "../../src/layers/tools/tools.ts"
import { webRead, webSearch } from "../../src/layers/tools/web.ts"
import { Search } from "../../src/services/Search.ts"
import { Tools } from "../../src/services/Tools.ts"
import { API_URL, apiPage } from "../support/manual.ts"

const call = (name, args) =>
  Tools.use((tools) => tools.call(name, args)).pipe(
    Effect.map(({ text }) => text),
    Effect.provide(layerTools([webSearch, webRead])),
  )

const topics = ["tides", "lamps", "ropes", "gulls", "boats", "nets", "buoys", "piers", "fog", "salt"]
const hit = (n: number) => ({
  url: `https://harbour.example/a/rather/long/path/to/the/page-${n}.html`,
  title: `The harbour handbook, chapter ${n}, with notes`,
  text: topics
    .map((topic) => `Chapter ${n} says of ${topic} that they matter to every sailor who comes here.`)
    .join("\n\n"),
})
// Every query finds two shared pages, and six of its own.
const harbour = () =>
  scripted("a", {
    search: ({ words }) => {
      const own = Array.from({ length: 6 }, (_, rank) => 10 + 6 * topics.indexOf(words) + rank)
      return Effect.succeed({ value: { hits: [0, 1, ...own].map(hit) } })
    },
  })

it.effect("shows each page and passage of ten queries once, with headers in proportion to the budget", () =>
  Effect.gen(function* () {
    const lines = (yield* call("web_search", { query: topics, max_tokens: 2000 })).split("\n")
    const headers = lines.filter((line) => line.startsWith("["))
    const urls = headers.map((line) => line.split(" ")[1])
    const passages = lines.filter((line) => line.startsWith("> Chapter"))
    expect([new Set(urls).size, new Set(passages).size]).toEqual([urls.length, passages.length])
    expect(estimateTokens(headers.join("\n"))).toBeLessThanOrEqual(550)
    expect(estimateTokens(lines.join("\n"))).toBeLessThan(3000)
    for (const topic of topics) expect(passages.join()).toContain(`of ${topic}`)
    expect(lines.filter((line) => line.startsWith("See above: [1] [2]"))).toHaveLength(9)

    const { searches } = yield* Search.use((search) => search.searchMany(topics))
    expect(searches.map(({ results }) => results.length)).toEqual(topics.map(() => 8))
    expect(searches[3]!.results[0]!.text).toContain("gulls")
  }).pipe(Effect.provide(layerTest({ backends: [harbour()] }))),
)

it.effect("says when a search's query is not in the script of its results", () => {
  const backend = scripted("a", {
    search: () => Effect.succeed({ value: { hits: [{ url: API_URL, text: apiPage }] } }),
  })
  return Effect.gen(function* () {
    const text = yield* call("web_search", { query: "如何读取文件" })
    expect(text).toMatch(/^Note: The results are not in the script of[^]*The files module/)
    expect(estimateTokens(text)).toBeLessThan(300)
  }).pipe(Effect.provide(layerTest({ backends: [backend] })))
})

it.effect("reads an outline, a section and passages with their offsets from one request", () => {
  const backend = scripted("a", { read: ({ url }) => Effect.succeed({ value: { url, text: apiPage } }) })
  return Effect.gen(function* () {
    const first = yield* call("web_read", { url: API_URL, offset: 0 })
    expect(first).toMatch(/\nSections .*\n> #Files >\n> #The-async-API > #async.step0 #async.step1 /)
    const section = yield* call("web_read", { url: `${API_URL}#sync.step9` })
    expect(section).toContain("Takes a step of 67 blocks.")
    expect(estimateTokens(first + section)).toBeLessThan(5000)

    const passages = yield* call("web_read", { url: API_URL, query: "sync.step9", max_tokens: 60 })
    const offset = Number(/^Offset (\d+):$/m.exec(passages)![1])
    expect(estimateTokens(passages)).toBeLessThan(150)
    expect(yield* call("web_read", { url: API_URL, offset, max_tokens: 60 })).toContain("> #### `sync.step9(")
    expect(backend.calls).toEqual([expect.objectContaining({ input: { url: API_URL } })])
  }).pipe(Effect.provide(layerTest({ backends: [backend] })))
})
