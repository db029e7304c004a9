import { expect, it } from "@effect/vitest"
import * as LanguageModel from "effect/ai/LanguageModel"
import * as Tool from "effect/ai/Tool"
import * as Toolkit from "effect/ai/Toolkit"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import {
  Caller,
  layerTavilyToolkit,
  layerWebToolkit,
  Reader,
  refusal,
  Search,
  TavilyToolkit,
  WebToolkit,
} from "../../src/entries/effect/index.ts"
import { answer, failWith, layerTest, memoryAudit, results, scripted } from "../../src/entries/testing/index.ts"
import { webSearch } from "../../src/layers/tools/web.ts"

const toolkit = Toolkit.merge(WebToolkit, TavilyToolkit)

/** What comes back to a model that makes this one tool call. */
const modelCalls = (name, params, options) =>
  callOn(toolkit, Layer.provide(Layer.merge(layerWebToolkit, layerTavilyToolkit), layerTest(options)), name, params)

const callOn = (toolkit, handlers, name, params) => {
  const model = LanguageModel.make({
    generateText: () => Effect.succeed([{ type: "tool-call", id: "1", name, params }]),
    streamText: () => Stream.empty,
  })
  return LanguageModel.generateText({ prompt: "Look it up.", toolkit }).pipe(
    Effect.map(({ toolResults }) => toolResults[0]),
    Effect.provideServiceEffect(LanguageModel.LanguageModel, model),
    Effect.provide(handlers),
  )
}

it("offers the tools under the names that its types give, as the hosts define them", () => {
  expect(Object.keys(WebToolkit.tools)).toEqual(["web_search", "web_read"])
  expect(Object.keys(TavilyToolkit.tools)).toEqual(
    ["search", "extract", "crawl", "map", "research"].map((name) => `tavily_${name}`),
  )
  expect(Tool.getDescription(WebToolkit.tools.web_search)).toBe(webSearch.description)
  expect(Tool.getJsonSchema(WebToolkit.tools.web_search)).toEqual(webSearch.parameters.jsonSchema())
})

it.effect("coerces a model's arguments, answers in text, and audits the call once", () =>
  Effect.gen(function* () {
    const [one, audit] = [scripted("one", { search: results("https://a.example/") }), memoryAudit()]
    const reply = yield* modelCalls("web_search", { Queries: "effect", count: "900" }, { backends: [one], audit })
    expect(reply).toMatchObject({ isFailure: false, result: expect.stringContaining("[1] https://a.example/") })
    expect(reply.modelOutput).toMatchObject([{ type: "text", text: reply.result }])
    expect(one.calls[0].input).toMatchObject({ words: "effect", count: 50 })
    expect(audit.lines).toMatchObject([{ tool: "web_search", status: "ok" }])
  }),
)

it.effect("reads a page and maps a site", () =>
  Effect.gen(function* () {
    const url = "https://example.com/"
    const backends = [scripted("tavily", { read: answer({ url, text: "A page." }), map: results(`${url}a`) })]
    expect((yield* modelCalls("web_read", { url }, { backends })).result).toContain("> A page.")
    expect((yield* modelCalls("tavily_map", { url }, { backends })).result).toContain(`> ${url}a`)
  }),
)

it.effect("tells the model of a failure, and of what to send", () =>
  Effect.gen(function* () {
    const backends = [scripted("one", { search: failWith(refusal("quota")) })]
    expect(yield* modelCalls("web_search", { query: "q" }, { backends })).toMatchObject({
      isFailure: true,
      encodedResult: expect.stringContaining("one has no credit left"),
    })
    expect(yield* modelCalls("web_search", {}, { backends })).toMatchObject({
      isFailure: true,
      encodedResult: expect.stringContaining("query is missing"),
    })
  }),
)

it.effect("audits a call under the caller that the app has set", () =>
  Effect.gen(function* () {
    const [backends, audit] = [[scripted("one", { search: results() })], memoryAudit()]
    yield* Effect.provideService(modelCalls("web_search", { query: "q" }, { backends, audit }), Caller, "user-7")
    expect(audit.lines).toMatchObject([{ tool: "web_search", caller: "user-7" }])
  }),
)

it.effect("runs on a mocked Search and Reader alone, and passes their notes on", () =>
  Effect.gen(function* () {
    const page = { url: "https://a.example/", text: "Mocked." }
    const receipt = { cached: false, costUsd: 0, notes: ["A note."], attempts: [] }
    const handlers = Layer.provide(layerWebToolkit, [
      Layer.mock(Search, {
        searchMany: ([query]) => Effect.succeed({ ...receipt, searches: [{ query, results: [page] }], failed: [] }),
      }),
      Layer.mock(Reader, { read: () => Effect.succeed({ ...receipt, pages: [page], failed: [] }) }),
    ])
    for (const [name, params] of Object.entries({ web_search: { query: "q" }, web_read: { url: page.url } }))
      expect((yield* callOn(WebToolkit, handlers, name, params)).result).toMatch(/^Note: A note\.\n[^]*> Mocked\.$/)
    expect((yield* callOn(WebToolkit, handlers, "web_search", {})).result).toContain("query is missing")
  }),
)
