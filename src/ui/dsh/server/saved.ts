import { randomUUID } from "node:crypto"
import { fsyncSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { type InvalidSettings, StoreFailure } from "../../../domain/errors.ts"
import { settingsDecoder } from "../../../domain/settings/settings.ts"
import { SECOND } from "../../../domain/time.ts"
import { builtInBackends } from "../../../layers/backends/all.ts"
import { forLatest, settingsFile } from "../../../layers/settings.ts"
import { codeOf, withPrivate } from "../../../layers/store/files.ts"
import { SAVED_FILE } from "../protocol.ts"
import { Options } from "./options.ts"

const optional = Schema.optionalKey
export const BackendId = Schema.Literals(builtInBackends.map(({ id }) => id))

/** What the page saves. It holds only numbers, switches and choices, so no key, endpoint or store fits in it. */
export const Saved = Schema.Struct({
  version: optional(Schema.Literal(1)),
  order: optional(Schema.Array(BackendId)),
  enabled: optional(Schema.Record(BackendId, optional(Schema.Boolean))),
  options: optional(Options),
})
export type Saved = typeof Saved.Type

export const switched = (saved: Saved, id: string, isOn: boolean): Saved => ({
  ...saved,
  enabled: { ...saved.enabled, [id]: isOn },
})

export interface SavedFile {
  /** A file that is wrong fails each call rather than being ignored, since it may hold a spending cap. */
  readonly read: Effect.Effect<Saved, InvalidSettings>
  /** Changes it, with no other window or process in between. */
  readonly update: <R>(
    change: (before: Saved) => Effect.Effect<Saved, InvalidSettings, R>,
  ) => Effect.Effect<Saved, InvalidSettings | StoreFailure, R>
  /** Empties it, even if it is wrong. */
  readonly reset: Effect.Effect<void, StoreFailure>
}

const replace = (path: string, text: string): void => {
  const draft = `${path}.${randomUUID()}.tmp`
  try {
    withPrivate(draft, "a", (file) => {
      writeFileSync(file, text)
      fsyncSync(file)
    })
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** A save takes milliseconds, so a lock this old was left by a process that died. */
const ABANDONED_MS = 10 * SECOND

const takeLock = (lock: string, now: number): void => {
  const takenAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? now
  if (Math.abs(now - takenAt) > ABANDONED_MS) rmSync(lock, { force: true })
  withPrivate(lock, "ax")
}

export const savedFile = (stateFolder: string): SavedFile => {
  const path = join(stateFolder, SAVED_FILE)
  const lock = `${path}.lock`
  const decode = forLatest(settingsDecoder(Saved, `${path}: `))
  const read = Effect.flatMap(settingsFile(path, false), (raw) => Effect.fromResult(decode(raw)))
  const unwritable = (code: string): StoreFailure =>
    new StoreFailure({ problem: `${path} cannot be written (${code})` })

  const acquire = Clock.currentTimeMillis.pipe(
    Effect.flatMap((now) => Effect.try({ try: () => takeLock(lock, now), catch: codeOf })),
    Effect.retry({ while: (code) => code === "EEXIST", schedule: Schedule.spaced(10), times: 1500 }),
    Effect.mapError(unwritable),
  )
  const write = <E, R>(next: Effect.Effect<Saved, E, R>): Effect.Effect<Saved, E | StoreFailure, R> =>
    Effect.acquireUseRelease(
      acquire,
      () =>
        Effect.tap(next, (saved) =>
          Effect.try({
            try: () => replace(path, `${JSON.stringify({ version: 1, ...saved }, undefined, 2)}\n`),
            catch: (error) => unwritable(codeOf(error)),
          }),
        ),
      () => Effect.sync(() => rmSync(lock, { force: true })),
    )

  return {
    read,
    update: (change) => write(Effect.flatMap(read, change)),
    reset: Effect.asVoid(write(Effect.succeed({}))),
  }
}
