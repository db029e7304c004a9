import { expect, it } from "@effect/vitest"
import * as LanguageModel from "effect/ai/LanguageModel"
import * as Tool from "effect/ai/Tool"
import * as Toolkit from "effect/ai/Toolkit"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import {
  layerTavilyToolkit,
  layerWebToolkit,
  refusal,
  TavilyToolkit,
  WebToolkit,
} from "../../src/entries/effect/index.ts"
import { answer, failWith, layerTest, memoryAudit, results, scripted } from "../../src/entries/testing/index.ts"
import { webSearch } from "../../src/layers/tools/web.ts"

const toolkit = Toolkit.merge(WebToolkit, TavilyToolkit)

/** What comes back to a model that makes this one tool call. */
const modelCalls = (name, params, options) => {
  const model = LanguageModel.make({
    generateText: () => Effect.succeed([{ type: "tool-call", id: "1", name, params }]),
    streamText: () => Stream.empty,
  })
  return LanguageModel.generateText({ prompt: "Look it up.", toolkit }).pipe(
    Effect.map(({ toolResults }) => toolResults[0]),
    Effect.provideServiceEffect(LanguageModel.LanguageModel, model),
    Effect.provide(Layer.provide(Layer.merge(layerWebToolkit, layerTavilyToolkit), layerTest(options))),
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

it.effect("mends a model's arguments, answers in text, and audits the call once", () =>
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
