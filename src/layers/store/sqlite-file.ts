import { existsSync, renameSync, statSync } from "node:fs"
import type { DatabaseSync, StatementSync } from "node:sqlite"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type * as Scope from "effect/Scope"
import { StoreFailure } from "../../domain/errors.ts"
import { SECOND } from "../../domain/time.ts"
import { Calls } from "../../services/Calls.ts"
import { codeOf, withPrivate } from "./files.ts"

export type Sqlite = typeof import("node:sqlite")

const SCHEMA_VERSION = 1
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, shelf TEXT NOT NULL, key TEXT NOT NULL, expires_at REAL, text TEXT NOT NULL, UNIQUE (shelf, key)
  );
  CREATE INDEX IF NOT EXISTS replies_by_expiry ON entries (expires_at) WHERE shelf = 'cache';
  PRAGMA user_version = ${SCHEMA_VERSION};`

// SQLite waits for a lock by blocking the event loop, so it waits briefly and we wait between tries.
const BLOCKING_WAIT_MS = 10
const PAUSE_MS = 10
/** After waiting in vain for a lock, calls try the file without waiting for this long, so that a search pays for it once. */
const LOCKED_MS = 3 * SECOND
const [BUSY, CORRUPT, NOT_A_DATABASE] = [5, 11, 26]

const primaryCode = (error: unknown): number =>
  Predicate.hasProperty(error, "errcode") ? Number(error.errcode) & 0xff : 0

/** An open database, with its statements prepared once. */
export interface Connection {
  readonly database: DatabaseSync
  readonly statement: (sql: string) => StatementSync
}

/** Runs work on one file, which is opened when first needed. `now` is the time of the call. */
export type SqliteFile = <A>(work: (connection: Connection, now: number) => A) => Effect.Effect<A, StoreFailure>

const connect = (sqlite: Sqlite, path: string, durable: boolean): Connection => {
  const database = new sqlite.DatabaseSync(path)
  try {
    database.exec(`PRAGMA busy_timeout = ${BLOCKING_WAIT_MS}`)
    const version = Number(database.prepare("PRAGMA user_version").get()?.["user_version"])
    if (version > SCHEMA_VERSION) throw new StoreFailure({ problem: `${path} was written by a newer searchlayer` })
    database.exec(
      `PRAGMA journal_mode = WAL; PRAGMA synchronous = ${durable ? "NORMAL" : "OFF"}; PRAGMA secure_delete = ON`,
    )
    if (version < SCHEMA_VERSION) database.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`)
  } catch (error) {
    database.close()
    throw error
  }
  const statements = new Map<string, StatementSync>()
  return { database, statement: (sql) => statements.get(sql) ?? statements.set(sql, database.prepare(sql)).get(sql)! }
}

/** One SQLite file that many processes share. A damaged one is set aside, never deleted. */
export const sqliteFile = Effect.fnUntraced(function* (
  sqlite: Sqlite,
  path: string,
  { durable, patienceMs }: { readonly durable: boolean; readonly patienceMs: number },
): Effect.fn.Return<SqliteFile, never, Scope.Scope | Calls> {
  const { note } = yield* Calls
  let open: Connection | undefined
  let inode: number | undefined
  let checkedAt = 0
  let gaveUpAt = -Infinity

  const inodeNow = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino
  const close = (): void => {
    const closing = open
    open = undefined
    closing?.database.close()
  }
  const connection = (now: number): Connection => {
    // Another process may have set the file aside, or the user deleted it; writes would then go to a file that nobody reads.
    if (open !== undefined && (durable || Math.abs(now - checkedAt) > SECOND)) {
      checkedAt = now
      if (inodeNow() !== inode) close()
    }
    if (open !== undefined) return open
    if (!existsSync(path)) withPrivate(path, "a")
    inode = inodeNow()
    return (open = connect(sqlite, path, durable))
  }
  const setAside = (now: number): string => {
    const aside = `${path}.damaged-${now}-${process.pid}`
    const isSameFile = inodeNow() === inode
    if (isSameFile)
      for (const part of ["-wal", "-shm", ""]) if (existsSync(path + part)) renameSync(path + part, aside + part)
    close()
    return `${path} was damaged${isSameFile ? `, and is kept as ${aside}` : ""}. A new one is in use.`
  }
  const failure = (error: unknown): StoreFailure => {
    if (error instanceof StoreFailure) return error
    const cause = Predicate.hasProperty(error, "errstr") ? String(error.errstr) : codeOf(error)
    return new StoreFailure({ problem: `${path} cannot be used (${cause})` })
  }
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(close)))

  const run = <A>(
    work: (connection: Connection, now: number) => A,
    busySince: number | undefined,
    recovered: boolean,
  ): Effect.Effect<A, StoreFailure> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      try {
        return Effect.succeed(work(connection(now), now))
      } catch (error) {
        const code = primaryCode(error)
        if (code === BUSY && Math.abs(now - gaveUpAt) > LOCKED_MS) {
          if (Math.abs(now - (busySince ?? now)) < patienceMs)
            return Effect.delay(run(work, busySince ?? now, recovered), PAUSE_MS)
          gaveUpAt = now
        }
        if (recovered || (code !== CORRUPT && code !== NOT_A_DATABASE)) return Effect.fail(failure(error))
        return Effect.try({ try: () => setAside(now), catch: failure }).pipe(
          Effect.flatMap(note),
          Effect.andThen(run(work, busySince, true)),
        )
      }
    })
  return (work) => run(work, undefined, false)
})
