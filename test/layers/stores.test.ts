import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as sqlite from "node:sqlite"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { memoryKeyValueStore, memoryStore } from "../../src/layers/store/memory.ts"
import * as Sqlite from "../../src/layers/store/sqlite.ts"
import { layerTest } from "../../src/entries/testing/index.ts"
import { tempDir } from "../support/process.ts"
import { storeContract } from "../support/store-contract.ts"

const sqliteNamespaces = (...args) => Effect.provide(Sqlite.sqliteNamespaces(...args), layerTest({ backends: [] }))

describe("memory", () => {
  storeContract(() => Effect.map(Effect.sync(memoryStore), (namespaces) => [namespaces, namespaces]))

  it.effect("drops the oldest texts past its bound", () =>
    Effect.gen(function* () {
      const store = memoryKeyValueStore(10)
      for (const key of "abc") yield* store.set(key, "four", Infinity)
      expect(yield* store.get([..."abc"])).toEqual([undefined, "four", "four"])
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

  it.effect.each(["cache", "machine"])("really deletes expired replies at the next read of %s", (name) =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      const store = yield* sqliteNamespaces(sqlite, folder)
      for (let index = 0; index < 250; index++) yield* store.cache.set(`${index}`, "a private question", 60_000)
      expect(bytesIn(folder)).toContain("a private question")
      yield* TestClock.adjust("2 minutes")
      yield* store[name].get(["other"])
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

  it.effect("closes a damaged file before it renames it, and keeps its log", () =>
    Effect.gen(function* () {
      const [live, folder] = [tempDir("store"), tempDir("store")]
      yield* (yield* sqliteNamespaces(sqlite, live)).ledger.set("k", "only in the log", Infinity)
      const log = readFileSync(join(live, "ledger.sqlite-wal"))
      // The log's first frame is made unreadable too, so that SQLite would throw it away.
      log.fill(0, 32, 64)
      writeFileSync(join(folder, "ledger.sqlite-wal"), log)
      writeFileSync(join(folder, "ledger.sqlite"), "not a database ".repeat(999))

      const filesAtClose = []
      class DatabaseSync extends sqlite.DatabaseSync {
        close() {
          filesAtClose.push(readdirSync(folder))
          super.close()
        }
      }
      yield* (yield* sqliteNamespaces({ DatabaseSync }, folder)).ledger.set("k", "v", Infinity)
      expect(filesAtClose).toEqual([expect.arrayContaining(["ledger.sqlite"])])
      const kept = readdirSync(folder).find((name) => /damaged.*-wal$/.test(name))
      expect(readFileSync(join(folder, kept))).toEqual(log)
    }),
  )

  it.effect("waits for a lock in one queue, which leaves the event loop free, and names the file", () =>
    Effect.gen(function* () {
      const folder = tempDir("store")
      let tries = 0
      class DatabaseSync extends sqlite.DatabaseSync {
        prepare(sql) {
          const statement = super.prepare(sql)
          expect(super.prepare("PRAGMA busy_timeout").get().timeout).toBe(0)
          return sql === "BEGIN IMMEDIATE" ? { run: () => (tries++, statement.run()) } : statement
        }
      }
      const { ledger } = yield* sqliteNamespaces({ DatabaseSync }, folder)
      yield* ledger.set("n", "0", Infinity)
      const holder = new sqlite.DatabaseSync(join(folder, "ledger.sqlite"))
      holder.exec("BEGIN IMMEDIATE")
      const increment = ledger.update("n", Infinity, (text) => [undefined, String(Number(text) + 1)])
      const burst = (effect) => Effect.forkChild(Effect.all(Array(200).fill(effect), { concurrency: "unbounded" }))

      const served = yield* burst(increment)
      yield* TestClock.adjust(300)
      expect(tries).toBeLessThan(400)
      holder.exec("ROLLBACK")
      yield* TestClock.adjust(10)
      yield* Fiber.join(served)
      expect(yield* ledger.get(["n"])).toEqual(["200"])

      holder.exec("BEGIN IMMEDIATE")
      const refused = yield* burst(Effect.flip(increment))
      yield* TestClock.adjust(1600)
      expect((yield* Fiber.join(refused))[199].message).toContain("ledger.sqlite cannot be used (database is locked)")
      holder.close()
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
