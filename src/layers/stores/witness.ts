import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { Witness } from "../../services/Store.ts"
import { touchPrivate } from "./files.ts"

export const memoryWitness = (): Witness => {
  const months = new Map<string, Set<number>>()
  const cure = "Restart to go on from what the ledger now holds."
  return {
    seen: (month) => Effect.sync(() => [...(months.get(month) ?? [])].map((since) => ({ since, cure }))),
    note: (month, since) => Effect.sync(() => void months.set(month, (months.get(month) ?? new Set()).add(since))),
  }
}

/** Empty files whose names say it all, so that whatever damages the ledger's contents cannot damage them. */
export const fileWitness = (folder: string, storeId: string): Witness => {
  const prefix = (month: string): string => `ledger-seen-${storeId}-${month}-`
  return {
    seen: (month) =>
      Effect.try(() => readdirSync(folder).filter((name) => name.startsWith(prefix(month)))).pipe(
        Effect.orElseSucceed((): Array<string> => []),
        Effect.map((names) =>
          names.map((name) => ({
            since: Number(name.slice(prefix(month).length)),
            cure: `Restore the ledger, or delete ${join(folder, name)} to go on from what it now holds.`,
          })),
        ),
      ),
    note: (month, since) => {
      const path = join(folder, `${prefix(month)}${since}`)
      return Effect.ignore(Effect.try(() => existsSync(path) || touchPrivate(path)))
    },
  }
}
