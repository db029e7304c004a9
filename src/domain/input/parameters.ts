import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { InvalidArguments } from "../errors.ts"
import { limits } from "../limits.ts"
import { coerce } from "./coerce.ts"
import { explain } from "./explain.ts"
import { type Shape, shapeOf } from "./shape.ts"

/** A tool's or provider's arguments. */
export interface Parameters<Args> {
  /** What the model is shown. It has no bounds, since a host would refuse what we can clamp. */
  readonly jsonSchema: () => Shape
  readonly names: () => ReadonlyArray<string>
  /** Coerces what models get wrong; what cannot be coerced gets an error that says what to send. */
  readonly decode: (raw: unknown) => Effect.Effect<Decoded<Args>, InvalidArguments>
}

export interface Decoded<Args> {
  readonly args: Args
  /** The names that the tool does not take. */
  readonly ignored: ReadonlyArray<string>
}

// Gemini on Vertex refuses a whole request if `anyOf` has any key beside it, so each branch takes the description.
const published = ({ type, description, properties, required, items, anyOf, enum: choices }: Shape): Shape =>
  anyOf
    ? { anyOf: anyOf.map((branch) => published({ ...(description && { description }), ...branch })) }
    : {
        ...(type && { type }),
        ...(choices && { enum: choices }),
        ...(items && { items: published(items) }),
        ...(properties && {
          properties: Object.fromEntries(Object.entries(properties).map(([name, shape]) => [name, published(shape)])),
        }),
        ...(required && { required }),
        ...(description && { description }),
      }

export const parameters = <Args>(schema: Schema.Codec<Args, unknown>): Parameters<Args> => {
  let known: Shape | undefined
  const shape = (): Shape => (known ??= shapeOf(schema))
  const decode = Schema.decodeUnknownEffect(schema, { errors: "all" })
  const names = (): Array<string> => Object.keys(shape().properties ?? {})
  return {
    jsonSchema: () => published(shape()),
    names,
    decode: (raw) => {
      const coerced = coerce(shape(), raw ?? {}, true)
      return Effect.mapBoth(decode(coerced), {
        onSuccess: (args) => ({ args, ignored: Object.keys(coerced ?? {}).filter((name) => !names().includes(name)) }),
        onFailure: (error) => new InvalidArguments({ problem: `Wrong arguments: ${explain(error, shape(), coerced)}` }),
      })
    },
  }
}

/** The queries or URLs among arguments that may not decode, for the audit. */
export const targetOf = (raw: unknown): string => {
  const values = Predicate.isObject(raw)
    ? ["url", "urls", "query", "queries", "request_id", "input"].map((name) => raw[name])
    : [raw]
  const target = values.find((each) => (Predicate.isString(each) || Array.isArray(each)) && each.length > 0)
  return [target].flat().slice(0, limits.urlsPerCall).filter(Predicate.isString).join(" | ")
}
