import * as Effect from "effect/Effect"
import { layerTest, memorySecrets } from "../../src/entries/testing/index.ts"
import { Settings } from "../../src/services/Settings.ts"

export const run = (
  backends,
  settings = {},
  variables = { A: "key-a", B: "key-b", C: "key-c", D: "key-d" },
  audit = undefined,
) => Effect.provide(layerTest({ backends, settings, secrets: memorySecrets(variables), audit }))

/** Adds what only a host puts in the policy: `inHost`, and the page's `order`. */
export const withPolicy = (more) =>
  Effect.map(Settings, (settings) => {
    const { current } = settings
    Object.assign(settings, { current: Effect.map(current, (policy) => ({ ...policy, ...more })) })
  })

/** When each of a backend's requests began. */
export const timesOf = (backend) => backend.calls.map(({ at }) => at)
