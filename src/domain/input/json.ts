import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

/** A decoder that gives `undefined` for what does not fit. */
export const reader = <A>(schema: Schema.Codec<A, unknown>): ((input: unknown) => A | undefined) => {
  const decode = Schema.decodeUnknownOption(schema)
  return (input) => Option.getOrUndefined(decode(input))
}

const decodeJson = reader(Schema.fromJsonString(Schema.Unknown))

// 16 MB of `{},` would take gigabytes once parsed.
const MOST_BRACKETS = 500_000

/** Those within strings are a page's text, and take no room of their own. */
const hasTooManyBrackets = (text: string): boolean => {
  if (text.length <= MOST_BRACKETS) return false
  let [count, isInString] = [0, false]
  for (let at = 0; at < text.length && count <= MOST_BRACKETS; at++) {
    const character = text[at]
    if (character === "\\") at++
    else if (character === '"') isInString = !isInString
    else if (!isInString && (character === "{" || character === "[")) count++
  }
  return count > MOST_BRACKETS
}

/** The value in JSON text, or `undefined` if it is not JSON, or of no sane size. */
export const parseJson = (text: string): unknown => (hasTooManyBrackets(text) ? undefined : decodeJson(text))

const REMEMBERED_TEXTS = 64

/** Reads and writes a small record that is rewritten often. A text that this process wrote or read is not decoded again. */
export const documentCodec = <A>(
  schema: Schema.Codec<A, unknown>,
): { readonly read: (text: string) => A | undefined; readonly write: (value: A) => string } => {
  const decode = reader(Schema.fromJsonString(schema))
  const known = new Map<string, A | undefined>()
  const remember = (text: string, value: A | undefined): string => {
    if (known.size >= REMEMBERED_TEXTS) known.clear()
    known.set(text, value)
    return text
  }
  return {
    read: (text) => known.get(text) ?? known.get(remember(text, decode(text))),
    write: (value) => remember(JSON.stringify(value), value),
  }
}
