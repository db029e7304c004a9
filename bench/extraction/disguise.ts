// Labelled pages rewritten as other sites would have them, since the sets hold almost no Chinese.
import { decodeHTML } from "entities/decode"
import { type Sample, wordsOf } from "./sets.ts"

/** The page as a site would write it that has no semantic tags or metadata and names nothing in English. */
export const unnamed = (sample: Sample): Sample => ({
  ...sample,
  html: () =>
    sample
      .html()
      .replace(/<(\/?)(?:article|main|nav|aside|header|footer|section|figure|figcaption)\b/gi, "<$1div")
      .replace(/application\/ld\+json|og:type/g, "x")
      .replace(/(?<=\s(?:class|id|role|itemprop)=["'])[^"'>]*/gi, (names) =>
        names.replace(/[aeiou]/gi, "$&x").replace(/\b(?=\w)/g, "x"),
      ),
})

const FULL_WIDTH: Record<string, string> = { ".": "。", ",": "，", "?": "？", "!": "！", ";": "；", ":": "：" }

/** A word becomes one character for each three letters, always the same ones. They mean nothing. */
const charactersFor = (word: string): string => {
  let hash = 0
  for (const letter of word.toLowerCase()) hash = (hash * 31 + letter.charCodeAt(0)) % 1_000_003
  const length = Math.max(1, Math.round(word.length / 3))
  return String.fromCharCode(...Array.from({ length }, (_, at) => 0x4e00 + ((hash * (at + 1)) % 20_000)))
}

const chineseLike = (text: string): string =>
  text
    .replace(/[\p{Script=Latin}\p{Script=Cyrillic}]+/gu, charactersFor)
    .replace(/(?<!\d)[.,?!;:]/g, (mark) => FULL_WIDTH[mark]!)
    .replace(/(?<=[\u3001-\uffef]) (?=[\u3001-\uffef])/g, "")

const MARKUP_OR_TEXT = /<(script|style)\b[^]*?<\/\1>|<!--[^]*?-->|<(?:"[^"]*"|[^>])*>|([^<]+)/gi

/** The page and its labels with the lengths, punctuation and lack of spaces of Chinese, and no word that we know. */
export const inChinese = ({ html, text, phrases, ...sample }: Sample): Sample => ({
  ...sample,
  html: () =>
    html().replace(MARKUP_OR_TEXT, (whole, _, words?: string) =>
      words === undefined ? whole : chineseLike(decodeHTML(words)).replaceAll("<", "&lt;"),
    ),
  ...(phrases
    ? { phrases: { with: phrases.with.map(chineseLike), without: phrases.without.map(chineseLike) } }
    : { text: chineseLike(text ?? "") }),
})

/** The page with line breaks between its paragraphs, as older portals and forums write them. */
export const withLineBreaks = (sample: Sample): Sample => ({
  ...sample,
  html: () => sample.html().replace(/<\/p>\s*<p\b[^>]*>/gi, "<br><br>"),
})

/** The article with the openings of others after it, each under a link, as on a news site. */
export const withStream = (sample: Sample, others: ReadonlyArray<Sample>): Sample => {
  const items = others.flatMap(({ text = "", url }, at) => {
    const opening = text
      .split("\n")
      .find((line) => line.length > 150)
      ?.replaceAll("<", "")
    const title = `<a href="${url}">${opening?.slice(-70)}</a>`
    const tag = others.length % 2 === 0 ? "h3" : "div"
    const date = others.length % 3 === 0 ? `<span>2020-01-${10 + at}</span>` : ""
    return opening ? [`<div><${tag}>${title}</${tag}>${date}<div><p>${opening}</p></div></div>`] : []
  })
  const html = () => {
    const page = sample.html()
    const end = [/<\/main>/i, /<footer\b(?![^]*<footer\b)/i, /<\/body>|$/i]
      .map((each) => page.search(each))
      .find((at) => at >= 0)
    return `${page.slice(0, end)}<div>${items.join("")}</div>${page.slice(end)}`
  }
  return { ...sample, html }
}

const PARAGRAPH = /<(p|li|h[2-4])\b[^>]*>((?:(?!<(?:p|li)\b)[^])*?)<\/\1>/gi
const keyOf = (text: string): string => wordsOf(text).join("")

/** The article cut to its first few lines, as short as a notice or a news brief. */
export const shortened = (sample: Sample, lines: number): Sample => {
  const all = (sample.text ?? "").split("\n").filter(keyOf)
  const later = new Set(all.slice(lines).map(keyOf))
  const removed = new Set<string>()
  const html = sample.html().replace(PARAGRAPH, (whole, _, inner: string) => {
    const key = keyOf(decodeHTML(inner.replace(/<[^>]*>/g, "")))
    return later.has(key) && removed.add(key) ? "" : whole
  })
  return { ...sample, html: () => html, text: all.filter((line) => !removed.has(keyOf(line))).join("\n") }
}
