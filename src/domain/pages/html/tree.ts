import { decodeHTMLAttribute } from "entities/decode"

/** The attributes that are kept. */
export const ATTRIBUTES = [
  ...(["id", "name", "class", "role", "itemprop", "property", "content", "type", "href", "alt"] as const),
  ...(["style", "hidden", "aria-hidden", "aria-expanded", "start", "value", "colspan", "rowspan"] as const),
  ...(["datetime", "pubdate", "data-lang", "data-language", "alttext", "encoding", "eeimg"] as const),
]

export type Attribute = (typeof ATTRIBUTES)[number]

export type Node = Element | string

export interface Element {
  readonly tag: string
  /** As written: read one with `attribute` if it may hold entities. */
  readonly attributes: Readonly<Partial<Record<Attribute, string>>>
  readonly children: Array<Node>
  /** Whether it is, or holds, an element that starts a new line. */
  isBlock: boolean
  /** The length of its text, as `lengthOf` counts it. */
  length: number
}

const WIDE = /[\u3040-\ud7af]+/g

/** A text's length without its outer spaces, where a Chinese, Japanese or Korean character counts as three. */
export const lengthOf = (text: string): number => {
  const { length } = text.trim()
  return length === 0 ? 0 : length + 2 * (text.length - text.replace(WIDE, "").length)
}

export const tagSet = (names: string): ReadonlySet<string> => new Set(names.split(" "))

export const attribute = (element: Element, name: Attribute): string | undefined => {
  const value = element.attributes[name]
  return value?.includes("&") ? decodeHTMLAttribute(value) : value
}

export const textOf = (node: Node): string =>
  typeof node === "string" ? node : node.children.reduce<string>((text, child) => text + textOf(child), "")

/** The first element inside `element` that passes the test. */
export const find = (element: Element, test: (each: Element) => boolean): Element | undefined => {
  for (const child of element.children) {
    const found = typeof child === "string" ? undefined : test(child) ? child : find(child, test)
    if (found !== undefined) return found
  }
  return undefined
}
