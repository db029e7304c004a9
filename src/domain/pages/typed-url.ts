// A URL as models and people send it: wrapped, escaped, or with the end of its sentence.
import { clean } from "../text/clean.ts"

const LABEL = /^(?:(?:url|link|source|网址|链接)\s*[:：=]\s*|view-source:|@|- |https?:\/\/(?=https?:\/\/))/i
/** Words before a URL, as in `1. Docs: `, or the start of a code block. */
const LEAD_IN = /^(?:```\w*\s+|[^/]{1,80}[\s:：](?=https?:\/\/))/i
/** The end of a code block or a line, or a remark of several words. A wiki's title may end in one of its own. */
const REMARK = /(?:\s```|\\n|\s\([^()\s]+ [^()]+\)(?<!\/wiki\/.*))$/
const WRAPPERS = ["``", "<>", '""', "''", "“”", "‘’", "«»", "()", "[]", "（）", "「」", "『』", "《》", "【】", "**"]
const SENTENCE_END = /[.,;:!?。，、；：！？…]$/
/** Titles such as `Yahoo!`, `Apple_Inc.` and `Washington,_D.C.` end in punctuation of their own. */
const TITLE_END = /\/wiki\/[^/?#\s]*(?:[^!).]!|[._][A-Z]\.|_(?:Inc|Ltd|Co|Corp|Bros|Jr|Sr)\.)$/
const MOST_LAYERS = 12

const count = (text: string, character: string): number => text.split(character).length - 1

const wrapperOf = (text: string): string | undefined =>
  WRAPPERS.find(([open = "", close = ""]) => text.length > 2 && text.startsWith(open) && text.endsWith(close))

/** Of `[text](url)` or `[text](url "title")`. */
const linkTarget = (text: string): string | undefined =>
  /^!?\[/.test(text) && text.includes("](") && text.endsWith(")")
    ? text.slice(text.lastIndexOf("](") + 2, -1).split(/\s["']/)[0]
    : undefined

/** A closing mark with nothing to close, as in `https://example.com/a)`. `Tide_(film)` keeps its own. */
const endsUnopened = (text: string): boolean =>
  WRAPPERS.some(
    ([open = "", close = ""]) =>
      text.endsWith(close) &&
      (open === close ? /["`]/.test(close) && count(text, close) % 2 === 1 : count(text, close) > count(text, open)),
  )

/** Takes off one layer at a time. Inside a wrapper the URL's end is known, so punctuation there is the URL's. */
const peeled = (text: string, isWrapped: boolean, layers: number): string => {
  if (layers === 0) return text
  const inner = linkTarget(text) ?? (!/^```\w+\n/.test(text) && wrapperOf(text) && text.slice(1, -1))
  if (inner) return peeled(inner.trim(), true, layers - 1)
  if (LABEL.test(text)) return peeled(text.replace(LABEL, ""), isWrapped, layers - 1)
  const bare = text.replace(LEAD_IN, "").replace(REMARK, "")
  if (bare !== text) return peeled(bare.trim(), isWrapped, layers - 1)
  const endsSentence = !isWrapped && SENTENCE_END.test(text) && !(/^\w/.test(text) && TITLE_END.test(text))
  return endsSentence || endsUnopened(text) ? peeled(text.slice(0, -1).trimEnd(), isWrapped, layers - 1) : text
}

/** Whether a second URL follows the first. One inside a path or a query, as in an archive's address, is part of it. */
export const holdsSeveralUrls = (text: string): boolean => /[\s，、]https?:\/\//i.test(text)

/** The URL that was meant. One that is already plain comes back as it is. */
export const unwrapUrl = (typed: string): string =>
  peeled(clean(typed), false, MOST_LAYERS)
    .replace(/\\([/_()*&#~-])/g, "$1")
    .replace(/&amp;/g, "&")
    .replace(/^(https?)：/i, "$1:")
