import * as Effect from "effect/Effect"
import { InvalidSettings } from "../../domain/errors.ts"
import { chosenBackends, isNamed } from "../../domain/routing/choice.ts"
import { Backends } from "../../services/Backends.ts"
import { Calls } from "../../services/Calls.ts"
import type { Tool } from "../../services/Tools.ts"

/** A host offers its tools unasked, so one that names a vendor must not take a query where the settings would not. */
export const withConsent = <R>(tool: Tool<unknown, object, R>): Tool<unknown, object, R | Backends | Calls> => ({
  ...tool,
  handler: Effect.gen(function* () {
    const run = yield* tool.handler
    const calls = yield* Calls
    const vendor = (yield* Backends).find(({ id }) => id === tool.vendor)
    if (vendor === undefined) return run

    return Effect.fnUntraced(function* (args, options) {
      const policy = yield* calls.policy()
      if (isNamed(vendor, policy) || chosenBackends([vendor], policy).length > 0) return yield* run(args, options)
      const cause = `${policy.use ? "use" : "a baseUrl"} leaves ${vendor.label ?? vendor.id} out, so it was not asked.`
      return yield* new InvalidSettings({
        problem: `${cause} To allow its tools, set backends.${vendor.id}.enabled to true.`,
      })
    })
  }),
})
