import { formulaOf } from "./formula.ts"
import { attribute, type Element, type Node, tagSet, textOf } from "./tree.ts"

export interface InlineContext {
  readonly targetOf: (link: Element) => string | undefined
  /** The marks that are open, which must not open again. */
  readonly open: string
}

const CODE = tagSet("code kbd samp tt")
const EMPHASIS = new Map(Object.entries({ b: "**", strong: "**", i: "*", em: "*", del: "~~", s: "~~", strike: "~~" }))
const URL_CHARACTERS = 2_000
const ALL_URL_CHARACTERS = 8_000_000

/** Makes the function that gives a link's absolute address, if a reader can follow it. */
export const makeLinkResolver = (base: string): InlineContext["targetOf"] => {
  // Short links on a long base could otherwise make the text hundreds of times as large as the page.
  let left = ALL_URL_CHARACTERS
  return (link) => {
    const href = attribute(link, "href")?.trim()
    const url = href && href !== "#" && left > 0 ? URL.parse(href, base)?.href : undefined
    left -= url?.length ?? 0
    if (url === undefined || url.length > URL_CHARACTERS || !/^(?:https?|ftp|mailto):/.test(url)) return undefined
    return url.replace(/[() ]/g, (character) => `%${character.charCodeAt(0).toString(16)}`)
  }
}

// Only what Markdown would take for markup: a tag, a link, code, or a mark that opens emphasis and is closed later.
const MARKUP = /<(?=[A-Za-z/][^<>]{0,80}>)|\](?=\()|`|\\(?=[\\`*_[\]<])|\*(?=[^\s*][^*]{0,80}\*)/g
const NEEDS_WORK = /[^\S ]| {2}|[<\]`\\*\xad]/
// A line break in the source is no space between Chinese or Japanese characters.
const BREAK_IN_CJK = /(?<=[\u3001-\u9fff\uff00-\uffef])[\t\r ]*\n\s*(?=[\u3001-\u9fff\uff00-\uffef])/g

const writeText = (text: string): string =>
  NEEDS_WORK.test(text)
    ? text
        .replace(BREAK_IN_CJK, "")
        .replace(/\s\s+|[^\S ]/g, " ")
        .replaceAll("\xad", "")
        .replace(MARKUP, "\\$&")
    : text

/** Puts marks around text, and leaves its outer spaces outside them. */
const wrap = (text: string, before: string, after: string): string => {
  const core = text.trim()
  if (core === "") return text
  const start = text.length - text.trimStart().length
  return text.slice(0, start) + before + core + after + text.slice(start + core.length)
}

export const longestRun = (text: string): number =>
  text.includes("`") ? (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0) : 0

const writeCode = (element: Element): string => {
  const code = textOf(element).replace(/\s+/g, " ")
  const ticks = "`".repeat(longestRun(code) + 1)
  return ticks.length > 1 ? wrap(code, `${ticks} `, ` ${ticks}`) : wrap(code, ticks, ticks)
}

const writeFormula = (tex: string): string =>
  wrap(
    tex
      .replace(/\s+/g, " ")
      .trim()
      .replace(/^\{\\(?:display|text)style (.*)\}$/, "$1"),
    "$",
    "$",
  )

const writeElement = (element: Element, context: InlineContext): string => {
  const { tag, children } = element
  if (tag === "br") return "\n"
  const formula = formulaOf(element)
  if (formula !== undefined) return writeFormula(formula)
  // A picture's description is text only where it stands for a symbol, as an emoji's does.
  if (tag === "img") return /^\p{Extended_Pictographic}.{0,8}$/u.exec(attribute(element, "alt") ?? "")?.[0] ?? ""
  if (CODE.has(tag)) return writeCode(element)
  const mark = tag === "a" ? "[" : EMPHASIS.get(tag)
  if (mark === undefined || context.open.includes(mark.charAt(0))) {
    const text = writeNodes(children, context)
    // Without a mark, 10<sup>3</sup> would read as 103.
    if (tag === "sup" && element.length < 10 && /^[-−+]?\w+$/.test(text) && !/^(?:st|nd|rd|th|TM)$/.test(text))
      return `^${text}`
    return element.isBlock ? `\n${text}\n` : text
  }
  const text = writeNodes(children, { ...context, open: context.open + mark })
  if (tag !== "a")
    return text.includes("\n") ? text.replace(/.+/g, (line) => wrap(line, mark, mark)) : wrap(text, mark, mark)
  const target = context.targetOf(element)
  return target === undefined ? text : wrap(text.replaceAll("\n", " "), "[", `](${target})`)
}

const writeNodes = (nodes: ReadonlyArray<Node>, context: InlineContext): string => {
  let text = ""
  let last = ""
  for (const node of nodes) {
    const next = typeof node === "string" ? writeText(node) : writeElement(node, context)
    if (next === "") continue
    // Editors cut one bold phrase into many elements, whose marks would run together.
    const joins = typeof node !== "string" && last.endsWith("**") && next.startsWith("**")
    text += joins ? last.slice(0, -2) : last
    last = joins ? next.slice(2) : next
  }
  return text + last
}

/** A run of text as Markdown, with a line for each `<br>`. */
export const writeInline = (nodes: ReadonlyArray<Node>, context: InlineContext): string => {
  const text = writeNodes(nodes, context).replace(/ {2,}/g, " ").trim()
  return text.includes("\n") ? text.replace(/ ?\n ?/g, "\n").replace(/\n{3,}/g, "\n\n") : text
}
