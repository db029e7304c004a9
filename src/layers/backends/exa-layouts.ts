import type { Hit } from "../../domain/results/results.ts"

// Exa does not escape page text, which may hold `---` and lines such as `Title:`. So a record starts only at a
// whole run of header lines in its place, and one reply is read in one layout.
// Nor does it escape titles and authors, which now and then run over a few lines.
const LINES = /[^\n]*(?:\n(?!URL:|Highlights:|Text:)[^\n]+){0,3}/.source
const CURRENT = new RegExp(
  String.raw`(?:^|\n\n---\n\n)Title:(${LINES})\nURL: ?([^\n]*)\nPublished:([^\n]*)\n` +
    String.raw`Author:${LINES}(?:\n(?:Highlights|Text):|(?=\n\n---\n\n|\n*$))`,
  "g",
)
const BEFORE_2026_03 =
  /(?:^|\n\n)Title: ?([^\n]*)\n((?:(?:Published Date|Author):[^\n]*\n){0,2})URL: ?([^\n]*)\n((?:(?:Published Date|Author):[^\n]*\n){0,2})Text:/g
const PAGE = new RegExp(String.raw`^# (${LINES})\nURL: [^\n]*(?:\nPublished: ([^\n]*))?(?:\nAuthor:[^\n]*)?`)

const known = (value: string | undefined): string | undefined => (value?.trim() === "N/A" ? undefined : value)

const records = (
  text: string,
  layout: RegExp,
  headOf: (match: RegExpExecArray) => Omit<Hit, "text">,
): Array<Hit> | undefined => {
  const starts = [...text.matchAll(layout)]
  if (starts[0]?.index !== 0) return undefined
  return starts.map((start, index) => ({
    ...headOf(start),
    text: text.slice(start.index + start[0].length, starts[index + 1]?.index),
  }))
}

/** The results in the text of `web_search_exa`, or none when it fits no layout. */
export const readSearchText = (whole: string): Array<Hit> | undefined => {
  const text = whole.replace(/^Search Time: [^\n]*\n\n/, "")
  if (text.startsWith("No search results found.")) return []
  return (
    records(text, CURRENT, ([, title, url = "", date]) => ({ url, title: known(title), publishedAt: known(date) })) ??
    records(text, BEFORE_2026_03, ([, title, above = "", url = "", below = ""]) => ({
      url,
      title: known(title),
      publishedAt: /^Published Date:(.*)/m.exec(above + below)?.[1],
    }))
  )
}

/** The one page in the text of `web_fetch_exa`. Only one is ever asked for, so all that follows its header is its text. */
export const readPageText = (text: string, url: string): Hit | undefined => {
  const header = PAGE.exec(text)
  if (header === null) return undefined
  return {
    url,
    title: header[1] === "(no title)" ? undefined : header[1],
    publishedAt: header[2],
    text: text.slice(header[0].length),
  }
}
