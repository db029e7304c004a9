import type { Steps } from "../../steps.ts"
import { slugOf } from "../fragments.ts"
import { type Block, idOf, type Region } from "./blocks.ts"
import { writeCodeBlock } from "./code.ts"
import { type InlineContext, makeLinkResolver, writeInline } from "./inline.ts"
import { dataRows, writeTable } from "./table.ts"
import { attribute, type Element, find, type Node } from "./tree.ts"

/** A list item, quotation or definition: something that puts a mark before its lines. */
interface Container {
  readonly parent: Container | undefined
  /** The outermost list that it is in. Items of one list need no blank line between them. */
  readonly list: Region | undefined
  readonly marker: string
  /** What stands before each line but its first, its parents' part included. */
  readonly indent: string
  hasStarted: boolean
}

// Past these, text gets no more marks, or they could outweigh it many times.
const WIDEST_INDENT = 16
const LONGEST_INDENTED = 200_000

const containersOf = (regions: ReadonlyArray<Region>): Array<Container | undefined> => {
  const containers: Array<Container | undefined> = []
  const numbers = new Map<Region, number>()
  const withTerms = new Set<Region | undefined>()
  const markerOf = ({ element, parent }: Region): string | undefined => {
    if (element.tag === "blockquote") return "> "
    if (element.tag === "dt") withTerms.add(parent)
    // With no term, it is only there for the indentation.
    if (element.tag === "dd") return withTerms.has(parent) ? ": " : undefined
    if (element.tag !== "li") return undefined
    if (parent?.element.tag !== "ol") return "- "
    const stated = element.attributes["value"] ?? (numbers.has(parent) ? "" : parent.element.attributes["start"])
    const number = /^\d{1,9}$/.test(stated ?? "") ? Number(stated) : (numbers.get(parent) ?? 0) + 1
    numbers.set(parent, number)
    return `${number}. `
  }
  for (const region of regions) {
    const parent = region.parent && containers[region.parent.index]
    const marker = (parent?.indent.length ?? 0) >= WIDEST_INDENT ? undefined : markerOf(region)
    if (marker === undefined) containers.push(parent)
    else {
      const indent = (parent?.indent ?? "") + (marker === "> " ? marker : " ".repeat(marker.length))
      const list = region.element.tag === "li" ? (parent?.list ?? region.parent) : undefined
      containers.push({ parent, list, marker, indent, hasStarted: false })
    }
  }
  return containers
}

/** What stands before the next line in a container: the markers of those that it starts. */
const startLine = (container: Container | undefined): string => {
  if (container === undefined || container.hasStarted) return container?.indent ?? ""
  container.hasStarted = true
  return startLine(container.parent) + container.marker
}

const isTerm = ({ region }: Block): boolean =>
  region.element.tag === "dt" || (region.parent?.element.tag === "dt" && region.parent.end - region.parent.start === 1)

const idsOf = (anchors: ReadonlyArray<Element>): Array<string> =>
  anchors.map((anchor) => idOf(anchor) ?? "").filter((id) => /^[^\s{}]{1,200}$/.test(id))

/** The id to write after a heading or a term: one that the page links to, or else its own, unless its slug does as well. */
const anchorOf = ({ kind, text, anchors, region }: Block, targets: ReadonlySet<string>): string | undefined => {
  if (anchors.length === 0) return undefined
  const slug = kind === "heading" ? slugOf(text.replace(/\s+/g, " ")) : undefined
  const ids = idsOf(anchors)
  const linked = ids.findLast((id) => id !== slug && targets.has(id))
  if (linked !== undefined || (slug !== undefined && ids.includes(slug))) return linked
  // The id of a wrapper, such as `content`, does not name a section.
  const near = anchors.filter(
    ({ tag, attributes }) => /^(?:a|span|section)$/.test(tag) || attributes["class"] === "section",
  )
  return idsOf([...near, region.element]).at(-1)
}

/** In a table, a picture alone in its cell is a value, such as a tick for "yes". */
const pictureIn = (cell: Element): string => {
  const picture = find(cell, ({ tag }) => tag === "img")
  return (picture && attribute(picture, "alt")) ?? ""
}

// Text that Markdown would take for a heading, a quotation, a fence or a rule.
const BLOCK_MARKUP = /^(?=#{1,6} |>|~~~|[-=]+$|: |\{#)/gm

const writeBlock = (block: Block, targets: ReadonlySet<string>, targetOf: InlineContext["targetOf"]): string => {
  const { kind, nodes, region } = block
  const oneLine = (part: ReadonlyArray<Node>, context: InlineContext): string =>
    writeInline(part, context).replace(/\n+/g, " ")
  // A link around several blocks, such as a card, is written on its heading.
  const target =
    region.link &&
    (kind === "heading" || region.parent?.link === undefined || block.bold === 1) &&
    targetOf(region.link)
  const linked = (text: string): string => (target && !text.includes("\n") ? `[${text}](${target})` : text)
  if (kind === "heading" || (kind === "text" && isTerm(block))) {
    // A heading is bold already, and one that links to itself needs no link.
    const open = (kind === "heading" ? "*" : "") + (target || (kind === "heading" && block.linkedWithin > 0) ? "[" : "")
    const text = linked(oneLine(nodes, { targetOf, open }))
    const anchor = anchorOf(block, targets)
    const hashes = kind === "heading" ? `${"#".repeat(Number(region.element.tag[1]))} ` : ""
    return text && hashes + text + (anchor === undefined ? "" : ` {#${anchor}}`)
  }
  const context = { targetOf, open: target ? "[" : "" }
  if (kind === "code") return writeCodeBlock(block)
  if (kind === "text") return linked(writeInline(nodes, context).replace(BLOCK_MARKUP, "\\"))
  const caption = nodes.filter((node) => typeof node !== "string" && node.tag === "caption")
  const table = writeTable(
    dataRows(region.element) ?? [],
    (cell) => oneLine(cell.children, context) || oneLine([pictureIn(cell)], context),
  )
  return `${oneLine(caption, context)}\n\n${table}`.trimStart()
}

/** Writes blocks as Markdown. `targets` are the ids that the page links to. */
export function* writeMarkdown(
  blocks: ReadonlyArray<Block>,
  regions: ReadonlyArray<Region>,
  targets: ReadonlySet<string>,
  base: string,
): Steps<string> {
  const containers = containersOf(regions)
  const targetOf = makeLinkResolver(base)
  const parts: Array<string> = []
  let previous: Container | undefined
  for (const [index, block] of blocks.entries()) {
    if (index % 500 === 499) yield
    const text = writeBlock(block, targets, targetOf)
    if (text === "") continue
    const container = text.length < LONGEST_INDENTED ? containers[block.region.index] : undefined
    let shared = container
    while (shared?.hasStarted === false) shared = shared.parent
    const isNextItem = container?.list !== undefined && container.list === previous?.list && !container.hasStarted
    if (parts.length > 0) parts.push(isNextItem ? "\n" : `\n${shared?.indent.trimEnd() ?? ""}\n`)
    const isNamed = block.kind === "heading" || isTerm(block)
    const anchor = isNamed ? undefined : idsOf(block.anchors).findLast((id) => targets.has(id))
    if (anchor !== undefined) parts.push(`${shared?.indent ?? ""}{#${anchor}}\n`)
    const indent = container?.indent ?? ""
    const indented = indent && text.replace(/\n(\n?)/g, (_, blank) => `\n${blank && `${indent.trimEnd()}\n`}${indent}`)
    parts.push(startLine(container), indented || text)
    previous = container
  }
  return parts.join("")
}
