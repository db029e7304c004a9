import { join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { MINUTE, SECOND } from "../../domain/time.ts"
import type { Calls } from "../../services/Calls.ts"
import type { KeyValueStore, Namespaces } from "../../services/Store.ts"
import { type Connection, type Sqlite, type SqliteFile, sqliteFile } from "./sqlite-file.ts"

export const CACHE_BYTES = 64 * 2 ** 20

const SELECT = "SELECT text FROM entries WHERE shelf = ? AND key = ? AND (expires_at IS NULL OR expires_at > ?)"
// A reply that is written again counts as new. Other texts change in place, which writes one page rather than three.
const REPLACE = "REPLACE INTO entries (shelf, key, expires_at, text) VALUES (?, ?, ?, ?)"
const UPSERT = `INSERT INTO entries (shelf, key, expires_at, text) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET expires_at = excluded.expires_at, text = excluded.text`
const EXPIRE_REPLIES = "DELETE FROM entries INDEXED BY replies_by_expiry WHERE shelf = 'cache' AND expires_at <= ?"
const EXPIRE_HEALTH = "DELETE FROM entries WHERE shelf IN ('accounts', 'machine') AND expires_at <= ?"
const USED_BYTES =
  "SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
const EVICT = `DELETE FROM entries WHERE id IN (
  SELECT id FROM entries WHERE shelf = 'cache' ORDER BY id LIMIT (SELECT count(*) / 16 + 1 FROM entries WHERE shelf = 'cache'))`

const shelfIn = (file: SqliteFile, shelf: keyof Namespaces): KeyValueStore => {
  const read = ({ statement }: Connection, key: string, now: number): string | undefined => {
    const text = statement(SELECT).get(shelf, key, now)?.["text"]
    return text === undefined ? undefined : String(text)
  }
  const write = ({ statement }: Connection, key: string, text: string, expiresAt: number): void =>
    void statement(shelf === "cache" ? REPLACE : UPSERT).run(
      shelf,
      key,
      Number.isFinite(expiresAt) ? expiresAt : null,
      text,
    )

  return {
    get: (keys) => file((connection, now) => keys.map((key) => read(connection, key, now))),
    set: (key, text, ttlMs) => file((connection, now) => write(connection, key, text, now + ttlMs)),
    update: (key, ttlMs, change) =>
      file((connection, now) => {
        connection.statement("BEGIN IMMEDIATE").run()
        try {
          const [result, text] = change(read(connection, key, now))
          if (text !== undefined) write(connection, key, text, now + ttlMs)
          connection.statement("COMMIT").run()
          return result
        } catch (error) {
          // A full disk may have ended the transaction already; the first error is the one to report.
          try {
            connection.database.exec("ROLLBACK")
          } catch {}
          throw error
        }
      }),
  }
}

/** Deletes what has expired once a minute, and the oldest replies whenever the file may have outgrown its bound. */
const bounded = (file: SqliteFile, cache: KeyValueStore, mostBytes: number): KeyValueStore => {
  let sweptAt = -Infinity
  let writtenSince = 0
  const sweep = Effect.ignore(
    file(({ statement }, now) => {
      if (Math.abs(now - sweptAt) < MINUTE && writtenSince < mostBytes / 32) return
      ;[sweptAt, writtenSince] = [now, 0]
      const expired = statement(EXPIRE_REPLIES).run(now).changes
      statement(EXPIRE_HEALTH).run(now)
      while (Number(statement(USED_BYTES).get()?.["bytes"]) > mostBytes && statement(EVICT).run().changes > 0);
      // The log still holds the pages as they were.
      if (expired > 0) statement("PRAGMA wal_checkpoint(TRUNCATE)").get()
    }),
  )
  return {
    ...cache,
    get: (keys) => Effect.andThen(sweep, cache.get(keys)),
    set: (key, text, ttlMs) =>
      Effect.andThen(cache.set(key, text, ttlMs), () => {
        writtenSince += text.length
        return writtenSince < mostBytes / 32 ? Effect.void : sweep
      }),
  }
}

/** The ledger has a file of its own, so that the other can be deleted at any time. */
export const sqliteNamespaces = Effect.fnUntraced(function* (
  sqlite: Sqlite,
  folder: string,
  cacheBytes: number = CACHE_BYTES,
): Effect.fn.Return<Namespaces, never, Scope.Scope | Calls> {
  const disposable = yield* sqliteFile(sqlite, join(folder, "cache.sqlite"), { durable: false, patienceMs: SECOND / 2 })
  const ledger = yield* sqliteFile(sqlite, join(folder, "ledger.sqlite"), { durable: true, patienceMs: 1.5 * SECOND })
  return {
    cache: bounded(disposable, shelfIn(disposable, "cache"), cacheBytes),
    accounts: shelfIn(disposable, "accounts"),
    machine: shelfIn(disposable, "machine"),
    ledger: shelfIn(ledger, "ledger"),
  }
})
