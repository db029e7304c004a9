import * as Effect from "effect/Effect"
import type { InvalidSettings } from "../../../domain/errors.ts"
import type { SavedFile } from "./saved.ts"
import { type DshSettings, withSaved } from "./settings.ts"

/** DSH's credential service. */
export interface Credentials {
  /** `source` is `env` for the launch environment, `file` for what `set` stored, or `project-env` or `user-env`. */
  resolve(name: string): Promise<{ readonly value: string; readonly source: string } | undefined>
  /** Before 0.2 the launch environment wins, and what it sets is not `writable`. From 0.2 a stored value wins. */
  describe(
    name: string,
  ): Promise<{ readonly configured: boolean; readonly source?: string; readonly writable: boolean }>
  set(name: string, value: string): Promise<void>
  unset(name: string): Promise<void>
}

/** What the entry hands to the page's server side, for one request. */
export interface PageContext {
  /** The row's config, without what the page saved. */
  readonly row: Effect.Effect<DshSettings, InvalidSettings>
  readonly saved: SavedFile
  /** A profile may have none. */
  readonly credentials: Credentials | undefined
  /** The credential that DSH's own model sends, and the endpoint that its settings give it. */
  readonly model: { readonly apiKeyEnv: string; readonly baseURL?: string | undefined }
  /** The provider that `web_search` is pinned to, if it is. */
  readonly pinned: string | undefined
  /** Names that another plugin had registered before us. */
  readonly taken: ReadonlyArray<string>
}

export const currentSettings = ({
  row,
  saved,
}: Pick<PageContext, "row" | "saved">): Effect.Effect<DshSettings, InvalidSettings> =>
  Effect.zipWith(row, saved.read, withSaved)
