import * as Predicate from "effect/Predicate"
import type * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import { distance } from "fastest-levenshtein"
import { quote } from "../text/mask.ts"
import { branchFor } from "./coerce.ts"
import { nameAmong, spelling } from "./names.ts"
import type { Shape } from "./shape.ts"

const lettersOf = (word: string): string => word.split("").sort().join("")

/** A slip of the fingers, or a part of the name. */
const isClose = (typed: string, name: string): boolean =>
  distance(typed, name) <= typed.length / 3 ||
  lettersOf(typed) === lettersOf(name) ||
  (typed.length >= 3 && name.includes(typed))

/** A sentence to append, which suggests the known name nearest to a wrong one. It is empty unless one is close. */
export const didYouMean = (wrong: string, known: ReadonlyArray<string>): string => {
  const typed = spelling(wrong)
  const gap = (name: string): number => distance(typed, spelling(name))
  const [nearest] = known.filter((name) => isClose(typed, spelling(name))).sort((a, b) => gap(a) - gap(b))
  return nearest === undefined ? "" : ` Did you mean "${nearest}"?`
}

const FULL_WIDTH = /[，：；、｛｝［］【】／]/
const CURLY_QUOTE = /[“”‘’„＂＇「」]/

/** A sentence to append, which names punctuation that an input method or a word processor put for the plain kind. */
export const oddPunctuation = (text: string): string => {
  const [curly, wide] = [CURLY_QUOTE.exec(text), FULL_WIDTH.exec(text)]
  if (curly) return ` ${curly[0]} is a smart quote: type a straight one instead.`
  return wide ? ` ${wide[0]} is full-width punctuation: type it in English input mode instead.` : ""
}

const unknownName = (name: string, where: string, known: ReadonlyArray<string>): string => {
  const [place, meant] = [where && ` in ${where}`, nameAmong(known, name)]
  if (meant !== undefined) return `${quote(name)} gives ${meant} a second time${place}. Keep one of them.`
  return `${quote(name)} is not known${place}.${didYouMean(name, known) || ` The names are ${known.join(", ")}.`}`
}

const wanted = (shape: Shape): string => {
  if (shape.anyOf !== undefined) return [...new Set(shape.anyOf.map(wanted))].join(" or ")
  if (shape.enum !== undefined) return `one of ${shape.enum.join(", ")}`
  if (shape.type === "array") return `a list, each ${wanted(shape.items ?? {})}`
  if (shape.type === "boolean") return "true or false"
  if (shape.type === "object") return `an object { ${Object.keys(shape.properties ?? {}).join(", ")} }`
  if (shape.type !== "integer" && shape.type !== "number") return "a string"
  const range =
    shape.maximum === undefined ? `, ${shape.minimum ?? 0} or more` : ` from ${shape.minimum} to ${shape.maximum}`
  return `a ${shape.type === "integer" ? "whole " : ""}number${range}`
}

// A check's own message says more than the shape can. Other issues get none, and are worded from the shape.
const listIssues = SchemaIssue.makeFormatterStandardSchemaV1({
  leafHook: (issue) => (issue._tag === "InvalidValue" ? (issue.annotations?.message ?? "") : ""),
  checkHook: (issue) => issue.filter.annotations?.message ?? "",
})

const explainAt = (root: Shape, input: unknown, path: ReadonlyArray<unknown>, message: string): string => {
  let [shape, value, where] = [root, input, ""]
  for (const step of path.map(String)) {
    const parent = (shape.anyOf && branchFor(shape.anyOf, value)) ?? shape
    const known = parent.properties ?? {}
    const next = parent.items ?? (Object.hasOwn(known, step) ? known[step] : undefined)
    if (next === undefined) return unknownName(step, where, Object.keys(known))
    where = parent.items ? `${where}[${step}]` : where ? `${where}.${step}` : step
    shape = next
    value = Predicate.hasProperty(value, step) ? value[step] : undefined
  }
  const subject = where || "the whole"
  if (value === undefined) return `${subject} is missing: give ${wanted(shape)}.`
  const odd = Predicate.isString(value) ? oddPunctuation(value) : ""
  if (message !== "" && !message.startsWith("Expected")) return `${subject} ${message}.${odd}`
  return shape.enum && Predicate.isString(value)
    ? `${subject} must be ${wanted(shape)}, not ${quote(value)}.${odd || didYouMean(value, shape.enum)}`
    : `${subject} must be ${wanted(shape)}.${odd}`
}

/** Says where a value fails its Schema and what belongs there. Only a wrong name or choice is shown back. */
export const explain = (error: Schema.SchemaError, shape: Shape, input: unknown): string => {
  const issues = listIssues(error.issue).issues.slice(0, 3)
  return [...new Set(issues.map(({ path = [], message }) => explainAt(shape, input, path, message)))].join(" ")
}
