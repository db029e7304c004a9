import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Backend } from "../../domain/backend/backend.ts"
import type { SettingsInput } from "../../domain/settings/input.ts"
import { refusal } from "../../domain/backend/wire.ts"
import { layerApp } from "../../layers/app/app.ts"
import type { Searchlayer } from "../../layers/app/library.ts"
import { layerSettings } from "../../layers/settings.ts"
import type { Audit } from "../../services/Audit.ts"
import type { Cache } from "../../services/Cache.ts"
import type { Secrets } from "../../services/Secrets.ts"
import { Transport } from "../../services/Transport.ts"
import { memorySecrets } from "./memory.ts"

/** What a test's program is made of. */
export interface TestOptions {
  /** The only backends that there are, in the order in which they are asked unless `use` gives another. */
  readonly backends: ReadonlyArray<Backend>
  /** Wrong ones fail each call with `InvalidSettings`. */
  readonly settings?: SettingsInput | undefined
  /** By default there are no keys: the environment is never read. */
  readonly secrets?: Layer.Layer<Secrets> | undefined
  readonly audit?: Layer.Layer<Audit> | undefined
  readonly cache?: Layer.Layer<Cache> | undefined
}

const noNetwork = Layer.succeed(Transport, {
  send: () =>
    Effect.fail(refusal("unreachable", { detail: "layerTest has no network", cure: "Use a scripted backend." })),
})

/** The whole program, with its real routing, cache and caps, on these backends alone. It keeps to memory and sends no request. */
export const layerTest = ({ backends, settings, secrets, audit, cache }: TestOptions): Layer.Layer<Searchlayer> =>
  layerApp({
    backends,
    settings: layerSettings(Effect.succeed(settings)),
    secrets: secrets ?? memorySecrets({}),
    transport: noNetwork,
    audit,
    cache,
  })
