import { decodeHTML, decodeHTMLAttribute } from "entities/decode"
import { Parser } from "htmlparser2"
import { contentLimits } from "../content-limits.ts"

/** Work that pauses often, so that whoever runs it can let the event loop turn. */
export type Steps<A> = Generator<void, A, void>

export type Node = Element | string

export interface Element {
  readonly tag: string
  /** As written: read one with `attribute` if it may hold entities. */
  readonly attributes: Readonly<Record<string, string | undefined>>
  readonly children: Array<Node>
  /** Whether it is, or holds, an element that starts a new line. */
  isBlock: boolean
  /** The length of its text. */
  length: number
}

export interface Document {
  readonly root: Element
  /** The title, base, meta, time and JSON-LD elements, wherever they stand. */
  readonly metadata: ReadonlyArray<Element>
  /** The `href` of each link that has a fragment. */
  readonly fragmentLinks: ReadonlyArray<string>
}

export const tagSet = (names: string): ReadonlySet<string> => new Set(names.split(" "))

const BLOCKS = tagSet(
  "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure " +
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table tbody td " +
    "tfoot th thead tr ul xmp",
)
const NOT_TEXT = tagSet(
  "audio base canvas datalist embed iframe input link map meta noembed noframes object rp rt script select source " +
    "style svg template textarea title video",
)
const METADATA = tagSet("title base meta time")
const SLICE = 64 * 1024

export const attribute = (element: Element, name: string): string | undefined => {
  const value = element.attributes[name]
  return value?.includes("&") ? decodeHTMLAttribute(value) : value
}

export const textOf = (node: Node): string => (typeof node === "string" ? node : node.children.map(textOf).join(""))

/** The first element inside `element` that passes the test. */
export const find = (element: Element, test: (each: Element) => boolean): Element | undefined => {
  for (const child of element.children) {
    const found = typeof child === "string" ? undefined : test(child) ? child : find(child, test)
    if (found !== undefined) return found
  }
  return undefined
}

/** A tree of what a reader could see, or the limit that the page passes. */
export function* parse(source: string): Steps<Document | "too-deep" | "too-large"> {
  // To a browser this opens a comment that the next ">" ends. The parser would skip all up to "]]>".
  const html = source.replaceAll("<![CDATA[", "<![")
  const root: Element = { tag: "", attributes: {}, children: [], isBlock: true, length: 0 }
  const metadata: Array<Element> = []
  const fragmentLinks: Array<string> = []
  const ancestors: Array<Element> = []
  let current = root
  let text = ""
  let elements = 0
  let refusal: "too-deep" | "too-large" | undefined

  const endText = (): void => {
    if (text === "") return
    if (!NOT_TEXT.has(current.tag)) {
      if (text.includes("&")) text = decodeHTML(text)
      current.length += text.trim().length
    }
    current.children.push(text)
    text = ""
  }

  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    endText()
    ancestors.push(current)
    current = { tag, attributes, children: [], isBlock: BLOCKS.has(tag), length: 0 }
    if (tag === "a") {
      if (attributes["href"]?.includes("#")) fragmentLinks.push(attributes["href"])
    } else if (tag === "script" ? attributes["type"] === "application/ld+json" : METADATA.has(tag)) {
      if (tag !== "title" || !ancestors.some((each) => each.tag === "svg")) metadata.push(current)
    }
    if (ancestors.length > contentLimits.htmlDepth) refusal = "too-deep"
    if (++elements > contentLimits.htmlElements) refusal = "too-large"
    if (refusal !== undefined) parser.pause()
  }

  const onclosetag = (): void => {
    endText()
    const closed = current
    current = ancestors.pop() ?? root
    const isFormula = closed.tag === "script" && closed.attributes["type"]?.startsWith("math/tex")
    if (closed === root || (NOT_TEXT.has(closed.tag) && !isFormula)) return
    if (isFormula) closed.length = textOf(closed).length
    current.children.push(closed)
    current.length += closed.length
    current.isBlock ||= closed.isBlock
  }

  // Most entities are in attributes that are never read, and the parser is far faster when it leaves them alone.
  const parser = new Parser({ onopentag, onclosetag, ontext: (piece) => (text += piece) }, { decodeEntities: false })
  for (let start = 0; start < html.length; start += SLICE) {
    parser.write(html.slice(start, start + SLICE))
    if (refusal !== undefined) return refusal
    yield
  }
  parser.end()
  do onclosetag()
  while (ancestors.length > 0)
  return { root, metadata, fragmentLinks }
}
