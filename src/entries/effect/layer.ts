import * as Effect from "effect/Effect"
import type * as HttpClient from "effect/http/HttpClient"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import type { Backend } from "../../domain/backend/backend.ts"
import { InvalidSettings } from "../../domain/errors.ts"
import type { SettingsInput, Use } from "../../domain/settings/input.ts"
import { layerApp, layerOpen } from "../../layers/app/app.ts"
import { checkSetup, type Searchlayer, type Setup } from "../../layers/app/library.ts"
import * as Keys from "../../layers/secrets.ts"
import * as Http from "../../layers/transport/http-client.ts"
import type { Audit } from "../../services/Audit.ts"
import type { Cache } from "../../services/Cache.ts"
import type { Secrets } from "../../services/Secrets.ts"
import type { Store } from "../../services/Store.ts"
import type { Transport } from "../../services/Transport.ts"

/** The settings of `layer` and `layerCore`. */
export interface LayerSettings extends SettingsInput {
  /** Exactly these backends, in this order. It is required, so that an app's queries go only where it says. */
  readonly use: Use
}

/** The app's own parts. The errors and requirements of each layer given here become those of the whole. */
export interface LayerOptions<
  E1 = never,
  R1 = never,
  E2 = never,
  R2 = never,
  E3 = never,
  R3 = never,
  E4 = never,
  R4 = never,
> {
  /** Backends that `use` may name beside the built-in ones. One with a built-in's id takes its place. */
  readonly backends?: ReadonlyArray<Backend> | undefined
  /** Where the SQLite store and the audit files go. Without it nothing is written. */
  readonly stateFolder?: string | undefined
  /** `layerHttpClient`, to send through the app's `HttpClient`. By default, the process's `fetch`. */
  readonly transport?: Layer.Layer<Transport, E1, R1> | undefined
  /** By default `layerSecrets`. */
  readonly secrets?: Layer.Layer<Secrets, E2, R2> | undefined
  /** By default the cache is in the store. */
  readonly cache?: Layer.Layer<Cache, E3, R3> | undefined
  /** By default the audit is in the state folder. */
  readonly audit?: Layer.Layer<Audit, E4, R4> | undefined
}

// These two are fresh, so that each program gets the client and the provider that it was given.

/** Sends through the app's `HttpClient`, without its spans and trace headers. Over `fetch`, redirects are refused. */
export const layerHttpClient: Layer.Layer<Transport, never, HttpClient.HttpClient> = Layer.fresh(Http.layerHttpClient)

/** Keys from the app's `ConfigProvider`, under their variables' names, such as `TAVILY_API_KEY`. */
export const layerSecrets: Layer.Layer<Secrets> = Layer.fresh(Keys.layerSecrets)

const withSetup = <A, E, R>(
  settings: LayerSettings,
  backends: LayerOptions["backends"],
  program: (setup: Setup) => Layer.Layer<A, E, R>,
): Layer.Layer<A, E | InvalidSettings, R> =>
  Layer.unwrap(Effect.map(Effect.fromResult(checkSetup(settings, backends)), program))

/** To ignore a shared store would let each machine spend the whole of a cap. */
const storeIsNotOurs = Layer.effectContext(
  Effect.fail(
    new InvalidSettings({ problem: "layerCore runs on the Store that it is given. For a Redis store, use layer." }),
  ),
)

/**
 * The program with nothing provided, so that `Layer.provide` can fill or mock each part.
 * Building it checks the settings, and opens no file and no socket.
 */
export const layerCore = (
  settings: LayerSettings,
  options: Pick<LayerOptions, "backends"> = {},
): Layer.Layer<Searchlayer, InvalidSettings, HttpClient.HttpClient | Secrets | Cache | Audit | Store> =>
  withSetup(settings, options.backends, (setup) =>
    URL.canParse(Redacted.value(setup.policy.store))
      ? storeIsNotOurs
      : Layer.provide(layerOpen(setup), layerHttpClient),
  )

/** `layerCore` with a default for each part. It needs nothing, so it takes nothing from `Layer.provide`. */
export const layer = <E1 = never, R1 = never, E2 = never, R2 = never, E3 = never, R3 = never, E4 = never, R4 = never>(
  settings: LayerSettings,
  options: LayerOptions<E1, R1, E2, R2, E3, R3, E4, R4> = {},
): Layer.Layer<Searchlayer, InvalidSettings | E1 | E2 | E3 | E4, R1 | R2 | R3 | R4> => {
  const { transport = Layer.fresh(Http.layerFetch), secrets = layerSecrets } = options
  return withSetup(settings, options.backends, (setup) =>
    layerApp<E1 | E2 | E3 | E4, R1 | R2 | R3 | R4>({ ...options, ...setup, transport, secrets }),
  )
}
