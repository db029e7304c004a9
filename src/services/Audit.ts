import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { AuditLine } from "../domain/usage/audit.ts"
import type { StoreFailure } from "../domain/errors.ts"

/** Takes one line for each call. A failure here costs a note, not the search. */
export class Audit extends Context.Service<
  Audit,
  { readonly write: (line: AuditLine) => Effect.Effect<void, StoreFailure> }
>()("searchlayer/Audit") {}
