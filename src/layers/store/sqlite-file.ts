import { copyFileSync, existsSync, renameSync, rmSync, statSync } from "node:fs"
import type { DatabaseSync, StatementSync } from "node:sqlite"
import type { UnknownError } from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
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

// SQLite would wait for a lock by blocking the event loop. So it gets no busy timeout, and we pause between tries.
const PAUSE_MS = 3
/** After one wait in vain, calls wait only `SHORT_WAIT_MS` for this long, so that a search pays for a lock once. */
const LOCKED_MS = 3 * SECOND
const SHORT_WAIT_MS = 20
const [BUSY, CORRUPT, NOT_A_DATABASE] = [5, 11, 26]

const primaryCode = ({ cause: error }: UnknownError): number =>
  Predicate.hasProperty(error, "errcode") ? Number(error.errcode) & 0xff : 0
const isLocked = (error: UnknownError): boolean => primaryCode(error) === BUSY
const isDamaged = (error: UnknownError): boolean => [CORRUPT, NOT_A_DATABASE].includes(primaryCode(error))

/** Gives a statement of the open database, prepared once. */
export type Statement = (sql: string) => StatementSync

type Work<A> = (statement: Statement, now: number) => A

/** Runs work on one file, which is opened when first needed. `now` is the time of the call. */
export type SqliteFile = <A>(work: Work<A>) => Effect.Effect<A, StoreFailure>

/** Keeps all of the work's changes or none. `IMMEDIATE` takes the write lock at the start. */
export const inTransaction = <A>(statement: Statement, kind: "DEFERRED" | "IMMEDIATE", work: () => A): A => {
  statement(`BEGIN ${kind}`).run()
  try {
    const result = work()
    statement("COMMIT").run()
    return result
  } catch (error) {
    // A full disk may have ended the transaction already; the first error is the one to report.
    try {
      statement("ROLLBACK").run()
    } catch {}
    throw error
  }
}

const setUp = (database: DatabaseSync, path: string, durable: boolean): Statement => {
  const statements = new Map<string, StatementSync>()
  const statement: Statement = (sql) => statements.get(sql) ?? statements.set(sql, database.prepare(sql)).get(sql)!
  const version = Number(statement("PRAGMA user_version").get()?.["user_version"])
  if (version > SCHEMA_VERSION) throw new StoreFailure({ problem: `${path} was written by a newer searchlayer` })
  database.exec(
    `PRAGMA journal_mode = WAL; PRAGMA synchronous = ${durable ? "NORMAL" : "OFF"}; PRAGMA secure_delete = ON`,
  )
  if (version < SCHEMA_VERSION) inTransaction(statement, "IMMEDIATE", () => database.exec(SCHEMA))
  return statement
}

/** One SQLite file that many processes share. A damaged one is set aside, never deleted. */
export const sqliteFile = Effect.fnUntraced(function* (
  sqlite: Sqlite,
  path: string,
  { durable, lockWaitMs }: { readonly durable: boolean; readonly lockWaitMs: number },
): Effect.fn.Return<SqliteFile, never, Scope.Scope | Calls> {
  const { note } = yield* Calls
  const lockQueue = yield* Semaphore.make(1)
  const wal = `${path}-wal`
  let open: { readonly database: DatabaseSync; statement?: Statement } | undefined
  let inode: number | undefined
  let checkedAt = 0
  let gaveUpAt = -Infinity

  const inodeNow = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino
  const close = (): void => {
    const closing = open
    open = undefined
    closing?.database.close()
  }
  const connect = (now: number): Statement => {
    // Another process may have set the file aside, or the user deleted it; writes would then go to a file that nobody reads.
    if (open !== undefined && (durable || Math.abs(now - checkedAt) > SECOND)) {
      checkedAt = now
      if (inodeNow() !== inode) close()
    }
    if (open === undefined) {
      if (!existsSync(path)) withPrivate(path, "a")
      inode = inodeNow()
      open = { database: new sqlite.DatabaseSync(path) }
    }
    return (open.statement ??= setUp(open.database, path, durable))
  }
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(close)))

  /** Gives the note for the user. Windows renames no open database, and closing one may delete its log. */
  const setAside = (now: number): string => {
    const aside = `${path}.damaged-${now}-${process.pid}`
    if (inodeNow() === inode && existsSync(wal)) copyFileSync(wal, `${aside}-wal`)
    close()
    // A log that outlives us is another process's, and needs no copy.
    if (existsSync(wal)) rmSync(`${aside}-wal`, { force: true })
    if (inodeNow() !== inode) return `${path} was damaged. A new one is in use.`
    for (const part of ["-wal", "-shm", ""]) if (existsSync(path + part)) renameSync(path + part, aside + part)
    return `${path} was damaged, and is kept as ${aside}. A new one is in use.`
  }

  const once = <A>(work: (now: number) => A): Effect.Effect<A, UnknownError> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => Effect.try(() => work(now)))

  /** Calls queue for a lock, so that only the first of them keeps trying the file. */
  const whenUnlocked = Effect.fnUntraced(function* <A>(attempt: Effect.Effect<A, UnknownError>) {
    const since = yield* Clock.currentTimeMillis
    const waitMs = Math.abs(since - gaveUpAt) < LOCKED_MS ? SHORT_WAIT_MS : lockWaitMs
    const poll: Effect.Effect<A, UnknownError> = Effect.catchIf(attempt, isLocked, (error) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) => {
        if (Math.abs(now - since) < waitMs) return Effect.delay(poll, PAUSE_MS)
        if (waitMs === lockWaitMs) gaveUpAt = now
        return Effect.fail(error)
      }),
    )
    return yield* lockQueue.withPermit(poll)
  })

  const failure = ({ cause: error }: UnknownError): StoreFailure => {
    if (error instanceof StoreFailure) return error
    const cause = Predicate.hasProperty(error, "errstr") ? String(error.errstr) : codeOf(error)
    return new StoreFailure({ problem: `${path} cannot be used (${cause})` })
  }

  return (work) => {
    const attempt = once((now) => work(connect(now), now))
    const pastLocks = Effect.catchIf(attempt, isLocked, () => whenUnlocked(attempt))
    return Effect.catch(pastLocks, (error) =>
      isDamaged(error)
        ? once(setAside).pipe(Effect.flatMap(note), Effect.andThen(pastLocks), Effect.mapError(failure))
        : Effect.fail(failure(error)),
    )
  }
})
