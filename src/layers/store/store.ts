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
import { memoryNamespaces } from "./memory.ts"
import { sqliteNamespaces } from "./sqlite.ts"
import { fileWitness, memoryWitness } from "./checkpoints.ts"

/** A shelf whose every call is passed to the one that `shelf` gives. */
const forwarding = (shelf: Effect.Effect<KeyValueStore, StoreFailure>): KeyValueStore => ({
  get: (keys) => Effect.flatMap(shelf, (it) => it.get(keys)),
  set: (key, text, ttlMs) => Effect.flatMap(shelf, (it) => it.set(key, text, ttlMs)),
  update: (key, ttlMs, change) => Effect.flatMap(shelf, (it) => it.update(key, ttlMs, change)),
})

const inMemory = (): Store["Service"] => ({
  ...memoryNamespaces(),
  witness: memoryWitness(),
  description: Effect.succeed("memory"),
})

const open = Effect.fnUntraced(function* (
  choice: Redacted.Redacted,
  folder: string | undefined,
): Effect.fn.Return<Store["Service"], never, Scope.Scope | Calls> {
  const describe = (shelves: Namespaces, id: string, description: string): Store["Service"] => ({
    ...shelves,
    witness: folder === undefined ? memoryWitness() : fileWitness(folder, id),
    description: Effect.succeed(description),
  })
  const url = URL.parse(Redacted.value(choice))
  if (url !== null) {
    const name = `${url.protocol}//${url.host}${url.pathname}`
    const { redisNamespaces } = yield* Effect.promise(() => import("./redis.ts"))
    return describe(yield* redisNamespaces(choice, name), digest(name).slice(0, 8), name)
  }
  if (Redacted.value(choice) === "memory" || folder === undefined) return inMemory()

  const sqlite = process.getBuiltinModule("node:sqlite") as typeof import("node:sqlite") | undefined
  if (sqlite !== undefined) return describe(yield* sqliteNamespaces(sqlite, folder), "sqlite", `SQLite in ${folder}`)
  // A ledger in memory would forget what other runs spent, and so let a cap be passed.
  const problem = `Node ${process.versions.node} has no node:sqlite, so no ledger is kept; use Node 22.13 or later, or a redis:// store`
  const ledger = forwarding(Effect.fail(new StoreFailure({ problem, lasting: true })))
  return {
    ...inMemory(),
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
      const shelf = (name: keyof Namespaces): KeyValueStore => forwarding(Effect.map(store, (it) => it[name]))

      return Store.of({
        cache: shelf("cache"),
        accounts: shelf("accounts"),
        machine: shelf("machine"),
        ledger: shelf("ledger"),
        witness: {
          seen: (month) =>
            Effect.flatMap(store, ({ witness }) => witness.seen(month)).pipe(Effect.orElseSucceed(() => [])),
          note: (month, sighting) =>
            Effect.ignore(Effect.flatMap(store, ({ witness }) => witness.note(month, sighting))),
        },
        description: Effect.flatMap(store, (it) => it.description).pipe(Effect.orElseSucceed(() => "unknown")),
      })
    }),
  )
