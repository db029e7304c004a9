import * as Layer from "effect/Layer"
import type { Backend } from "../../domain/backend/backend.ts"
import type { Audit } from "../../services/Audit.ts"
import { Backends } from "../../services/Backends.ts"
import type { Budget } from "../../services/Budget.ts"
import type { Cache } from "../../services/Cache.ts"
import type { Calls } from "../../services/Calls.ts"
import type { Dispatcher } from "../../services/Dispatcher.ts"
import type { Health } from "../../services/Health.ts"
import type { Planner } from "../../services/Planner.ts"
import type { Reader } from "../../services/Reader.ts"
import type { Search } from "../../services/Search.ts"
import type { Secrets } from "../../services/Secrets.ts"
import type { Settings } from "../../services/Settings.ts"
import type { Store } from "../../services/Store.ts"
import type { Tavily } from "../../services/Tavily.ts"
import type { Transport } from "../../services/Transport.ts"
import { layerAudit } from "../audit/audit.ts"
import { builtInBackends } from "../backends/all.ts"
import { layerBudget } from "../budget/budget.ts"
import { layerCache } from "../cache.ts"
import { layerCalls } from "../calls.ts"
import { layerDispatcher } from "../dispatcher/dispatcher.ts"
import { layerHealth } from "../health.ts"
import { layerPlanner } from "../planner/planner.ts"
import { layerReader } from "../reader.ts"
import { layerSearch } from "../search/search.ts"
import { layerStore } from "../store/store.ts"
import { layerTavily } from "../tavily/tavily.ts"

/** What differs from one entry to another. */
export interface Parts<E = never, R = never> {
  readonly settings: Layer.Layer<Settings, E, Backends>
  readonly secrets: Layer.Layer<Secrets, E, R>
  readonly transport: Layer.Layer<Transport, E, R>
  /** Without one, everything stays in memory. */
  readonly stateFolder?: string | undefined
  readonly backends?: ReadonlyArray<Backend> | undefined
  readonly cache?: Layer.Layer<Cache, E, R> | undefined
  readonly audit?: Layer.Layer<Audit, E, R> | undefined
}

export type App =
  | Search
  | Reader
  | Tavily
  | Dispatcher
  | Planner
  | Calls
  | Cache
  | Health
  | Budget
  | Store
  | Audit
  | Settings
  | Secrets
  | Transport
  | Backends

/** What the program keeps its state in, and reaches the world by. */
type Outside = Transport | Secrets | Cache | Audit | Store

// Layers are shared by identity, so without `fresh` a second program in one app would run on the first one's settings.

const layerBasis = <E>({
  settings,
  backends = builtInBackends,
}: Pick<Parts<E>, "settings" | "backends">): Layer.Layer<Calls | Settings | Backends, E, Audit> =>
  Layer.fresh(layerCalls).pipe(Layer.provideMerge(settings), Layer.provideMerge(Layer.succeed(Backends, backends)))

const layerServices = Layer.mergeAll(layerSearch, layerReader, layerTavily).pipe(
  Layer.provideMerge(layerDispatcher),
  Layer.provideMerge(Layer.mergeAll(layerPlanner, layerHealth, layerBudget)),
  Layer.fresh,
)

/** The program with nothing provided. */
export const layerOpen = <E>(
  parts: Pick<Parts<E>, "settings" | "backends">,
): Layer.Layer<Exclude<App, Outside>, E, Outside> => Layer.provideMerge(layerServices, layerBasis(parts))

/** The same, on the store that its settings name. Building it opens no file and no socket. */
export const layerApp = <E = never, R = never>(parts: Parts<E, R>): Layer.Layer<App, E, R> => {
  const { secrets, transport, stateFolder, cache, audit } = parts
  return layerOpen(parts).pipe(
    Layer.provideMerge<R | Store, E, Cache>(cache ?? Layer.fresh(layerCache)),
    Layer.provideMerge(Layer.provide(layerStore(stateFolder), layerBasis(parts))),
    Layer.provideMerge(Layer.mergeAll(secrets, transport, audit ?? layerAudit(stateFolder))),
  )
}
