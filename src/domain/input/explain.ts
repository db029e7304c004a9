import * as Predicate from "effect/Predicate"
import type * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import { distance } from "fastest-levenshtein"
import { quote } from "../text/mask.ts"
import { branchFor, spelling } from "./coerce.ts"
import type { Shape } from "./shape.ts"

/** Names the known name nearest to a wrong one. */
export const didYouMean = (wrong: string, known: ReadonlyArray<string>): string => {
  const typed = spelling(wrong)
  const gap = (name: string): number =>
    typed && spelling(name).startsWith(typed) ? 0 : distance(typed, spelling(name))
  const [nearest] = known.toSorted((a, b) => gap(a) - gap(b))
  return nearest === undefined ? "" : ` Did you mean "${nearest}"?`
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
    if (next === undefined)
      return `${quote(step)} is not known${where && ` in ${where}`}.${didYouMean(step, Object.keys(known))}`
    where = parent.items ? `${where}[${step}]` : where ? `${where}.${step}` : step
    shape = next
    value = Predicate.hasProperty(value, step) ? value[step] : undefined
  }
  const subject = where || "the whole"
  if (value === undefined) return `${subject} is missing: give ${wanted(shape)}.`
  const own = message !== "" && !message.startsWith("Expected")
  const hint = shape.enum && Predicate.isString(value) ? `, not ${quote(value)}.${didYouMean(value, shape.enum)}` : "."
  return own ? `${subject} ${message}.` : `${subject} must be ${wanted(shape)}${hint}`
}

/** Says where a value fails its Schema and what belongs there. Only a wrong name or choice is shown back. */
export const explain = (error: Schema.SchemaError, shape: Shape, input: unknown): string => {
  const issues = listIssues(error.issue).issues.slice(0, 3)
  return [...new Set(issues.map(({ path = [], message }) => explainAt(shape, input, path, message)))].join(" ")
}
