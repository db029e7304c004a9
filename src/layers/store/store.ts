import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { StoreFailure } from "../../domain/errors.ts"
import { digest } from "../../domain/routing/routes.ts"
import { Calls } from "../../services/Calls.ts"
import { Settings } from "../../services/Settings.ts"
import { type KeyValueStore, type Namespaces, Store } from "../../services/Store.ts"
import { memoryStore } from "./memory.ts"
import { sqliteNamespaces } from "./sqlite.ts"
import { fileCheckpoints, memoryCheckpoints } from "./checkpoints.ts"

/** A namespace whose every call is passed to the one that `namespace` gives. */
const forwarding = (namespace: Effect.Effect<KeyValueStore, StoreFailure>): KeyValueStore => ({
  get: (keys) => Effect.flatMap(namespace, (it) => it.get(keys)),
  set: (key, text, ttlMs) => Effect.flatMap(namespace, (it) => it.set(key, text, ttlMs)),
  update: (key, ttlMs, change) => Effect.flatMap(namespace, (it) => it.update(key, ttlMs, change)),
})

const open = Effect.fnUntraced(function* (
  choice: Redacted.Redacted,
  folder: string | undefined,
): Effect.fn.Return<Store["Service"], never, Scope.Scope | Calls> {
  const describe = (namespaces: Namespaces, id: string, description: string): Store["Service"] => ({
    ...namespaces,
    checkpoints: folder === undefined ? memoryCheckpoints() : fileCheckpoints(folder, id),
    description: Effect.succeed(description),
  })
  const url = URL.parse(Redacted.value(choice))
  if (url !== null) {
    const name = `${url.protocol}//${url.host}${url.pathname}`
    const { redisNamespaces } = yield* Effect.promise(() => import("./redis.ts"))
    return describe(yield* redisNamespaces(choice, name), digest(name).slice(0, 8), name)
  }
  if (Redacted.value(choice) === "memory" || folder === undefined) return memoryStore()

  const sqlite = process.getBuiltinModule("node:sqlite") as typeof import("node:sqlite") | undefined
  if (sqlite !== undefined) return describe(yield* sqliteNamespaces(sqlite, folder), "sqlite", `SQLite in ${folder}`)
  // A ledger in memory would forget what other runs spent, and so let a cap be passed.
  const problem = `Node ${process.versions.node} has no node:sqlite, so no ledger is kept; use Node 22.13 or later, or a redis:// store`
  const ledger = forwarding(Effect.fail(new StoreFailure({ problem, lasting: true })))
  return {
    ...memoryStore(),
    ledger,
    description: Effect.succeed(`memory (Node ${process.versions.node} has no node:sqlite)`),
  }
})

/** The store that the settings name, opened at its first use. Without a state folder, SQLite gives way to memory. */
export const layerStore = (stateFolder?: string): Layer.Layer<Store, never, Settings | Calls> =>
  Layer.effect(
    Store,
    Effect.gen(function* () {
      const settings = yield* Settings
      const calls = yield* Calls
      const scope = yield* Effect.scope
      const opening = Semaphore.makeUnsafe(1)
      let opened: Store["Service"] | undefined

      const openOnce = Effect.gen(function* () {
        return (opened ??= yield* Scope.provide(open((yield* settings.current).store, stateFolder), scope))
      }).pipe(
        Effect.provideService(Calls, calls),
        opening.withPermit,
        Effect.mapError((error) => new StoreFailure({ problem: error.message })),
      )
      const store = Effect.suspend(() => (opened ? Effect.succeed(opened) : openOnce))
      const namespace = (name: keyof Namespaces): KeyValueStore => forwarding(Effect.map(store, (it) => it[name]))

      return Store.of({
        cache: namespace("cache"),
        accounts: namespace("accounts"),
        machine: namespace("machine"),
        ledger: namespace("ledger"),
        checkpoints: {
          get: (month) =>
            Effect.flatMap(store, ({ checkpoints }) => checkpoints.get(month)).pipe(Effect.orElseSucceed(() => [])),
          set: (month, checkpoint) =>
            Effect.ignore(Effect.flatMap(store, ({ checkpoints }) => checkpoints.set(month, checkpoint))),
        },
        description: Effect.flatMap(store, (it) => it.description).pipe(Effect.orElseSucceed(() => "unknown")),
      })
    }),
  )
