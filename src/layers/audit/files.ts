import { existsSync, readdirSync } from "node:fs"
import { open } from "node:fs/promises"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { StoreFailure } from "../../domain/errors.ts"
import { codeOf } from "../store/files.ts"

/** The event loop gets a turn after each block. */
const BLOCK_BYTES = 128 * 2 ** 10
/** No line of ours comes near this. */
const LONGEST_LINE = 2 ** 20

/** The audit file of a UTC month, given as `YYYY-MM`. */
export const auditPath = (folder: string, month: string): string =>
  join(folder, `audit-${month.replace("-", "")}.jsonl`)

/** The months that have a file, newest first. */
export const auditMonths = (folder: string): Array<string> =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => /^audit-(\d{4})(\d\d)\.jsonl$/.exec(name)?.slice(1).join("-") ?? [])
    .sort()
    .reverse()

/** A line's time, in ISO 8601. JSON escapes the quotes within a value, so a query cannot imitate the field. */
export const timeOf = (line: string): string | undefined => /"at": ?"(\d{4}-[^"]+)"/.exec(line)?.[1]

/** Visits a file's lines from the last to the first, each as its bytes, one to a character. */
export const visitLines = async (path: string, signal: AbortSignal, visit: (line: string) => void): Promise<void> => {
  const file = await open(path)
  try {
    const block = Buffer.allocUnsafe(BLOCK_BYTES)
    let rest = ""
    for (let end = (await file.stat()).size; end > 0 && !signal.aborted; end -= BLOCK_BYTES) {
      const { bytesRead } = await file.read(block, 0, Math.min(end, BLOCK_BYTES), Math.max(0, end - BLOCK_BYTES))
      const lines = (block.toString("latin1", 0, bytesRead) + rest).split("\n")
      rest = lines.shift()!.slice(0, LONGEST_LINE)
      lines.reverse().forEach(visit)
    }
    visit(rest)
  } finally {
    await file.close()
  }
}

export const usingAudit = <A>(
  folder: string,
  verb: string,
  use: (signal: AbortSignal) => Promise<A>,
): Effect.Effect<A, StoreFailure> =>
  Effect.tryPromise({
    try: use,
    catch: (error) =>
      error instanceof StoreFailure
        ? error
        : new StoreFailure({ problem: `the audit in ${folder} cannot be ${verb} (${codeOf(error)})` }),
  })
