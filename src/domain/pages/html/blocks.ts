import type { Steps } from "../../steps.ts"
import { formulaOf } from "./formula.ts"
import { makeHintReader } from "./hints.ts"
import { dataRows } from "./table.ts"
import { type Element, find, lengthOf, type Node } from "./tree.ts"
import { isHeading, isPermalink, isUnseen } from "./visible.ts"

/** An element that holds blocks: those from `start` up to `end`. */
export interface Region {
  readonly element: Element
  readonly parent: Region | undefined
  /** Its place in `Layout.regions`. */
  readonly index: number
  readonly hints: number
  /** The link that it is, or is in. */
  readonly link: Element | undefined
  readonly start: number
  end: number
}

/** What is kept or dropped as one: a run of text, a piece of code or a table of data. */
export interface Block {
  readonly kind: "text" | "heading" | "code" | "table"
  readonly region: Region
  readonly nodes: ReadonlyArray<Node>
  readonly text: string
  /** The shares of its text that are in links, in links within the page, and in bold. */
  readonly linked: number
  readonly linkedWithin: number
  readonly bold: number
  readonly links: number
  /** The hints of the inline elements that hold much of its text. */
  readonly hints: number
  /** The elements whose ids lead to it, outermost first. */
  readonly anchors: ReadonlyArray<Element>
}

export interface Layout {
  readonly blocks: ReadonlyArray<Block>
  /** Parents come before their children. */
  readonly regions: ReadonlyArray<Region>
}

const NO_ANCHORS: ReadonlyArray<Element> = []

export const idOf = ({ tag, attributes }: Element): string | undefined =>
  attributes["id"] || (tag === "a" ? attributes["name"] : undefined)

/** Older pages part their paragraphs with two line breaks, or in Chinese with one and an indent. */
const paragraphsOf = (nodes: ReadonlyArray<Node>): Array<Array<Node>> => {
  const paragraphs: Array<Array<Node>> = [[]]
  let breaks = 0
  for (const node of nodes) {
    const isText = typeof node === "string"
    if (!isText && node.tag === "br") breaks++
    else if (!isText || node.trim() !== "") {
      if (breaks > 1 || (breaks === 1 && isText && /^[\t\n\r ]*\u3000/.test(node))) paragraphs.push([])
      breaks = 0
    }
    paragraphs.at(-1)?.push(node)
  }
  return paragraphs
}

/** Cuts a page into blocks, and takes what cannot be seen out of the tree. */
export function* layOut(root: Element): Steps<Layout> {
  const blocks: Array<Block> = []
  const regions: Array<Region> = []
  const hintsOf = makeHintReader()
  let anchors: Array<Element> = []
  let run = { isTitle: false, text: "", linked: 0, linkedWithin: 0, bold: 0, links: 0 }

  const noteAnchor = (element: Element): void => {
    if (idOf(element)) anchors.push(element)
  }

  const measure = (node: Node): void => {
    if (typeof node === "string") {
      run.text += node
      return
    }
    // An id in the middle of a paragraph is for the way back from a footnote.
    if (run.isTitle || run.text.length < 3) noteAnchor(node)
    const { tag, attributes, length } = node
    if (length > 0 && (isUnseen(node, root.length) || (tag === "a" && isPermalink(node, run.isTitle)))) {
      node.children.length = node.length = 0
    } else if (tag === "a" && attributes["href"] !== undefined) {
      run.links++
      run.linked += length
      if (attributes["href"].startsWith("#")) run.linkedWithin += length
    } else if (tag === "b" || tag === "strong") run.bold += length
    if (node.isBlock || tag === "br") run.text += " "
    const formula = formulaOf(node)
    if (formula !== undefined) run.text += formula
    else for (const child of node.children) measure(child)
  }

  const add = (kind: Block["kind"], region: Region, nodes: ReadonlyArray<Node>): void => {
    if (nodes.length === 0) return
    const isTitle = kind === "heading" || region.element.tag === "dt"
    run = { isTitle, text: "", linked: 0, linkedWithin: 0, bold: 0, links: 0 }
    for (const node of nodes) measure(node)
    const text = run.text.trim()
    if (text === "") return
    let length = 0
    let hints = 0
    for (const node of nodes) length += typeof node === "string" ? lengthOf(node) : node.length
    for (const node of nodes) if (typeof node !== "string" && node.length > length / 3) hints |= hintsOf(node)
    const share = (part: number): number => Math.min(1, part / (length || 1))
    blocks.push({
      kind,
      region,
      nodes,
      text,
      linked: region.link ? 1 : share(run.linked),
      linkedWithin: share(run.linkedWithin),
      bold: share(run.bold),
      links: run.links,
      hints,
      anchors: anchors.length > 0 ? anchors : NO_ANCHORS,
    })
    if (anchors.length > 0) anchors = []
  }

  const open: Array<{ readonly region: Region; next: number }> = []
  const enter = (element: Element, parent: Region | undefined): void => {
    const { tag, children, attributes } = element
    const link = tag === "a" && attributes["href"]?.startsWith("#") === false ? element : parent?.link
    const start = blocks.length
    const region = { element, parent, index: regions.length, hints: hintsOf(element), link, start, end: start }
    regions.push(region)
    noteAnchor(element)
    const kind = wholeKind(element)
    if (kind !== undefined) add(kind, region, children)
    open.push({ region, next: kind === undefined ? 0 : children.length })
  }

  enter(root, undefined)
  for (let top = open.at(-1), steps = 1; top !== undefined; top = open.at(-1), steps++) {
    const { region, next: from } = top
    const { children } = region.element
    let child = children[top.next]
    while (child !== undefined && (typeof child === "string" || !child.isBlock)) child = children[++top.next]
    const only = children[from]
    if (top.next - from > 1 || typeof only !== "string" || only.trim() !== "") {
      for (const paragraph of paragraphsOf(children.slice(from, top.next))) add("text", region, paragraph)
    }
    top.next++
    if (child === undefined) {
      region.end = blocks.length
      open.pop()
    } else if (child.length === 0) noteAnchor(child)
    else if (!isUnseen(child, root.length)) enter(child, region)
    if (steps % 2_000 === 0) yield
  }
  return { blocks, regions }
}

/** The kind of block that the whole element makes, whatever it holds. */
const wholeKind = (element: Element): Block["kind"] | undefined => {
  const { tag, attributes, length } = element
  // A heading that was never closed holds the rest of the page.
  if (isHeading(tag)) return length < 500 ? "heading" : undefined
  if (tag === "pre" || tag === "xmp") return "code"
  if (tag === "code" && (attributes["class"] !== undefined || find(element, () => true)?.tag === "pre")) return "code"
  return tag === "table" && dataRows(element) !== undefined ? "table" : undefined
}
