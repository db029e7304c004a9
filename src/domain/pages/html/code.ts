import type { Block } from "./blocks.ts"
import { longestRun } from "./inline.ts"
import { type Element, find, type Node } from "./tree.ts"

const LANGUAGE =
  /(?:^| )(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode |hljs (?!language-))([\w+#-]{1,20})/
const NO_LANGUAGE = /^(?:default|none|text|plain(?:text)?|txt|undefined|wrap\w*|container)$/

const statedLanguage = ({ attributes }: Element): string | undefined =>
  /^[\w+#-]{1,20}$/.exec(attributes["data-language"] ?? attributes["data-lang"] ?? "")?.[0] ??
  LANGUAGE.exec(attributes["class"] ?? "")?.[1]

/** Highlighters name the language on the code, on its `<pre>`, or on one of the two elements around that. */
const languageOf = ({ region }: Block): string => {
  const { element, parent } = region
  const places = [find(element, ({ tag }) => tag === "code"), element, parent?.element, parent?.parent?.element]
  const language = places.map((place) => place && statedLanguage(place)).find(Boolean) ?? ""
  return NO_LANGUAGE.test(language) ? "" : language.toLowerCase()
}

const codeOf = (nodes: ReadonlyArray<Node>): string => {
  const pieces: Array<string> = []
  let owesBreak = false
  const write = (node: Node): void => {
    if (typeof node === "string" || node.tag === "br") {
      const piece = typeof node === "string" ? node : "\n"
      if (owesBreak && !/^\r?\n/.test(piece) && pieces.at(-1)?.endsWith("\n") === false) pieces.push("\n")
      owesBreak = false
      pieces.push(piece)
      return
    }
    // Some give each line, or each version of a sample, an element and no line break.
    const isLine =
      node.isBlock ||
      (node.tag === "code" && node.attributes["class"]?.includes("lang") === true) ||
      /(?:^| )(?:code-)?line(?: |$)/.test(node.attributes["class"] ?? "")
    owesBreak ||= isLine
    node.children.forEach(write)
    owesBreak ||= isLine
  }
  nodes.forEach(write)
  return pieces.join("")
}

export const writeCodeBlock = (block: Block): string => {
  const code = codeOf(block.nodes)
    .replace(/\r\n?/g, "\n")
    .replaceAll("\xa0", " ")
    .replace(/^\s*\n/, "")
    .trimEnd()
  const fence = "`".repeat(Math.max(3, longestRun(code) + 1))
  return `${fence}${languageOf(block)}\n${code}\n${fence}`
}
