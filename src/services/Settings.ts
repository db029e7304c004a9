import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { InvalidSettings } from "../domain/errors.ts"
import type { Policy } from "../domain/settings/settings.ts"

/** The settings. They are read for each call, so wrong ones fail that call and never the program. */
export class Settings extends Context.Service<Settings, { readonly current: Effect.Effect<Policy, InvalidSettings> }>()(
  "searchlayer/Settings",
) {}
