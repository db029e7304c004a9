import { constants, readdirSync, readFileSync, writeSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { LedgerCheckpoints } from "../../services/Store.ts"
import { withPrivate } from "./files.ts"

export const memoryCheckpoints = (): LedgerCheckpoints => {
  const months = new Map<string, Map<number, number>>()
  const cure = "Restart to go on from what the ledger now holds."
  return {
    get: (month) =>
      Effect.sync(() => [...(months.get(month) ?? [])].map(([since, paidCalls]) => ({ since, paidCalls, cure }))),
    set: (month, { since, paidCalls }) =>
      Effect.sync(() => void months.set(month, (months.get(month) ?? new Map()).set(since, paidCalls))),
  }
}

const DIGITS = 12

/** A file for each record. Its name says which, so that whatever damages the ledger's contents cannot hide the loss. */
export const fileCheckpoints = (folder: string, storeId: string): LedgerCheckpoints => {
  const prefix = (month: string): string => `ledger-seen-${storeId}-${month}-`
  return {
    get: (month) =>
      Effect.try(() =>
        readdirSync(folder)
          .filter((name) => name.startsWith(prefix(month)))
          .map((name) => ({
            since: Number(name.slice(prefix(month).length)),
            paidCalls: Number(readFileSync(join(folder, name), "latin1").slice(0, DIGITS)) || 0,
            cure: `Restore the ledger, or delete ${join(folder, name)} to go on from what it now holds.`,
          })),
      ).pipe(Effect.orElseSucceed(() => [])),
    set: (month, { since, paidCalls }) =>
      Effect.ignore(
        Effect.try(() =>
          // Written over in place: truncating a file makes some file systems flush it.
          withPrivate(join(folder, `${prefix(month)}${since}`), constants.O_WRONLY | constants.O_CREAT, (file) =>
            writeSync(file, String(paidCalls).padStart(DIGITS, "0"), 0),
          ),
        ),
      ),
  }
}
