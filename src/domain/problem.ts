import * as Predicate from "effect/Predicate"
import { flatten, shorten } from "./text/clean.ts"
import { maskKeys } from "./text/mask.ts"

/** A failure as an entry may show it. */
export interface Problem {
  readonly _tag: string
  readonly message: string
}

/** Our typed errors as they are. Anything else is a fault of ours, and its text is masked before it is shown. */
export const problemOf = (error: unknown): Problem => {
  if (error instanceof Error && Predicate.hasProperty(error, "_tag") && Predicate.isString(error._tag)) {
    return { _tag: error._tag, message: error.message }
  }
  return {
    _tag: "Defect",
    message: `searchlayer met a fault of its own: ${shorten(maskKeys(flatten(String(error))), 300)}`,
  }
}
