// The fixtures were written by version 0.1 on 2027-01-02, against fake vendors: two paid searches ($0.00875), a cache
// hit and a failure. In `damaged`, `Tavily.crawl({ url, limit: NaN })` followed. The system tests open the Redis keys.
import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { savedFile } from "../../src/ui/dsh/server/saved.ts"
import { releasedHome, searchOn } from "../support/released-state.ts"

it("the settings, the ledger and the audit open whole", async () => {
  const { json, folder } = releasedHome("sqlite")
  const written = readFileSync(join(folder, "audit-202701.jsonl"), "utf8").trim().split("\n")
  expect((await json(["audit", "--since", "2027-01-01"])).lines).toEqual(
    written.map((line) => JSON.parse(line)).reverse(),
  )
  expect(await json(["usage", "--month", "2027-01"])).toMatchObject({
    totals: { calls: 2, cacheHits: 1, credits: 1, costUsd: 0.00875 },
    budget: { dailyUsd: 0.02, monthlyUsd: 5 },
    problems: [],
  })
})

it.effect("the DSH page's settings open whole", () =>
  Effect.gen(function* () {
    const { folder } = releasedHome("sqlite")
    expect(yield* savedFile(folder).read).toEqual(JSON.parse(readFileSync(join(folder, "page-settings.json"), "utf8")))
  }),
)

it.effect("the cache opens, and a cap counts what was spent before", () =>
  Effect.gen(function* () {
    const { folder } = releasedHome("sqlite")
    expect(yield* searchOn(folder)).toMatchObject({ path: ["a ok"], notes: [] })
    expect((yield* searchOn(folder)).error.message).toContain("would pass budget.dailyUsd")
  }),
)

it.effect("the checkpoint still shows that the ledger was lost", () =>
  Effect.gen(function* () {
    const { folder } = releasedHome("sqlite")
    rmSync(join(folder, "ledger.sqlite"))
    expect((yield* searchOn(folder)).error.message).toContain("ledger was lost")
  }),
)

it("a ledger with an amount that is no number shows what can be read", async () => {
  expect(await releasedHome("damaged").json(["usage", "--month", "2027-01"])).toMatchObject({
    spending: [
      { backend: "deepseek", calls: 1, costUsd: 0.00075 },
      { backend: "tavily", calls: 2, costUsd: 0 },
    ],
  })
})

it.effect("that ledger stops capped calls alone, until the user accepts the loss", () =>
  Effect.gen(function* () {
    const { folder } = releasedHome("damaged")
    expect(yield* searchOn(folder, { budget: {} })).toMatchObject({ path: ["a ok"], notes: [] })
    const { error } = yield* searchOn(folder)
    rmSync(/delete (\S+) to go on/.exec(error.message)[1])
    expect((yield* searchOn(folder, { budget: { dailyUsd: 0.03 } })).path).toEqual(["a ok"])
    expect((yield* searchOn(folder, { budget: { dailyUsd: 0.03 } })).error.message).toContain("would pass")
  }),
)
