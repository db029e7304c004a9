import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type KeyValueStore, Store } from "../../services/Store.ts"
import { memoryCheckpoints } from "./checkpoints.ts"

const CACHE_CHARACTERS = 16 * 2 ** 20

export const memoryKeyValueStore = (mostCharacters = Infinity): KeyValueStore => {
  // A Map keeps its order, so the first entry is the one written longest ago.
  const entries = new Map<string, { readonly text: string; readonly expiresAt: number }>()
  let characters = 0

  const remove = (key: string): void => {
    characters -= entries.get(key)?.text.length ?? 0
    entries.delete(key)
  }
  const read = (key: string, now: number): string | undefined => {
    if ((entries.get(key)?.expiresAt ?? Infinity) <= now) remove(key)
    return entries.get(key)?.text
  }
  const write = (key: string, text: string, ttlMs: number, now: number): void => {
    remove(key)
    entries.set(key, { text, expiresAt: now + ttlMs })
    characters += text.length
    for (const [oldest, { expiresAt }] of entries) {
      if (characters <= mostCharacters && expiresAt > now) break
      remove(oldest)
    }
  }

  return {
    get: (keys) => Effect.map(Clock.currentTimeMillis, (now) => keys.map((key) => read(key, now))),
    set: (key, text, ttlMs) => Effect.map(Clock.currentTimeMillis, (now) => write(key, text, ttlMs, now)),
    update: (key, ttlMs, change) =>
      Effect.map(Clock.currentTimeMillis, (now) => {
        const [result, text] = change(read(key, now))
        if (text !== undefined) write(key, text, ttlMs, now)
        return result
      }),
  }
}

export const memoryStore = (): Store["Service"] => ({
  cache: memoryKeyValueStore(CACHE_CHARACTERS),
  accounts: memoryKeyValueStore(),
  machine: memoryKeyValueStore(),
  ledger: memoryKeyValueStore(),
  checkpoints: memoryCheckpoints(),
  description: Effect.succeed("memory"),
})

/** A store in memory, new and empty for each use. A cap then holds for that one program. */
export const layerStoreMemory: Layer.Layer<Store> = Layer.fresh(Layer.sync(Store, memoryStore))
