import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as sqlite from "node:sqlite"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { memoryKeyValueStore, memoryStore } from "../../src/layers/store/memory.ts"
import * as Sqlite from "../../src/layers/store/sqlite.ts"
import { layerTest } from "../../src/entries/testing/index.ts"
import { tempDir } from "../support/process.ts"
import { storeContract } from "../support/store-contract.ts"

const sqliteNamespaces = (...args) => Effect.provide(Sqlite.sqliteNamespaces(...args), layerTest({ backends: [] }))

describe("memory", () => {
  storeContract(() => Effect.map(Effect.sync(memoryStore), (shelves) => [shelves, shelves]))

  it.effect("drops the oldest texts past its bound", () =>
    Effect.gen(function* () {
      const shelf = memoryKeyValueStore(10)
      for (const key of "abc") yield* shelf.set(key, "four", Infinity)
      expect(yield* shelf.get([..."abc"])).toEqual([undefined, "four", "four"])
    }),
  )
})

describe("SQLite", () => {
  storeContract(() => {
    const folder = tempDir("store")
    return Effect.zip(sqliteNamespaces(sqlite, folder), sqliteNamespaces(sqlite, folder))
  })

  const bytesIn = (folder: string) =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "latin1"))
      .join("")

  it.effect("really deletes expired replies", () =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      const { cache } = yield* sqliteNamespaces(sqlite, folder)
      yield* cache.set("k", "a private question", 60_000)
      expect(bytesIn(folder)).toContain("a private question")
      yield* TestClock.adjust("2 minutes")
      yield* cache.get(["other"])
      expect(bytesIn(folder)).not.toContain("a private question")
    }),
  )

  it.effect("stays within its bound, keeping the newest replies and all health", () =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      yield* Effect.scoped(
        Effect.gen(function* () {
          const { cache, machine } = yield* sqliteNamespaces(sqlite, folder, 2 ** 20)
          yield* machine.set("link", "kept", Infinity)
          for (let index = 0; index < 500; index++) yield* cache.set(`${index}`, "x".repeat(20_000), 60_000)
          expect((yield* cache.get(["0", "499"])).map(Boolean)).toEqual([false, true])
          expect(yield* machine.get(["link"])).toEqual(["kept"])
        }),
      )
      expect(statSync(join(folder, "cache.sqlite")).size).toBeLessThan(1.2 * 2 ** 20)
    }),
  )

  it.effect("sets a damaged file aside, and goes on with a new one", () =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      const garbage = "not a database ".repeat(100)
      writeFileSync(join(folder, "ledger.sqlite"), garbage)
      const { ledger } = yield* sqliteNamespaces(sqlite, folder)
      yield* ledger.set("k", "v", Infinity)
      expect(yield* ledger.get(["k"])).toEqual(["v"])
      const aside = readdirSync(folder).filter((name) => /damaged-[\d-]+$/.test(name))
      expect(aside.map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([garbage])
    }),
  )

  it.effect("leaves a newer release's file as it is", () =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      const path = join(folder, "ledger.sqlite")
      const database = new sqlite.DatabaseSync(path)
      database.exec("PRAGMA user_version = 2")
      database.close()
      const before = readFileSync(path)
      const failure = yield* Effect.flip((yield* sqliteNamespaces(sqlite, folder)).ledger.get(["k"]))
      expect(failure.message).toContain("written by a newer searchlayer")
      expect(readFileSync(path)).toEqual(before)
    }),
  )

  it.effect("follows a file that was deleted while it was open", () =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      const one = yield* sqliteNamespaces(sqlite, folder)
      yield* one.ledger.set("k", "old", Infinity)
      rmSync(folder, { recursive: true })
      yield* (yield* sqliteNamespaces(sqlite, folder)).ledger.set("k", "new", Infinity)
      expect(yield* one.ledger.get(["k"])).toEqual(["new"])
    }),
  )
})
