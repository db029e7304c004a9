/** What must be known of a page to rewrite its lines. */
export interface Dialect {
  /** The page's own address, without a fragment. */
  readonly url: string
  /** Whether a converter wrote it. Only then is a backslash an escape, and not part of a pattern or a path. */
  readonly converted: boolean
}

export const dialectOf = (text: string, url = ""): Dialect => ({
  url: withoutFragment(url),
  converted: /\]\((?:https?:|[#/])/.test(text) || /[a-z]\\_[a-z]|\n\\--?[a-z]/.test(text),
})

const withoutFragment = (url: string): string => url.replace(/\/?(?:#[^]*)?$/, "")

// Every repeat is bounded or cannot overlap the next, so that matching takes linear time.
const bracketed = (depth: number): string =>
  String.raw`(?:[^[\]\\\n]|\\.${depth > 0 ? String.raw`|\[${bracketed(depth - 1)}\]` : ""}){0,400}`
const TARGET = String.raw`[^()\s]*(?:\([^()\s]*\)[^()\s]*){0,4}`
const LINK = String.raw`!?\[(${bracketed(3)})\]\((${TARGET})(?: "[^"\n]{0,300}")?\)`
const CODE = "(`{1,3})(?!`)[^\\n]{1,500}?\\1"
const ANCHOR = String.raw`(?:^| )\{#([^\s{}]{1,200})\}(?=[ \t]*$)`
const ESCAPE = String.raw`\\[-\\_*[\]=+#<>~]|(?<=\d)\\\.`
const EMPHASIS = String.raw`(?<![\w\\/])_(?![\s_])((?:[^_\\\n\x60]|\\.|\x60[^\x60\n]{1,200}\x60){1,200})_(?!\w)`

/** A code span or a link, inside which no cut may fall. It has three groups. */
export const UNBREAKABLE = `${CODE}|${LINK}`

const MARKUP = new RegExp([UNBREAKABLE, ANCHOR, ESCAPE, EMPHASIS].join("|"), "gm")
const LINKS_AND_ANCHORS = new RegExp([UNBREAKABLE, ANCHOR].join("|"), "gm")
const LINKS = new RegExp(LINK, "g")
const LINK_REACH_CHARS = 3000
const MAY_HAVE_MARKUP = /\]\(|[\\_]|\{#/
const PERMALINK_TEXT = /^(?:\\?#|[¶§🔗⚓◆\p{Co}\p{Cf}]|permalink.*|link to .*|direct link.*|)$/iu

export interface Link {
  readonly text: string
  readonly target: string
  readonly isImage: boolean
}

/** Tells a link from code that looks like one, such as `handlers[0](event)`. */
const isTarget = (target: string, before = ""): boolean =>
  /^(?:[a-z]+:|[#/.])/.test(target) || (!/[\w\])]/.test(before) && /[./]|^$/.test(target))

export const fragmentOf = (target: string): string | undefined => /#(.+)/.exec(target)?.[1]

export const isOnPage = (target: string, { url }: Dialect): boolean =>
  target.startsWith("#") || (url !== "" && target.startsWith(url) && withoutFragment(target) === url)

const isPermalink = ({ text, target }: Link): boolean => PERMALINK_TEXT.test(text.trim()) && target.includes("#")

/** Says whether a link stays one. Otherwise its text stands in its place. */
export type KeepsLink = (link: Link) => boolean

/** Keeps each link to another page, the first time that it is met. */
export function linksToOtherPages(dialect: Dialect, { images }: { readonly images: boolean }): KeepsLink {
  const seen = new Set<string>()
  return ({ text, target, isImage }) => {
    if (isImage) return images
    const key = `${text} ${target}`
    if (seen.has(key) || isOnPage(target, dialect) || target.startsWith("javascript:")) return false
    seen.add(key)
    return true
  }
}

export const mayHaveMarkup = (text: string): boolean => MAY_HAVE_MARKUP.test(text)

function rewrite(markdown: string, pattern: RegExp, dialect: Dialect, keeps?: KeepsLink): string {
  if (!mayHaveMarkup(markdown)) return markdown
  const again = (inner: string): string => rewrite(inner, pattern, dialect, keeps)
  let written = ""
  let from = 0
  for (let match = next(pattern, markdown, 0); match !== null; match = next(pattern, markdown, from)) {
    const [whole, ticks, text, target, anchor, emphasised] = match
    written += markdown.slice(from, match.index)
    from = match.index + whole.length
    if (ticks !== undefined) {
      // Converters leave links inside code spans.
      written += whole.includes("](http") && dialect.converted ? withoutLinks(whole, keeps) : whole
    } else if (text !== undefined && target !== undefined) {
      const link = { text, target, isImage: whole[0] === "!" }
      if (!isTarget(target, markdown[match.index - 1])) written += whole
      else if (isPermalink(link)) continue
      else if (!keeps?.(link)) written += again(text)
      else written += pattern === MARKUP ? `[${again(text)}](${target})` : whole
    } else if (anchor !== undefined) continue
    else if (!dialect.converted) written += whole
    else written += emphasised === undefined ? whole.slice(1) : again(emphasised)
  }
  return written + markdown.slice(from)
}

function next(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from
  return pattern.exec(text)
}

const withoutLinks = (code: string, keeps?: KeepsLink): string =>
  code.replace(LINKS, (whole, text: string, target: string) =>
    !target.startsWith("http") || keeps?.({ text, target, isImage: false }) ? whole : text,
  )

/** Markdown without what carries nothing for a reader: escapes, underscores for emphasis, anchors, and links unless kept. */
export const plainOf = (markdown: string, dialect: Dialect, keeps?: KeepsLink): string =>
  rewrite(markdown, MARKUP, dialect, keeps)

/** Markdown as it was written, but without anchors, and without links unless kept. */
export const withoutAnchors = (markdown: string, dialect: Dialect, keeps: KeepsLink): string =>
  rewrite(markdown, LINKS_AND_ANCHORS, dialect, keeps)

export const linksIn = (markdown: string): Array<Link> =>
  Array.from(markdown.matchAll(LINKS), ([whole, text, target]) => ({
    text: text!,
    target: target!,
    isImage: whole[0] === "!",
  }))

/** The nearest cut to `cut` that is not inside a link: before the link, or after it if it starts at `start`. */
export function outsideLink(text: string, start: number, cut: number): number {
  const from = Math.max(start, cut - LINK_REACH_CHARS)
  for (const { 0: link, index } of text.slice(from, cut + LINK_REACH_CHARS).matchAll(LINKS)) {
    if (from + index < cut && cut < from + index + link.length)
      return from + index > start ? from + index : from + index + link.length
  }
  return cut
}

/** What is left of a line without its links and their text. */
export const withoutAnyLinks = (markdown: string): string => markdown.replace(LINKS, "")

const ANCHOR_MARK = new RegExp(ANCHOR, "m")

/** The anchor that a line gives itself, by a `{#id}` mark or a permalink. */
export function anchorOf(line: string): string | undefined {
  if (!line.includes("#")) return undefined
  const marked = ANCHOR_MARK.exec(line)?.[1]
  if (marked !== undefined || !line.includes("](")) return marked
  const permalink = linksIn(line).findLast(isPermalink)
  return permalink && fragmentOf(permalink.target)
}

const DATA_LINK = /!?\[([^[\]\n]{0,400})\]\(<?data:[^()\n]*(?:\([^()\n]*\)[^()\n]*){0,200}\)/g
const LONG_DATA_URI = /\b(data:[\w/+.;=-]{0,100},)[^\s"'()<>`]{100}[^\s"'()<>`]*/g

/** A page without its inline files. A short `data:` URI outside a link is an example, and stays. */
export const withoutInlineData = (text: string): string =>
  text.includes("data:") ? text.replace(DATA_LINK, "$1").replace(LONG_DATA_URI, "$1…") : text
