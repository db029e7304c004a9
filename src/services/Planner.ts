import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Backend } from "../domain/backend/backend.ts"
import type { BackendError, InvalidSettings } from "../domain/errors.ts"
import type { Plan } from "../domain/routing/plan.ts"
import type { Job } from "../domain/routing/routes.ts"
import type { Keyring } from "../domain/settings/keys.ts"
import type { Policy } from "../domain/settings/settings.ts"

/** Decides who may see a query, and with which key. The dispatcher and `doctor` both ask it, so they agree. */
export class Planner extends Context.Service<
  Planner,
  {
    /** The routes of a call, with their keys as they are now. It fails rather than give none. `seed` spreads the keyless ones. */
    readonly plan: (job: Job, seed?: string) => Effect.Effect<Plan, InvalidSettings | BackendError>
    /** A backend's keys: those that the settings give, or else the one in its usual variable. */
    readonly keyring: (backend: Backend, policy: Policy) => Effect.Effect<Keyring>
  }
>()("searchlayer/Planner") {}
