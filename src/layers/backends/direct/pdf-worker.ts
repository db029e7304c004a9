// Runs in a thread of its own: takes a PDF's bytes as its data, and posts one reply.
import { parentPort, workerData } from "node:worker_threads"
import "./pdf-polyfills.ts"
import { getDocument } from "unpdf/pdfjs"
import { contentLimits } from "../../../domain/pages/content-limits.ts"
import { type Line, linesOf, paragraphsOf } from "../../../domain/pages/pdf-text.ts"

export interface PdfText {
  readonly title: string | undefined
  readonly text: string
}

export type PdfReply = PdfText | "pdf-encrypted" | "pdf-damaged" | "pdf-without-text" | "pdf-fonts"

let lacksCharacterMap = false

/** PDF.js asks this for data that it does not carry. Without a character map, it would leave a font's text out. */
class BinaryDataFactory {
  fetch({ kind }: { readonly kind: string }): Promise<never> {
    lacksCharacterMap ||= kind === "cMapUrl"
    return Promise.reject(new Error("Not bundled."))
  }
}

const read = async (data: Uint8Array): Promise<PdfReply> => {
  const options = { verbosity: 0, useSystemFonts: true, useWasm: false, useWorkerFetch: false, BinaryDataFactory }
  const pdf = await getDocument({ data, ...options }).promise
  const pages: Array<Array<Line>> = []
  while (pages.length < Math.min(pdf.numPages, contentLimits.pdfPages)) {
    const page = await pdf.getPage(pages.length + 1)
    const { items } = await page.getTextContent()
    if (lacksCharacterMap) return "pdf-fonts"
    pages.push(linesOf(items.filter((item) => "str" in item)))
    page.cleanup()
  }
  const text = paragraphsOf(pages)
  if (text === "") return "pdf-without-text"
  const { info } = await pdf.getMetadata()
  const title = "Title" in info && typeof info.Title === "string" ? info.Title.trim() : ""
  const cut =
    pages.length < pdf.numPages ? `\n\n[Only the first ${pages.length} of ${pdf.numPages} pages were read.]` : ""
  return { title: title || undefined, text: text + cut }
}

const failureOf = (error: unknown): PdfReply =>
  error instanceof Error && error.name === "PasswordException" ? "pdf-encrypted" : "pdf-damaged"

parentPort?.postMessage(await read(workerData).catch(failureOf))
