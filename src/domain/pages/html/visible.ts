import { type Element, find, textOf } from "./tree.ts"

const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i
const UNFOLDS = /tab|panel|accordion|collaps|answer|faq|more|spoiler/i
const FOR_SCREEN_READERS = /sr-only|visually-?hidden|screen-reader/i
const DECORATION =
  /(?:^| )(?:(?:line-?(?:no|num)[\w-]*|gutter|ln|lnt|pre-numbering|hljs-ln-numbers|react-syntax-highlighter-line-number)|mw-editsection|katex-html|MathJax(?:_Preview|_Display|_CHTML|_SVG)?|material-(?:icons|symbols)[\w-]*)(?: |$)/
const PERMALINK_MARK = /^\s*(?:[¶#§∞⚓\u200b]|🔗|permalink|link)?\s*$/i

export const isHeading = (tag: string): boolean => tag.length === 2 && tag >= "h1" && tag <= "h6"

/** The mark that links to a heading or a paragraph. Outside a title, only the pilcrow is surely one. */
export const isPermalink = (link: Element, isInTitle: boolean): boolean =>
  link.length < 10 &&
  link.attributes["href"]?.includes("#") === true &&
  (isInTitle ? PERMALINK_MARK : /¶/).test(textOf(link))

/** Whether a reader never sees the element as text. */
export const isUnseen = (element: Element, pageLength: number): boolean => {
  const { tag, attributes, isBlock, length } = element
  const { class: names = "", style, hidden, role = "" } = attributes
  if (hidden !== undefined || (style !== undefined && HIDING_STYLE.test(style))) {
    // Formulas hide their source, scripts reveal whole articles, and a click opens a tab.
    if (length < 2_000 && find(element, (each) => each.tag === "math")) return false
    return !isBlock || !(length > pageLength / 5 || hidden === "until-found" || UNFOLDS.test(names + role))
  }
  if (tag === "button") return length < 25 && attributes["aria-expanded"] === undefined
  if (tag === "noscript") return !isBlock
  return (
    names !== "" &&
    length < pageLength / 2 &&
    ((!isBlock && FOR_SCREEN_READERS.test(names)) || isDecoration(element, names))
  )
}

const isDecoration = (element: Element, names: string): boolean =>
  // A class such as `line-numbers` is also put on the code that has them.
  DECORATION.test(names) && (!/line|gutter|ln|numbering/.test(names) || /^[\d\s]*$/.test(textOf(element)))
