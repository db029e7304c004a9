import { cpSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { layer } from "../../src/entries/effect/index.ts"
import { memorySecrets } from "../../src/entries/testing/index.ts"
import { homeFor, sourceCommand } from "./command.ts"
import { found, keyed, search } from "./scripts.ts"

/** A copy of a state folder that version 0.1 wrote. */
export function releasedHome(name: "sqlite" | "redis" | "damaged") {
  const home = homeFor(sourceCommand)
  cpSync(join(import.meta.dirname, "../fixtures/state-0.1", name), home.folder, { recursive: true })
  return home
}

/** One search for $0.01 by a new program, under a $0.02 cap, on the day when those folders were written. */
export const searchOn = (stateFolder: string, settings = {}) =>
  Effect.andThen(
    TestClock.setTime(Date.parse("2027-01-02T14:10:00Z")),
    Effect.provide(
      search(),
      layer(
        { use: ["a"], budget: { dailyUsd: 0.02 }, ...settings },
        { stateFolder, backends: [keyed("a", found)], secrets: memorySecrets({ A: "key" }) },
      ),
    ),
  )
