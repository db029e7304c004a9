import { createReadStream } from "node:fs"
import { appendFile, link, open, rename, rm } from "node:fs/promises"
import { setTimeout as sleep } from "node:timers/promises"
import * as Effect from "effect/Effect"
import { StoreFailure } from "../../domain/errors.ts"
import { monthOf } from "../../domain/time.ts"
import { codeOf } from "../store/files.ts"
import { auditMonths, auditPath, timeOf, usingAudit, visitLines } from "./files.ts"

/** Time for a process that has just opened the old file to finish its line. */
const GRACE_MS = 200

const textOf = (path: string, start = 0): AsyncIterable<string> => createReadStream(path, { encoding: "latin1", start })

const deleteFile = async (path: string, signal: AbortSignal): Promise<number> => {
  let deleted = 0
  await visitLines(path, signal, (line) => void (deleted += Number(line !== "")))
  await rm(path)
  return deleted
}

/** Replaces a file with its later lines, while other processes go on appending to it. */
const deleteLines = async (path: string, before: string): Promise<number> => {
  const [draftPath, oldPath] = [`${path}.pruning`, `${path}.pruned`]
  // Only one process can make the draft, so it is also the lock.
  const draft = await open(draftPath, "wx", 0o600).catch((error: unknown) => {
    const problem = `another process is pruning the audit; if none is, delete ${draftPath}`
    throw codeOf(error) === "EEXIST" ? new StoreFailure({ problem }) : error
  })
  let [deleted, bytesRead, rest, isReplaced] = [0, 0, "", false]
  try {
    for await (const block of textOf(path)) {
      const lines = block.split("\n")
      lines[0] = rest + lines[0]
      rest = lines.pop()!
      // A line with no readable time stays.
      const kept = lines.filter((line) => (timeOf(line) ?? before) >= before)
      await draft.appendFile(kept.map((line) => `${line}\n`).join(""), "latin1")
      deleted += lines.length - kept.length
      bytesRead += block.length
    }
    if (deleted === 0) return 0
    await draft.sync()
    await draft.close()

    // The old file keeps a name until what was appended to it meanwhile is in the new one.
    await rm(oldPath, { force: true })
    await link(path, oldPath)
    await rename(draftPath, path)
    isReplaced = true
    await sleep(GRACE_MS)
    for await (const block of textOf(oldPath, bytesRead)) rest += block
    if (rest !== "") await appendFile(path, rest.endsWith("\n") ? rest : `${rest}\n`, "latin1")
    await rm(oldPath)
    return deleted
  } finally {
    await draft.close()
    if (!isReplaced) await Promise.all([draftPath, oldPath].map((each) => rm(each, { force: true })))
  }
}

/** Deletes the lines of calls that ended before a time, and gives how many there were. */
export const pruneAudit = (folder: string, before: number): Effect.Effect<number, StoreFailure> =>
  usingAudit(folder, "pruned", async (signal) => {
    let deleted = 0
    for (const month of auditMonths(folder).reverse()) {
      const path = auditPath(folder, month)
      if (month < monthOf(before)) deleted += await deleteFile(path, signal)
      else if (month === monthOf(before)) deleted += await deleteLines(path, new Date(before).toISOString())
    }
    return deleted
  }).pipe(Effect.uninterruptible)
