import { MIMEType } from "node:util"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { toIsoDate } from "../../../domain/text/dates.ts"
import { contentLimits } from "../../../domain/pages/content-limits.ts"
import { runSteps } from "../../../domain/steps.ts"
import { UnreadableContent } from "./unreadable.ts"

export interface Body {
  /** Where the body came from, after any redirects. */
  readonly url: string
  readonly contentType: string | undefined
  readonly bytes: Uint8Array
}

export interface Content {
  readonly title: string | undefined
  readonly text: string
  /** In ISO 8601. */
  readonly publishedAt: string | undefined
}

type Format = "html" | "text" | "pdf"

const parseType = Option.liftThrowable((contentType: string) => new MIMEType(contentType))

// A header that was sent twice arrives joined by a comma.
const typeOf = (contentType = ""): MIMEType | undefined =>
  Option.getOrUndefined(parseType(contentType.replace(/^.*,(?= *[\w-]+\/)/, "")))

const FORMATS: ReadonlyArray<readonly [RegExp, Format | "unstated"]> = [
  [/^(?:text\/html|application\/xhtml\+xml)$/, "html"],
  [/^application\/(?:x-)?pdf$/, "pdf"],
  [
    /^text\/(?!event-stream$)|^application\/(?:.+\+)?(?:json|xml|(?:x-)?(?:ndjson|yaml|toml|javascript|markdown|sh|sql|tex))$/,
    "text",
  ],
  // Many servers send PDFs as this.
  [/^(?:application|binary)\/octet-stream$/, "unstated"],
]

const statedFormat = (type: MIMEType | undefined): Format | "unstated" | undefined =>
  type === undefined ? "unstated" : FORMATS.find(([essence]) => essence.test(type.essence))?.[1]

/** Whether a body of this Content-Type could become text, so that any other is refused before it is read. */
export const isReadableType = (contentType: string | undefined): boolean =>
  statedFormat(typeOf(contentType)) !== undefined

const formatOf = (type: MIMEType | undefined, bytes: Uint8Array): Format | undefined => {
  const stated = statedFormat(type)
  const start = String.fromCharCode(...bytes.subarray(0, 512))
  if (stated !== undefined && start.startsWith("%PDF-")) return "pdf"
  // What stands in place of a PDF is often a page that says why.
  if (stated !== "unstated" && stated !== "pdf") return stated
  if (/^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--)/i.test(start)) return "html"
  return stated === "pdf" ? stated : start.includes("\0") ? undefined : "text"
}

const readHtml = Effect.fnUntraced(function* (html: string, url: string) {
  const { extract } = yield* Effect.promise(() => import("../../../domain/pages/html/index.ts"))
  const page = yield* runSteps(extract(html, url))
  if (typeof page === "string") return yield* new UnreadableContent({ reason: page })
  const now = yield* Clock.currentTimeMillis
  return {
    title: page.title,
    text: page.text,
    publishedAt: page.dates.map((date) => toIsoDate(date, now)).find(Boolean),
  }
})

/** A body as text: HTML's main content as Markdown, a PDF's paragraphs, or text as it is. The caller checks for junk. */
export const readContent: (body: Body) => Effect.Effect<Content, UnreadableContent> = Effect.fnUntraced(
  function* ({ url, contentType, bytes }: Body) {
    const type = typeOf(contentType)
    const format = formatOf(type, bytes)
    if (format === undefined) return yield* new UnreadableContent({ reason: "unsupported-type" })
    if (format === "pdf") {
      const { readPdf } = yield* Effect.promise(() => import("./pdf.ts"))
      return { ...(yield* readPdf(bytes)), publishedAt: undefined }
    }
    const { decodeText } = yield* Effect.promise(() => import("./decode.ts"))
    const text = decodeText(bytes, type?.params.get("charset") ?? undefined, format)
    return format === "html" ? yield* readHtml(text, url) : { title: undefined, text, publishedAt: undefined }
  },
  Effect.timeoutOrElse({
    duration: `${contentLimits.seconds} seconds`,
    orElse: () => Effect.fail(new UnreadableContent({ reason: "too-slow" })),
  }),
)
