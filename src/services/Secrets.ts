import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type { KeyReference } from "../domain/settings/settings.ts"

/** Where keys are kept. They are read for each call, so a new key needs no restart. */
export class Secrets extends Context.Service<
  Secrets,
  {
    /** The value behind a reference, if there is one. A usual variable is asked for as `{ source: "env", id }`. */
    readonly read: (reference: KeyReference) => Effect.Effect<Redacted.Redacted | undefined>
  }
>()("searchlayer/Secrets") {}
