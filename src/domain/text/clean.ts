// Controls, bidirectional overrides, zero-width spaces and tag characters. Joiners stay: scripts and emoji need them.
const HIDDEN =
  // oxlint-disable-next-line no-control-regex
  /[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb]|\udb40[\udc00-\udc7f]/g
// oxlint-disable-next-line no-control-regex
const LINE_BREAK = /\r\n?|[\v\f\x85\u2028\u2029]/g

/** Text from outside, with one kind of line break and nothing invisible that could steer a terminal or a model. */
export const clean = (text: string): string =>
  // Lone surrogates are replaced first, or removing what lies between two of them could join them into a tag.
  text.toWellFormed().replace(HIDDEN, "").replace(LINE_BREAK, "\n").trim()

/** Clean text on one line. */
export const flatten = (text: string): string => clean(text).replace(/\s+/g, " ")

/** The longest start of `text` within `limit` UTF-16 units that ends on a whole character. */
export const headOf = (text: string, limit: number): string => {
  if (text.length <= limit) return text
  if (limit <= 0) return ""
  // The first Segmenter takes milliseconds to load, and plain ASCII needs none.
  if (/^[ -~]{2}/.test(text.slice(limit - 1, limit + 1))) return text.slice(0, limit)
  return text.slice(0, new Intl.Segmenter().segment(text.slice(0, limit + 2)).containing(limit)?.index)
}

/** At most `limit` units, with a mark where it was cut. */
export const shorten = (text: string, limit: number): string =>
  text.length <= limit ? text : `${headOf(text, limit - 1).trimEnd()}…`
