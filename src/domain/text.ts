// Controls, bidirectional overrides, zero-width spaces and tag characters. Joiners stay: scripts and emoji need them.
// oxlint-disable-next-line no-control-regex
const HIDDEN =
  /[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g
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
  return text.slice(0, new Intl.Segmenter().segment(text.slice(0, limit + 2)).containing(limit)?.index)
}

/** At most `limit` units, with a mark where it was cut. */
export const shorten = (text: string, limit: number): string =>
  text.length <= limit ? text : `${headOf(text, limit - 1).trimEnd()}…`

const KEY_SHAPES = new RegExp(
  [
    /(?<![a-z])(?:tvly-|sk-|pplx-|fc-|jina_)[\w-]{6,}/,
    /tvly-[\w-]+/,
    /BSA[\w-]{16,}/,
    /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/,
    /[a-z0-9]{32,}/,
    // Forty characters of base64url, as opposed to a slug of lower-case words.
    /(?<![\w-])(?=[\w-]{0,39}\d)[\w-]{40}(?![\w-])/,
  ]
    .map((shape) => shape.source)
    .join("|"),
  "gi",
)

const URL_SECRETS =
  /(?<=:\/\/)[^\s/?#]{1,512}(?=@)|(?<=^| )[\w.-]{1,64}:[^\s/@]{1,512}(?=@)|(?<=[?&][\w-]{0,24}(?:key|token|secret|password)=)[^\s&#]+/gi

/** Hides the passwords and tokens in URLs. */
export const maskUrlSecrets = (text: string): string => text.replace(URL_SECRETS, "***")

/** Hides anything shaped like a vendor's key, and the secrets in URLs. */
export const maskKeys = (text: string): string => maskUrlSecrets(text).replace(KEY_SHAPES, "***")

/** A value that someone typed, made safe to show back in a message. */
export const quote = (text: string): string => `"${shorten(maskKeys(flatten(text.slice(0, 1_000))), 80)}"`
