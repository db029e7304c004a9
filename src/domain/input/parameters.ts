import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { InvalidArguments } from "../errors.ts"
import { coerce } from "./coerce.ts"
import { explain } from "./explain.ts"
import { type Shape, shapeOf } from "./shape.ts"

/** A tool's or provider's arguments. */
export interface Parameters<Args> {
  readonly schema: Schema.Codec<Args, unknown>
  /** What the model is shown. It has no bounds, since a host would refuse what we can clamp. */
  readonly jsonSchema: () => Shape
  /** Coerces what models get wrong; what cannot be coerced gets an error that says what to send. Unknown names are ignored. */
  readonly decode: (raw: unknown) => Effect.Effect<Args, InvalidArguments>
  /** The names that `decode` ignores. */
  readonly unknownIn: (raw: unknown) => ReadonlyArray<string>
}

const published = ({ type, description, properties, required, items, anyOf, enum: choices }: Shape): Shape => ({
  ...(type && { type }),
  ...(anyOf && { anyOf: anyOf.map(published) }),
  ...(choices && { enum: choices }),
  ...(items && { items: published(items) }),
  ...(properties && {
    properties: Object.fromEntries(Object.entries(properties).map(([name, shape]) => [name, published(shape)])),
  }),
  ...(required && { required }),
  ...(description && { description }),
})

export const parameters = <Args>(schema: Schema.Codec<Args, unknown>): Parameters<Args> => {
  let known: Shape | undefined
  const shape = (): Shape => (known ??= shapeOf(schema))
  const decode = Schema.decodeUnknownEffect(schema, { errors: "all" })
  return {
    schema,
    jsonSchema: () => published(shape()),
    unknownIn: (raw) => {
      const coerced = coerce(shape(), raw, true)
      return Predicate.isObject(coerced)
        ? Object.keys(coerced).filter((name) => !Object.hasOwn(shape().properties ?? {}, name))
        : []
    },
    decode: (raw) => {
      const coerced = coerce(shape(), raw ?? {}, true)
      return Effect.mapError(
        decode(coerced),
        (error) => new InvalidArguments({ problem: `Wrong arguments: ${explain(error, shape(), coerced)}` }),
      )
    },
  }
}

/** The query or URL among arguments that may not decode, for the audit. */
export const targetOf = (raw: unknown): string => {
  const values = Predicate.isObject(raw)
    ? ["url", "urls", "query", "queries", "request_id", "input"].map((name) => raw[name])
    : [raw]
  const target = values.find((each) => (Predicate.isString(each) || Array.isArray(each)) && each.length > 0)
  return [target].flat().slice(0, 20).filter(Predicate.isString).join(" | ")
}
