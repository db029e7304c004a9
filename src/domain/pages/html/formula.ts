import { attribute, type Element, find, type Node, textOf } from "./tree.ts"

const grouped = (part = ""): string => (part.length === 1 ? part : `{${part}}`)

/** MathML in TeX's notation, as far as is needed to keep x² apart from x2. */
const texOf = (node: Node): string => {
  if (typeof node === "string") return node.trim()
  const parts = node.children.map(texOf).filter(Boolean)
  const [first = "", second, third] = parts
  if (node.tag === "msup") return `${first}^${grouped(second)}`
  if (node.tag === "msub") return `${first}_${grouped(second)}`
  if (node.tag === "msubsup" || node.tag === "munderover") return `${first}_${grouped(second)}^${grouped(third)}`
  if (node.tag === "mfrac") return `\\frac{${first}}{${second ?? ""}}`
  return node.tag === "msqrt"
    ? `\\sqrt{${parts.join("")}}`
    : parts.join(node.tag === "mtable" ? " \\\\ " : node.tag === "mtr" ? " & " : "")
}

/** The TeX of an element that is a formula: MathML, a MathJax script, or a picture of one. */
export const formulaOf = (element: Element): string | undefined => {
  const { tag, attributes } = element
  if (tag === "script") return textOf(element)
  if (tag === "img") {
    const isFormula = "eeimg" in attributes || /\b(?:math|latex|tex|equation)\b/.test(attributes["class"] ?? "")
    // A hidden picture has MathML beside it.
    return isFormula && attributes["aria-hidden"] !== "true" ? attribute(element, "alt") : undefined
  }
  if (tag !== "math") return undefined
  const source = find(element, (each) => each.attributes["encoding"] === "application/x-tex")
  return (
    attribute(element, "alttext") ?? (source || element.length > 2_000 ? textOf(source ?? element) : texOf(element))
  )
}
