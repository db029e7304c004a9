import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { layerTest, memoryAudit, scripted } from "../../src/entries/testing/index.ts"
import { Reader } from "../../src/services/Reader.ts"
import { refuse } from "../support/scripts.ts"

const text =
  Array.from({ length: 400 }, (_, index) => `第${index}段讲的是普通的事情。`).join("") + "大潮出现在朔望前后。🌊"
const page = ({ url }) => Effect.succeed({ value: { url, text } })
const read = (urls, options) => Reader.use((reader) => reader.read(urls, options))

it.effect("serves a whole page in stretches from one request, and its best passages for a query", () => {
  const backend = scripted("a", { read: page })
  return Effect.gen(function* () {
    let [whole, offset] = ["", 0]
    do {
      const [part] = (yield* read("example.com/p", { offset, maxTokens: 300 })).pages
      ;[whole, offset] = [whole + part.text, part.nextOffset]
    } while (offset !== undefined)
    expect(whole).toBe(text)
    const [best] = (yield* read("example.com/p", { query: "大潮什么时候出现", maxTokens: 50 })).pages
    expect(best).toMatchObject({ text: expect.stringContaining("大潮出现在朔望前后。"), truncated: true })
    expect(backend.calls).toHaveLength(1)
  }).pipe(Effect.provide(layerTest({ backends: [backend] })))
})

it.effect(
  "asks the next reader for a page that cannot be had, names what none could, and holds it against none",
  () => {
    const first = scripted("a", { read: refuse("page-failed") })
    const second = scripted("b", {
      read: (input, call) => (input.url.includes("gone") ? refuse("page-failed") : page)(input, call),
    })
    const audit = memoryAudit()
    return Effect.gen(function* () {
      for (let round = 0; round < 4; round++)
        expect((yield* Effect.flip(read("https://gone.example/")))._tag).toBe("PageUnavailable")
      const { pages, failed } = yield* read(["https://here.example/", "https://gone.example/", "https://ads.example/x"])
      expect(pages.map(({ url }) => url)).toEqual(["https://here.example/"])
      expect(failed).toEqual([
        {
          target: "https://gone.example/",
          _tag: "PageUnavailable",
          message: expect.stringContaining("could not get the page"),
        },
        {
          target: "https://ads.example/x",
          _tag: "InvalidArguments",
          message: expect.stringContaining("excludeDomains"),
        },
      ])
      expect(first.calls).toHaveLength(6)
      expect(audit.lines.at(-1)).toMatchObject({ tool: "read", status: "ok", resultCount: 1 })
    }).pipe(
      Effect.provide(layerTest({ backends: [first, second], audit, settings: { excludeDomains: ["ads.example"] } })),
    )
  },
)

it.effect("refuses more than twenty URLs", () =>
  Effect.gen(function* () {
    expect((yield* Effect.flip(read(Array(21).fill("https://a.example/")))).message).toBe(
      "Send 1 to 20 URLs a call, not 21.",
    )
  }).pipe(Effect.provide(layerTest({ backends: [scripted("a", { read: page })] }))),
)
