import { decodeHTML } from "entities/decode"
import { Tokenizer } from "htmlparser2"
import type { Steps } from "../../steps.ts"
import { contentLimits } from "../content-limits.ts"
import { ATTRIBUTES, type Element, lengthOf, tagSet, textOf } from "./tree.ts"

export interface Document {
  readonly root: Element
  /** The title, base, meta, time and JSON-LD elements, wherever they stand. */
  readonly metadata: ReadonlyArray<Element>
  /** The `href` of each link that has a fragment. */
  readonly fragmentLinks: ReadonlyArray<string>
  /** Whether it has the empty element that a script framework draws the page in. */
  readonly hasEmptyMount: boolean
  readonly hasScript: boolean
}

const BLOCKS = tagSet(
  "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure footer " +
    "form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table tbody td tfoot " +
    "th thead tr ul xmp",
)
const NOT_TEXT = tagSet(
  "audio base canvas datalist embed iframe input link map meta noembed noframes object rp rt script select source " +
    "style svg template textarea title video",
)
const VOID = tagSet("area base basefont br col embed frame hr img input link meta param source track wbr")
/** These make no element: the root stands for them. */
const FRAME = tagSet("html head body")
const METADATA = tagSet("title base meta time")
const MOUNT = /^(?:root|app|__next|__nuxt|react-root|app-root)$/
const TABLE = tagSet("table")
const TABLE_PARTS = tagSet("table caption thead tbody tfoot tr td th")

type ImpliedEnd = readonly [ends: ReadonlySet<string>, within: ReadonlySet<string>]

const implied = (starts: string, ends: string, within: ReadonlySet<string>): Array<[string, ImpliedEnd]> =>
  [...tagSet(starts)].map((start) => [start, [tagSet(ends), within]])

/**
 * HTML lets a page leave out many end tags. Each start tag here ends the open elements that it names, looking no
 * further out than the others. htmlparser2's own parser looks only at the innermost, and so would nest such lists.
 */
const IMPLIED_ENDS = new Map([
  ...implied("li", "li", tagSet("ul ol menu table")),
  ...implied("dt dd", "dt dd", tagSet("dl table")),
  ...implied("td th", "td th", TABLE),
  ...implied("tr", "tr td th caption colgroup", TABLE),
  ...implied("thead tbody tfoot", "thead tbody tfoot tr td th caption colgroup", TABLE),
  ...implied("h1 h2 h3 h4 h5 h6", "h1 h2 h3 h4 h5 h6", BLOCKS),
  ...implied("a", "a", BLOCKS),
  ...implied("rt rp", "rt rp", tagSet("ruby")),
  ...implied("option optgroup", "option optgroup", tagSet("select datalist")),
])
const PARAGRAPH_END: ImpliedEnd = [tagSet("p"), new Set([...BLOCKS, ...NOT_TEXT, "button"])]

const READ_ATTRIBUTES = new Set<string>(ATTRIBUTES)
const SLICE = 64 * 1024
const ignore = (): void => {}

/** A tree of what a reader could see, or the limit that the page passes. */
export function* parse(source: string): Steps<Document | "too-deep" | "too-large"> {
  if (source.length > contentLimits.htmlCharacters) return "too-large"
  // To a browser this opens a comment that the next ">" ends. The tokenizer would skip all up to "]]>".
  const html = source.replaceAll("<![CDATA[", "<![")
  const root: Element = { tag: "", attributes: {}, children: [], isBlock: true, length: 0 }
  const document = {
    root,
    metadata: [] as Array<Element>,
    fragmentLinks: [] as Array<string>,
    hasEmptyMount: false,
    hasScript: false,
  }
  const open: Array<Element> = [root]
  let current = root
  let [tag, name, value, text] = ["", "", "", ""]
  let attributes: Record<string, string> = {}
  let [elements, foreignDepth] = [0, 0]
  let refusal: "too-deep" | "too-large" | undefined

  // The tokenizer gives a run of text in many pieces, so it is cut from the page once, when it ends.
  let [textStart, textEnd] = [0, 0]
  const takeText = (next: number): void => {
    text += html.slice(textStart, textEnd)
    textStart = textEnd = next
  }

  const endText = (): void => {
    takeText(textEnd)
    if (text === "") return
    if (!NOT_TEXT.has(current.tag)) {
      if (text.includes("&")) text = decodeHTML(text)
      current.length += lengthOf(text)
    }
    current.children.push(text)
    text = ""
  }

  /** Ends the open element at that depth, and those inside it. */
  const endFrom = (depth: number): void => {
    endText()
    while (open.length > depth) {
      const ended = open.pop() ?? root
      current = open.at(-1) ?? root
      if (ended.tag === "svg" || ended.tag === "math") foreignDepth--
      if (ended.tag === "script" && ended.attributes["type"]?.startsWith("math/tex")) {
        ended.length = textOf(ended).length
      } else if (NOT_TEXT.has(ended.tag)) continue
      if (ended.length < 20 && MOUNT.test(ended.attributes["id"] ?? ended.tag)) document.hasEmptyMount = true
      current.children.push(ended)
      current.length += ended.length
      current.isBlock ||= ended.isBlock
    }
  }

  const endImplied = ([ends, within]: ImpliedEnd): void => {
    for (let depth = open.length - 1; depth > 0; depth--) {
      const each = open[depth]?.tag ?? ""
      if (ends.has(each)) endFrom(depth)
      else if (within.has(each)) return
    }
  }

  const start = (closesItself: boolean): void => {
    if (FRAME.has(tag)) return
    const isBlock = BLOCKS.has(tag)
    const impliedEnd = IMPLIED_ENDS.get(tag)
    endText()
    if (isBlock) endImplied(PARAGRAPH_END)
    if (impliedEnd !== undefined) endImplied(impliedEnd)
    open.push((current = { tag, attributes, children: [], isBlock, length: 0 }))
    document.hasScript ||= tag === "script" && attributes["type"] !== "application/ld+json"
    if (tag === "svg" || tag === "math") foreignDepth++
    else if (tag === "a" && attributes["href"]?.includes("#")) document.fragmentLinks.push(attributes["href"])
    else if (
      tag === "script" ? attributes["type"] === "application/ld+json" : METADATA.has(tag) && foreignDepth === 0
    ) {
      document.metadata.push(current)
    }
    if (open.length > contentLimits.htmlDepth + 1) refusal = "too-deep"
    if (++elements > contentLimits.htmlElements) refusal = "too-large"
    if (refusal !== undefined) tokenizer.pause()
    if (VOID.has(tag) || (closesItself && foreignDepth > 0)) endFrom(open.length - 1)
  }

  const end = (ended: string): void => {
    for (let depth = open.length - 1; depth > 0; depth--) {
      const each = open[depth]?.tag
      if (each === ended) return endFrom(depth)
      // A stray end tag in a cell does not end its table.
      if (each === "table" || ((each === "td" || each === "th") && !TABLE_PARTS.has(ended))) break
    }
    // Browsers make a line break of these.
    if (ended !== "p" && ended !== "br") return
    tag = "br"
    attributes = {}
    start(true)
  }

  // Most entities are in attributes that are never read, and the tokenizer is far faster when it leaves them alone.
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      ontext: (from, to) => {
        if (from !== textEnd) takeText(from)
        textEnd = to
      },
      onopentagname: (from, to) => {
        tag = html.slice(from, to).toLowerCase()
        attributes = {}
      },
      onattribname: (from, to) => (name = html.slice(from, to).toLowerCase()),
      onattribdata: (from, to) => (value += html.slice(from, to)),
      onattribend: () => {
        if (READ_ATTRIBUTES.has(name)) attributes[name] ??= value
        value = ""
      },
      onopentagend: () => start(false),
      onselfclosingtag: () => start(true),
      onclosetag: (from, to) => end(html.slice(from, to).toLowerCase()),
      isInForeignContext: () => foreignDepth > 0,
      onattribentity: ignore,
      ontextentity: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: () => endFrom(1),
    },
  )
  for (let from = 0; from < html.length; from += SLICE) {
    tokenizer.write(html.slice(from, from + SLICE))
    if (refusal !== undefined) return refusal
    yield
  }
  tokenizer.end()
  return document
}
