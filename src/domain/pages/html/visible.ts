import { type Element, type Node, textOf } from "./tree.ts"

const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i
/** Names of what a click opens, and the ids of a WeChat article's text and of what React streams in. */
const SHOWN_LATER = /\btab(?!le)|panel|accordion|collaps|answer|faq|more|spoiler|until-found| (?:js_content|S:\w+)$/i
const FOR_SCREEN_READERS = /sr-only|visually-?hidden|screen-reader/i
/** Edit links, icon fonts, the drawn copy of a formula, and the noise that Discuz puts in posts to spoil copies. */
const DECORATION = /(?:^| )(?:mw-editsection|material-(?:icons|symbols)[\w-]*|katex-html|jammer)(?: |$)/
const LINE_NUMBERS = /line-?n[ou]|(?:^| |rouge-)gutter(?: |$)|(?:^| )lnt?(?: |$)|numbering|select-none|ln-numbers/
const PERMALINK_MARK = /^\s*(?:[¶#§∞⚓\u200b]|🔗|permalink|link)?\s*$/i

export const isHeading = (tag: string): boolean => /^h[1-6]$/.test(tag)

/** The mark that links to a heading or a paragraph. Outside a title, only the pilcrow is surely one. */
export const isPermalink = (link: Element, isInTitle: boolean): boolean =>
  link.length < 10 &&
  link.attributes["href"]?.includes("#") === true &&
  (isInTitle ? PERMALINK_MARK : /^\s*¶\s*$/).test(textOf(link))

const isOnlyNumbers = (node: Node, depth = 0): boolean =>
  typeof node === "string"
    ? /^[\d\s]*$/.test(node)
    : depth < 4 && node.children.every((child) => isOnlyNumbers(child, depth + 1))

/** Whether a reader never sees the element as text. */
export const isUnseen = (element: Element, pageLength: number): boolean => {
  const { tag, attributes, isBlock, length } = element
  const { class: names = "", style, hidden, role, id } = attributes
  if (hidden !== undefined || (style !== undefined && HIDING_STYLE.test(style))) {
    // A formula hides its source, and a script may reveal a whole article.
    if (element.children.some((child) => typeof child !== "string" && child.tag === "math")) return false
    const isMuchOfPage = length > Math.min(0.5 * pageLength, Math.max(500, 0.2 * pageLength))
    return !isBlock || !(isMuchOfPage || SHOWN_LATER.test(`${names} ${role} ${hidden} ${id}`))
  }
  if (tag === "button") return length < 25 && attributes["aria-expanded"] === undefined
  if (tag === "noscript") return !isBlock
  if (style?.includes("user-select") && isOnlyNumbers(element)) return true
  if (names === "") return false
  // A class such as `line-numbers` is also put on the code that has them.
  if (LINE_NUMBERS.test(names)) return isOnlyNumbers(element)
  // MathJax 2 keeps a formula's source in a script beside what it draws.
  if (tag !== "mjx-container" && /^(?:MathJax|mjx-chtml)/.test(names)) return true
  return DECORATION.test(names) || (!isBlock && FOR_SCREEN_READERS.test(names))
}
