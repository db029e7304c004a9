import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setImmediate as nextTurn } from "node:timers/promises"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { readAudit } from "../../src/layers/audit/history.ts"
import { pruneAudit } from "../../src/layers/audit/prune.ts"
import { homeFor, sourceCommand } from "../support/command.ts"

const lineOf = (day, target = "潮汐") =>
  `${JSON.stringify({ v: 1, at: `${day}T00:00:00.000Z`, tool: "search", target, status: "ok", latencyMs: 1, resultCount: 1, costUsd: 0, cached: false, attempts: [] })}\n`
const TORN = '{"v":1,"a\n'

const history = () => {
  const home = homeFor(sourceCommand)
  const path = (month) => join(home.folder, `audit-${month}.jsonl`)
  writeFileSync(path("202511"), lineOf("2025-11-30"))
  writeFileSync(path("202512"), lineOf("2025-12-14").repeat(3000) + TORN + lineOf("2025-12-15").repeat(3000))
  writeFileSync(path("202601"), lineOf("2026-01-01"))
  return { ...home, december: path("202512") }
}

it("reads every line across the blocks of a long file, newest first", async () => {
  const { folder, december } = history()
  const targets = Array.from({ length: 3000 }, (_, index) => `${"潮".repeat(index % 97)}${index}`)
  writeFileSync(december, targets.map((target) => lineOf("2025-12-15", target)).join(""))
  const page = await Effect.runPromise(readAudit(folder, { since: 0, offset: 1, limit: 3000 }, 0))
  expect([page.total, page.lines.map(({ target }) => target)]).toEqual([3002, targets.toReversed()])
})

it("--prune-before deletes earlier calls alone", async () => {
  const { json, folder, december } = history()
  expect(await json(["audit", "--prune-before", "2025-12-15"])).toEqual({
    deleted: 3001,
    before: "2025-12-15T00:00:00.000Z",
    exit: 0,
  })
  expect(readdirSync(folder)).toEqual(["audit-202512.jsonl", "audit-202601.jsonl"])
  expect(readFileSync(december, "utf8")).toBe(TORN + lineOf("2025-12-15").repeat(3000))
  expect(statSync(december).mode & 0o777).toBe(0o600)
})

it.each([[["6m"]], [["1/2/2026"]], [["2026-02-31"]], [[""]], [["0d", "--failed"]]])(
  "--prune-before %j is refused, and deletes nothing",
  async (args) => {
    const { json, written } = history()
    const before = written()
    expect(await json(["audit", "--prune-before", ...args])).toMatchObject({ error: { _tag: "InvalidArguments" } })
    expect(written()).toBe(before)
  },
)

it("keeps every line that is appended while it prunes, and lets one process prune at a time", async () => {
  const { folder, december } = history()
  const pruning = Effect.runPromise(pruneAudit(folder, Date.parse("2025-12-15")))
  let appended = 0
  while ((await Promise.race([pruning, nextTurn()])) === undefined)
    appendFileSync(december, lineOf("2025-12-31", `late ${appended++}`))
  const late = readFileSync(december, "utf8").match(/late \d+/g)
  expect([late.length, new Set(late).size]).toEqual([appended, appended])

  writeFileSync(`${december}.pruning`, "")
  await expect(Effect.runPromise(pruneAudit(folder, Date.parse("2025-12-20")))).rejects.toThrow("another process")
})
