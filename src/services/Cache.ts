import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { StoreFailure } from "../domain/errors.ts"

/** Stored replies. A key is a digest, and holds no query or secret. A failure here costs a note, not the search. */
export class Cache extends Context.Service<
  Cache,
  {
    readonly get: (key: string) => Effect.Effect<string | undefined, StoreFailure>
    /** The text may be dropped sooner, and should be deleted after `ttlMs`. */
    readonly set: (key: string, text: string, ttlMs: number) => Effect.Effect<void, StoreFailure>
  }
>()("searchlayer/Cache") {}
