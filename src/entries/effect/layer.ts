import * as Effect from "effect/Effect"
import type * as HttpClient from "effect/http/HttpClient"
import * as Layer from "effect/Layer"
import type { Backend } from "../../domain/backend/backend.ts"
import { InvalidSettings } from "../../domain/errors.ts"
import type { SettingsInput } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import { layerApp } from "../../layers/app/app.ts"
import { builtInBackends } from "../../layers/backends/all.ts"
import * as Http from "../../layers/transport/http-client.ts"
import * as Keys from "../../layers/secrets.ts"
import { policyDecoder } from "../../layers/settings.ts"
import type { Audit } from "../../services/Audit.ts"
import { Backends } from "../../services/Backends.ts"
import type { Cache } from "../../services/Cache.ts"
import type { Secrets } from "../../services/Secrets.ts"
import { Settings } from "../../services/Settings.ts"
import type { Transport } from "../../services/Transport.ts"
import type { Calls } from "../../services/Calls.ts"
import type { Reader } from "../../services/Reader.ts"
import type { Search } from "../../services/Search.ts"
import type { Tavily } from "../../services/Tavily.ts"

/** What `layer` provides: `Search`, `Reader` and `Tavily`, and the `Settings` and `Audit` that the toolkits also need. */
export type Searchlayer = Search | Reader | Tavily | Settings | Audit | Calls

/** The settings of `layer`. `use` is required, so that an app's queries go only where it says. */
export type LayerSettings = SettingsInput & { readonly use: ReadonlyArray<string> }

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

const problemWith = (backends: ReadonlyArray<Backend>): string | undefined => {
  const ids = backends.map(({ id }) => id)
  const odd = ids.find((id, index) => !/^[a-z][a-z0-9_-]*$/.test(id) || ids.indexOf(id) < index)
  return odd === undefined
    ? undefined
    : `the backend id ${quote(odd)} must be unique, and a lower-case letter followed by letters, digits, - or _.`
}

/** An app's settings never change, so wrong ones stop it at its start rather than at its first search. */
const layerChecked = (settings: LayerSettings): Layer.Layer<Settings, InvalidSettings, Backends> =>
  Layer.effect(
    Settings,
    Effect.gen(function* () {
      const backends = yield* Backends
      const problem = problemWith(backends)
      if (problem !== undefined) return yield* new InvalidSettings({ problem })
      const policy = yield* Effect.fromResult(policyDecoder(backends)(settings))
      if (policy.use === undefined)
        return yield* new InvalidSettings({ problem: 'use is missing: name the backends to ask, such as ["exa"].' })
      return Settings.of({ current: Effect.succeed(policy) })
    }),
  )

/** The whole program. Building it checks the settings, and opens no file and no socket. */
export const layer = <E1 = never, R1 = never, E2 = never, R2 = never, E3 = never, R3 = never, E4 = never, R4 = never>(
  settings: LayerSettings,
  options: LayerOptions<E1, R1, E2, R2, E3, R3, E4, R4> = {},
): Layer.Layer<Searchlayer, InvalidSettings | E1 | E2 | E3 | E4, R1 | R2 | R3 | R4> => {
  const { backends = [], transport = Layer.fresh(Http.layerFetch), secrets = layerSecrets } = options
  const kept = builtInBackends.filter(({ id }) => !backends.some((own) => own.id === id))
  return layerApp<InvalidSettings | E1 | E2 | E3 | E4, R1 | R2 | R3 | R4>({
    ...options,
    settings: layerChecked(settings),
    backends: [...kept, ...backends],
    transport,
    secrets,
  })
}
