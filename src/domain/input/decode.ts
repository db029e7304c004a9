import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { InvalidArguments } from "../errors.ts"
import { explain } from "./explain.ts"
import { shapeOf } from "./shape.ts"

export type Decoder<A> = (input: unknown) => Result.Result<A, InvalidArguments>

const withoutUndefined = (input: unknown): unknown =>
  Predicate.isObject(input)
    ? Object.fromEntries(Object.entries(input).filter(([, value]) => Predicate.isNotNullish(value)))
    : input

/** Decodes what a program passed, where a wrong value is a bug and is never guessed at. Unknown fields are dropped. */
export const inputDecoder = <A>(schema: Schema.Codec<A, unknown>): Decoder<A> => {
  const decode = Schema.decodeUnknownResult(schema)
  return (raw) => {
    const input = withoutUndefined(raw)
    return Result.mapError(
      decode(input),
      (error) => new InvalidArguments({ problem: `Wrong arguments: ${explain(error, shapeOf(schema), input)}` }),
    )
  }
}
