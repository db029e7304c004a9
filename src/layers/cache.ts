import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache } from "../services/Cache.ts"
import { type KeyValueStore, Store } from "../services/Store.ts"
import { memoryStore } from "./store/memory.ts"

export const cacheIn = (namespace: KeyValueStore): Cache["Service"] => ({
  get: (key) => Effect.map(namespace.get([key]), ([text]) => text),
  set: namespace.set,
})

/** The cache in the store. */
export const layerCache: Layer.Layer<Cache, never, Store> = Layer.effect(
  Cache,
  Effect.map(Store, ({ cache }) => cacheIn(cache)),
)

/** A cache of its own, in memory. */
export const layerCacheMemory: Layer.Layer<Cache> = Layer.sync(Cache, () => cacheIn(memoryStore().cache))
