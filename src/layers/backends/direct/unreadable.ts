import * as Data from "effect/Data"
import { contentLimits } from "../../../domain/pages/content-limits.ts"

const EXPLANATIONS = {
  "unsupported-type": "it is not HTML, text, JSON or a PDF",
  "needs-script": "a script draws its content",
  "too-deep": `its HTML is nested more than ${contentLimits.htmlDepth} deep`,
  "too-large": `its HTML has more than ${contentLimits.htmlElements} elements or ${contentLimits.htmlCharacters} characters`,
  "too-slow": `it took more than ${contentLimits.seconds} seconds to turn into text`,
  "pdf-too-large": `the PDF needs more than ${contentLimits.pdfMegabytes} MB of memory`,
  "pdf-encrypted": "the PDF needs a password",
  "pdf-damaged": "the PDF is damaged",
  "pdf-without-text": "the PDF holds no text, as with a scan",
  "pdf-fonts": "the PDF's fonts do not say which characters they show",
  "pdf-reader-failed": "the PDF reader could not start",
}

/** A body that cannot be turned into text here. A vendor may still be able to read the page. */
export class UnreadableContent extends Data.TaggedError("UnreadableContent")<{
  readonly reason: keyof typeof EXPLANATIONS
}> {
  override get message(): string {
    return EXPLANATIONS[this.reason]
  }
}
