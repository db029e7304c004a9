import { fstatSync, readSync, writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { StoreFailure } from "../../domain/errors.ts"
import { Audit } from "../../services/Audit.ts"
import { codeOf, withPrivate } from "../store/files.ts"
import { auditPath } from "./files.ts"

const NEWLINE = 10

const append = (path: string, line: string): void =>
  withPrivate(path, "a+", (file) => {
    // A process that died in the middle of a line must not spoil the next one.
    const last = Buffer.of(NEWLINE)
    readSync(file, last, 0, 1, Math.max(0, fstatSync(file).size - 1))
    // One write to a file opened for appending: lines from several processes cannot interleave.
    writeSync(file, `${last[0] === NEWLINE ? "" : "\n"}${line}\n`)
  })

/** One JSON line a call, in a file a month. Without a state folder nothing is written. */
export const layerAudit = (stateFolder?: string): Layer.Layer<Audit> =>
  Layer.succeed(Audit, {
    write: (line) => {
      if (stateFolder === undefined) return Effect.void
      const path = auditPath(stateFolder, line.at.slice(0, 7))
      return Effect.try({
        try: () => append(path, JSON.stringify(line)),
        catch: (error) => new StoreFailure({ problem: `${path} cannot be written (${codeOf(error)})` }),
      })
    },
  })
