import type { Steps } from "../../steps.ts"
import { type Block, layOut, type Region } from "./blocks.ts"
import { FURNITURE } from "./hints.ts"
import { writeMarkdown } from "./markdown.ts"
import { readMetadata } from "./metadata.ts"
import { parse } from "./parse.ts"
import { selectContent } from "./select.ts"
import { type Structure, structureOf } from "./structure.ts"
import { lengthOf } from "./tree.ts"

export interface Extracted {
  readonly title: string | undefined
  /** The main content, as Markdown. */
  readonly text: string
  /** The page's dates of publication as it spells them, the most trusted first. */
  readonly dates: ReadonlyArray<string>
}

/** A script shell has no more letters than this, from its menus and footer. */
const SHELL_TEXT = 200

/** A menu or a footer, which stand around every page of a site. */
const isFrame = ({ region, text, linked }: Block): boolean => {
  let around: Region | undefined = region
  while (around !== undefined && (around.hints & FURNITURE) === 0) around = around.parent
  return text.includes("©") || (around !== undefined && (linked > 0.5 || around.element.tag === "footer"))
}

const DAY = /(?:19|20)\d\d[-/.年]\d\d?[-/.月]\d\d?|\b(?:\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8}\.? \d\d?),? (?:19|20)\d\d/
const NOT_PUBLISHED = /updat|modif|review|edited|更新|修改|[.。!?]$/i

/** Many pages give their date only in a short line under the headline. */
const bylineDates = ({ blocks, headline }: Structure): Array<string> =>
  blocks
    .slice(headline + 1, headline < 0 ? 0 : headline + 4)
    .flatMap(
      ({ kind, text }) =>
        (kind === "text" && text.length < 150 && !NOT_PUBLISHED.test(text) && DAY.exec(text)?.[0]) || [],
    )

/** The main content of an HTML page, or why there is none to give. */
export function* extract(html: string, url: string): Steps<Extracted | "too-deep" | "too-large" | "needs-script"> {
  const document = yield* parse(html)
  if (typeof document === "string") return document
  const metadata = readMetadata(document, url)
  const page = yield* structureOf(yield* layOut(document.root), metadata)
  const blocks = yield* selectContent(page)
  const isBare = document.hasEmptyMount || (document.hasScript && blocks.every(isFrame))
  if (isBare && blocks.reduce((sum, { text }) => sum + lengthOf(text), 0) < SHELL_TEXT) return "needs-script"
  const text = yield* writeMarkdown(blocks, page.regions, metadata.targets, metadata.base)
  return {
    title: metadata.title ?? page.blocks[page.headline]?.text,
    text,
    dates: [...metadata.dates, ...bylineDates(page)],
  }
}
