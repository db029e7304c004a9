import { join } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { MINUTE, SECOND } from "../../domain/time.ts"
import type { Calls } from "../../services/Calls.ts"
import type { KeyValueStore, Namespaces } from "../../services/Store.ts"
import { inTransaction, type Sqlite, type SqliteFile, sqliteFile, type Statement } from "./sqlite-file.ts"

const CACHE_BYTES = 64 * 2 ** 20

const SELECT = "SELECT text FROM entries WHERE shelf = ? AND key = ? AND (expires_at IS NULL OR expires_at > ?)"
// A reply that is written again counts as new. Other texts change in place, which writes one page rather than three.
const REPLACE = "REPLACE INTO entries (shelf, key, expires_at, text) VALUES (?, ?, ?, ?)"
const UPSERT = `INSERT INTO entries (shelf, key, expires_at, text) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET expires_at = excluded.expires_at, text = excluded.text`
/** Overwriting a full cache takes a quarter of a second, so the event loop gets a turn after each batch. */
const EXPIRED_AT_ONCE = 100
const EXPIRE_REPLIES = `DELETE FROM entries WHERE id IN (
  SELECT id FROM entries INDEXED BY replies_by_expiry WHERE shelf = 'cache' AND expires_at <= ? LIMIT ${EXPIRED_AT_ONCE})`
const EXPIRE_HEALTH = "DELETE FROM entries WHERE shelf IN ('accounts', 'machine') AND expires_at <= ?"
const USED_BYTES =
  "SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
const EVICT = `DELETE FROM entries WHERE id IN (
  SELECT id FROM entries WHERE shelf = 'cache' ORDER BY id LIMIT (SELECT count(*) / 16 + 1 FROM entries WHERE shelf = 'cache'))`

const namespaceIn = (file: SqliteFile, name: keyof Namespaces): KeyValueStore => {
  const read = (statement: Statement, key: string, now: number): string | undefined =>
    statement(SELECT).get(name, key, now)?.["text"]?.toString()
  const write = (statement: Statement, key: string, text: string, expiresAt: number): void =>
    void statement(name === "cache" ? REPLACE : UPSERT).run(
      name,
      key,
      Number.isFinite(expiresAt) ? expiresAt : null,
      text,
    )

  return {
    get: (keys) =>
      file((statement, now) => {
        const readAll = (): Array<string | undefined> => keys.map((key) => read(statement, key, now))
        // Each read would otherwise take and release the file's lock.
        return keys.length > 1 ? inTransaction(statement, "DEFERRED", readAll) : readAll()
      }),
    set: (key, text, ttlMs) => file((statement, now) => write(statement, key, text, now + ttlMs)),
    update: (key, ttlMs, change) =>
      file((statement, now) =>
        inTransaction(statement, "IMMEDIATE", () => {
          const [result, text] = change(read(statement, key, now))
          if (text !== undefined) write(statement, key, text, now + ttlMs)
          return result
        }),
      ),
  }
}

/** The cache and health. Any read deletes what has expired, once a minute, and the oldest replies make way for new ones. */
const disposableIn = (file: SqliteFile, mostBytes: number): Omit<Namespaces, "ledger"> => {
  let sweptAt = -Infinity
  let writtenSince = 0
  const expireSome = file((statement, now) => Number(statement(EXPIRE_REPLIES).run(now).changes))
  const sweep = Effect.gen(function* () {
    const expired = yield* expireSome
    for (let last = expired; last === EXPIRED_AT_ONCE; last = yield* expireSome) yield* Effect.yieldNow
    yield* file((statement, now) => {
      statement(EXPIRE_HEALTH).run(now)
      while (Number(statement(USED_BYTES).get()?.["bytes"]) > mostBytes && statement(EVICT).run().changes > 0);
      // The log still holds the pages as they were.
      if (expired > 0) statement("PRAGMA wal_checkpoint(TRUNCATE)").get()
    })
  })
  const sweepIfDue = Effect.flatMap(Clock.currentTimeMillis, (now) => {
    if (Math.abs(now - sweptAt) < MINUTE && writtenSince < mostBytes / 32) return Effect.void
    ;[sweptAt, writtenSince] = [now, 0]
    return Effect.ignore(sweep)
  })
  const swept = (store: KeyValueStore): KeyValueStore => ({
    ...store,
    get: (keys) => Effect.andThen(sweepIfDue, store.get(keys)),
    set: (key, text, ttlMs) =>
      Effect.andThen(store.set(key, text, ttlMs), () => {
        writtenSince += text.length
        return sweepIfDue
      }),
  })
  return {
    cache: swept(namespaceIn(file, "cache")),
    accounts: namespaceIn(file, "accounts"),
    // Health is read even when the cache is off, and the replies from before must still go.
    machine: swept(namespaceIn(file, "machine")),
  }
}

/** The ledger has a file of its own, so that the other can be deleted at any time. */
export const sqliteNamespaces = Effect.fnUntraced(function* (
  sqlite: Sqlite,
  folder: string,
  cacheBytes: number = CACHE_BYTES,
): Effect.fn.Return<Namespaces, never, Scope.Scope | Calls> {
  const cache = yield* sqliteFile(sqlite, join(folder, "cache.sqlite"), { durable: false, lockWaitMs: SECOND / 2 })
  const ledger = yield* sqliteFile(sqlite, join(folder, "ledger.sqlite"), { durable: true, lockWaitMs: 1.5 * SECOND })
  return { ...disposableIn(cache, cacheBytes), ledger: namespaceIn(ledger, "ledger") }
})
