import { constants, deflateRawSync } from "node:zlib"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { contentLimits } from "../../../src/domain/pages/content-limits.ts"
import { isReadableType, readContent } from "../../../src/layers/backends/direct/content.ts"
import { flood } from "../../support/fuzz.ts"
import { NEWS, newsPage, portalPage } from "../../support/pages.ts"
import { line, pdfOf } from "../../support/pdf.ts"

const reading = (contentType: string | undefined, body: string | Uint8Array) =>
  readContent({
    url: "https://site.example/a",
    contentType,
    bytes: typeof body === "string" ? Buffer.from(body) : body,
  })
const read = (...body: Parameters<typeof reading>) => Effect.runPromise(reading(...body))
const refusal = async (...body: Parameters<typeof reading>) =>
  (await Effect.runPromise(Effect.flip(reading(...body)))).reason
const bytes = (markup: string, hex: string) => Buffer.concat([Buffer.from(markup), Buffer.from(hex, "hex")])

describe("types", () => {
  it.each([
    "TEXT/HTML; charset=x",
    "text/html, text/html",
    "application/ld+json",
    "text/csv",
    "application/pdf",
    "application/octet-stream",
    "",
    undefined,
  ])("reads %s", (type) => expect(isReadableType(type)).toBe(true))

  it.each(["image/png", "image/svg+xml", "video/mp4", "application/zip", "text/event-stream"])(
    "refuses %s",
    async (type) => {
      expect(isReadableType(type)).toBe(false)
      expect(await refusal(type, "text")).toBe("unsupported-type")
    },
  )

  it.each([
    ["text/markdown", "# A\n\n<b>*b*</b>\n"],
    ["text/plain", "<html><meta charset=gbk>中文"],
    ["application/json", '{"a": "<b>中文</b>"}'],
  ])("passes %s through", async (type, text) => {
    expect(await read(type, text)).toEqual({ title: undefined, text, publishedAt: undefined })
  })

  it("judges a body of no stated type by its start", async () => {
    expect((await read(undefined, "<!DOCTYPE html><h2>A</h2>")).text).toBe("## A")
    expect((await read("application/octet-stream", pdfOf([line("Hello", 700)]))).text).toBe("Hello")
    expect(await refusal("application/octet-stream", "PK\x03\x04\0\0")).toBe("unsupported-type")
  })
})

describe("HTML", () => {
  it("gives the title, the text and the date", async () => {
    expect(await read("text/html", newsPage)).toEqual({
      title: "Night ferries to start in March | Harbour Post",
      text: expect.stringContaining(NEWS[0]!),
      publishedAt: "2026-02-03T08:00:00.000Z",
    })
    expect((await read("text/html", portalPage)).publishedAt).toBe("2026-02-03")
  })

  it.each([
    ["text/html; charset=GB2312", bytes("<meta charset=utf-8>", "d6d0cec4e946"), "中文镕"],
    ["text/html", bytes("<meta charset=gbk>", "d6d095328236"), "中𠀀"],
    [
      "text/html",
      bytes(`<!--${" ".repeat(3_000)}--><meta http-equiv=Content-Type content="text/html; charset=big5">`, "a4a4a4e5"),
      "中文",
    ],
    ['text/html;charset="Shift_JIS"', bytes("", "93fa967b8740"), "日本①"],
    ["text/html; charset=euc-kr", bytes("", "c7d18c63"), "한똠"],
    ["text/html; charset=iso-8859-1", bytes("", "93e98094"), "“é€”"],
    ["text/html; charset=gbk", bytes("", "efbbbfe4b8ad"), "中"],
    ["text/plain", bytes("", "fffe2d4e"), "中"],
    ["text/html; charset=nonsense", bytes("", "e4b8ad"), "中"],
    ["text/html", bytes("caf", "e9"), "café"],
  ])("decodes %s, case %#", async (type, body, text) => expect((await read(type, body)).text).toBe(text))

  it("names the limit that a page passes", async () => {
    const error = await Effect.runPromise(Effect.flip(reading("text/html", flood("<div>"))))
    expect(error.message).toBe("its HTML is nested more than 512 deep")
  })

  it("lets the event loop turn while it reads a large page", async () => {
    await read("text/html", newsPage)
    let turns = 0
    const timer = setInterval(() => turns++, 0)
    await read("text/html", flood(`<p>${NEWS[4]}</p>`).repeat(3))
    clearInterval(timer)
    expect(turns).toBeGreaterThan(3)
  })
})

describe("PDF", () => {
  const CHINESE_FONT = (
    encoding: string,
  ) => `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /${encoding}
    /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 6 >>
    /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> >>] >>`

  it("gives headings, paragraphs and rows, and changes no global", async () => {
    const globals = Reflect.ownKeys(globalThis)
    const page = [
      line("Night ferries", 740, 20),
      line("The harbour ferry will run through the ni-", 700),
      line("ght from March, the city said on Tuesday,", 688),
      line("after a trial.", 676),
      line("Fares stay as they are.", 650),
      line("Adult", 620) + line("3.20", 620, 10, 200) + line("Child", 608) + line("1.60", 608, 10, 200),
    ]
    expect(await read("application/pdf", pdfOf([page.join("")], { trailer: "/Info << /Title (Ferries) >>" }))).toEqual({
      title: "Ferries",
      text: "# Night ferries\n\nThe harbour ferry will run through the night from March, the city said on Tuesday, after a trial.\n\nFares stay as they are.\n\nAdult | 3.20\nChild | 1.60",
      publishedAt: undefined,
    })
    expect(Reflect.ownKeys(globalThis)).toEqual(globals)
  })

  it("reads to the stated number of pages, and says that there are more", async () => {
    const pages = Array.from({ length: contentLimits.pdfPages + 1 }, (_, at) => line(`Sheet ${at + 1}.`, 700))
    expect((await read("application/pdf", pdfOf(pages))).text).toMatch(
      /Sheet 500\.\n\n\[Only the first 500 of 501 pages were read\.\]$/,
    )
  })

  it.each([
    ["pdf-damaged", Buffer.from("%PDF-1.4\nnothing")],
    ["pdf-without-text", pdfOf(["0 0 9 9 re f"])],
    ["pdf-fonts", pdfOf(["BT /F 10 Tf 72 700 Td <4e2d6587> Tj ET"], { font: CHINESE_FONT("UniGB-UCS2-H") })],
    [
      "pdf-encrypted",
      pdfOf([line("a", 700)], {
        trailer: `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"1".repeat(64)}> /U <${"2".repeat(64)}> >>`,
      }),
    ],
  ])("refuses with %s", async (reason, body) => expect(await refusal("application/pdf", body)).toBe(reason))

  it("stops a stream that inflates past the limit on memory", async () => {
    const megabytes = deflateRawSync(Buffer.alloc(2 ** 24, " "), { finishFlush: constants.Z_FULL_FLUSH })
    const stream = Buffer.concat([Buffer.from("789c", "hex"), ...Array.from({ length: 100 }, () => megabytes)])
    expect(await refusal("application/pdf", pdfOf([stream], { filter: "FlateDecode" }))).toBe("pdf-too-large")
  })

  it.effect("stops at the limit on time, and reads the next one", () =>
    Effect.gen(function* () {
      const pdf = pdfOf([line("Hello", 700)])
      const slow = yield* Effect.forkChild(Effect.flip(reading("application/pdf", pdf)))
      yield* TestClock.adjust(`${contentLimits.seconds} seconds`)
      expect((yield* Fiber.join(slow)).reason).toBe("too-slow")
      expect((yield* reading("application/pdf", pdf)).text).toBe("Hello")
    }),
  )
})
