import { randomUUID } from "node:crypto"
import { closeSync, fsyncSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InvalidSettings, StoreFailure } from "../../../domain/errors.ts"
import { settingsDecoder } from "../../../domain/settings/settings.ts"
import { builtInBackends } from "../../../layers/backends/all.ts"
import { forLatest, settingsFile } from "../../../layers/settings.ts"
import { codeOf, openPrivate } from "../../../layers/store/files.ts"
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

export interface SavedFile {
  /** A file that is wrong fails each call rather than being ignored, since it may hold a spending cap. */
  readonly read: Effect.Effect<Saved, InvalidSettings>
  readonly write: (saved: Saved) => Effect.Effect<void, StoreFailure>
}

const replace = (path: string, text: string): void => {
  const draft = `${path}.${randomUUID()}.tmp`
  const file = openPrivate(draft, "a")
  try {
    try {
      writeFileSync(file, text)
      fsyncSync(file)
    } finally {
      closeSync(file)
    }
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

export const savedFile = (stateFolder: string): SavedFile => {
  const path = join(stateFolder, SAVED_FILE)
  const decode = forLatest(settingsDecoder(Saved, `${path}: `))
  return {
    read: Effect.flatMap(settingsFile(path, false), (raw) => Effect.fromResult(decode(raw))),
    write: (saved) =>
      Effect.try({
        try: () => replace(path, `${JSON.stringify({ version: 1, ...saved }, undefined, 2)}\n`),
        catch: (error) => new StoreFailure({ problem: `${path} cannot be written (${codeOf(error)})` }),
      }),
  }
}
