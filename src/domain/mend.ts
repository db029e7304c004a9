import { distance } from "fastest-levenshtein"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import { parseJson } from "./json.ts"
import { quote } from "./text.ts"

/** The part of JSON Schema that our Schemas generate. */
export interface Shape {
  readonly type?: string | ReadonlyArray<string>
  readonly description?: string
  readonly properties?: Readonly<Record<string, Shape>>
  readonly required?: ReadonlyArray<string>
  readonly items?: Shape
  readonly anyOf?: ReadonlyArray<Shape>
  readonly enum?: ReadonlyArray<string>
  readonly minimum?: number
  readonly maximum?: number
}

export const shapeOf = (schema: Schema.Top): Shape => Schema.toJsonSchemaDocument(schema).schema as Shape

const BETWEEN_URLS = /(?:[,，]\s?|\s)(?=https?:\/\/)/

const fromJsonText = (value: unknown): unknown =>
  Predicate.isString(value) && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value

// A Chinese input method may have left the letters full-width.
const spelling = (name: string): string =>
  name
    .slice(0, 100)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "")
const singular = (name: string): string => spelling(name).replace(/ies$/, "y").replace(/s$/, "")
const isAbsent = (value: unknown): boolean =>
  Predicate.isNullish(value) || (Predicate.isString(value) && value.trim() === "")

const branchFor = (branches: ReadonlyArray<Shape>, value: unknown): Shape | undefined => {
  const parsed = fromJsonText(value)
  // A query may itself look like JSON, so text counts as a list only if it lists strings.
  const isList =
    Array.isArray(value) || (Array.isArray(parsed) && parsed.length > 0 && parsed.every(Predicate.isString))
  const type = isList ? "array" : Predicate.isObject(value) && !Redacted.isRedacted(value) ? "object" : "string"
  return branches.find((branch) => branch.type === type)
}

/**
 * Puts right what is plainly meant: `"3"` for 3, `"true"`, null or `""` for absent, one value for a list,
 * JSON sent as text, and any letter case in a name or a choice. The Schema then judges what is left.
 * A model's arguments are `loose`: numbers are also clamped, and a name may be singular or plural.
 */
export const mend = (shape: Shape, value: unknown, loose: boolean): unknown => {
  if (shape.anyOf !== undefined) {
    const branch = branchFor(shape.anyOf, value)
    return branch === undefined ? value : mend(branch, value, loose)
  }
  const text = Predicate.isString(value) ? value.trim() : undefined
  if (shape.type === "object") return mendObject(shape, fromJsonText(value), loose)
  if (shape.type === "array") {
    // One string may hold several choices, or several URLs.
    const pieces = shape.items?.enum
      ? text?.split(",")
      : text?.startsWith("http")
        ? text.split(BETWEEN_URLS)
        : undefined
    const parsed = text?.startsWith("[") ? fromJsonText(value) : (pieces ?? value)
    const list: ReadonlyArray<unknown> = Array.isArray(parsed) ? parsed : [value]
    return list.filter((item) => !isAbsent(item)).map((item) => mend(shape.items ?? {}, item, loose))
  }
  if (shape.type === "integer" || shape.type === "number") {
    const number = text === undefined ? value : Number(text)
    if (!Predicate.isNumber(number) || Number.isNaN(number)) return value
    if (!loose) return number
    const clamped = Math.min(Math.max(number, shape.minimum ?? -Infinity), shape.maximum ?? Number.MAX_SAFE_INTEGER)
    return shape.type === "integer" ? Math.round(clamped) : clamped
  }
  if (shape.type === "boolean") {
    const word = text?.toLowerCase() ?? (Predicate.isNumber(value) ? String(value) : "")
    return /^(?:true|yes|on|1)$/.test(word) ? true : /^(?:false|no|off|0)$/.test(word) ? false : value
  }
  if (shape.type !== "string") return value
  // The Schema wraps a secret again. A wrong choice is shown back, so one given as a choice stays wrapped.
  if (Redacted.isRedacted(value) && shape.enum === undefined) return Redacted.value(value)
  const list = loose && text?.startsWith('["') ? fromJsonText(value) : value
  if (loose && Array.isArray(list) && list.length === 1 && !Array.isArray(list[0])) return mend(shape, list[0], loose)
  if (loose && Predicate.isNumber(value)) return String(value)
  return (text !== undefined && shape.enum?.find((choice) => spelling(choice) === spelling(text))) || value
}

const mendObject = (shape: Shape, value: unknown, loose: boolean): unknown => {
  const { properties } = shape
  if (properties === undefined || !Predicate.isObject(value)) return value
  const normal = loose ? singular : spelling
  const nameOf = (key: string): string => {
    const name = Object.hasOwn(properties, key)
      ? key
      : Object.keys(properties).find((known) => normal(known) === normal(key))
    // Two spellings of one name are ambiguous, so the odd one stays unknown.
    return name !== undefined && (name === key || isAbsent(value[name])) ? name : key
  }
  const given = Object.entries(value).filter(([, field]) => !isAbsent(field))
  return Object.fromEntries(
    given.map(([key, field]) => {
      const name = nameOf(key)
      return [name, Object.hasOwn(properties, name) ? mend(properties[name] ?? {}, field, loose) : field]
    }),
  )
}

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
