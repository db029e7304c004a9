import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import { parseJson } from "./json.ts"
import { nameAmong, spelling } from "./names.ts"
import type { Shape } from "./shape.ts"

const BETWEEN_URLS = /(?:[,，]\s?|\s)(?=https?:\/\/)/

const fromJsonText = (value: unknown): unknown =>
  Predicate.isString(value) && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value

const singular = (name: string): string => spelling(name).replace(/ies$/, "y").replace(/s$/, "")
const isAbsent = (value: unknown): boolean =>
  Predicate.isNullish(value) || (Predicate.isString(value) && value.trim() === "")

export const branchFor = (branches: ReadonlyArray<Shape>, value: unknown): Shape | undefined => {
  const parsed = fromJsonText(value)
  // A query may itself look like JSON, so text counts as a list only if it lists strings.
  const isList =
    Array.isArray(value) || (Array.isArray(parsed) && parsed.length > 0 && parsed.every(Predicate.isString))
  const type = isList ? "array" : Predicate.isObject(value) && !Redacted.isRedacted(value) ? "object" : "string"
  return branches.find((branch) => branch.type === type)
}

/**
 * Puts right what is plainly meant: `"3"` for 3, `"true"`, null or `""` for absent, one value for a list,
 * JSON sent as text, any letter case in a name or a choice, and `limit` for `count`. The Schema then judges what is
 * left. A model's arguments are `loose`: numbers are also clamped, and a name may be singular or plural.
 */
export const coerce = (shape: Shape, value: unknown, loose: boolean): unknown => {
  if (shape.anyOf !== undefined) {
    const branch = branchFor(shape.anyOf, value)
    return branch === undefined ? value : coerce(branch, value, loose)
  }
  const text = Predicate.isString(value) ? value.trim() : undefined
  if (shape.type === "object") return coerceObject(shape, fromJsonText(value), loose)
  if (shape.type === "array") {
    // One string may hold several choices, or several URLs.
    const pieces = shape.items?.enum
      ? text?.split(/[,，、]/)
      : text?.startsWith("http")
        ? text.split(BETWEEN_URLS)
        : undefined
    const parsed = text?.startsWith("[") ? fromJsonText(value) : (pieces ?? value)
    const list: ReadonlyArray<unknown> = Array.isArray(parsed) ? parsed : [value]
    return list.filter((item) => !isAbsent(item)).map((item) => coerce(shape.items ?? {}, item, loose))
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
  if (loose && Array.isArray(list) && list.length === 1 && !Array.isArray(list[0])) return coerce(shape, list[0], loose)
  if (loose && Predicate.isNumber(value)) return String(value)
  return (text !== undefined && shape.enum?.find((choice) => spelling(choice) === spelling(text))) || value
}

const coerceObject = (shape: Shape, value: unknown, loose: boolean): unknown => {
  const { properties } = shape
  if (properties === undefined || !Predicate.isObject(value)) return value
  const given = Object.entries(value).filter(([, field]) => !isAbsent(field))
  const taken = new Set(given.map(([key]) => key))
  return Object.fromEntries(
    given.map(([key, field]) => {
      const name = nameAmong(Object.keys(properties), key, loose ? singular : spelling)
      // Two names for one thing are ambiguous, so the odd one stays unknown.
      if (name === undefined || (name !== key && taken.has(name))) return [key, field]
      taken.add(name)
      return [name, coerce(properties[name] ?? {}, field, loose)]
    }),
  )
}
