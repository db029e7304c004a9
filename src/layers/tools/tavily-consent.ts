import * as Effect from "effect/Effect"
import { InvalidSettings } from "../../domain/errors.ts"
import { allowedBackends, isNamed } from "../../domain/routing/choice.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { tavily } from "../backends/tavily/tavily.ts"

/** A host offers the `tavily_*` tools unasked, so they must not take a query where the user's own settings would not. */
export const requireTavilyConsent = (stated: Policy): Effect.Effect<void, InvalidSettings> =>
  isNamed(tavily, stated) || allowedBackends([tavily], stated).length > 0
    ? Effect.void
    : Effect.fail(
        new InvalidSettings({
          problem: `${stated.use ? "use" : "a baseUrl"} leaves Tavily out, so it was not asked. To allow its tools, set backends.tavily.enabled to true.`,
        }),
      )
