import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { layerTest, memoryAudit, memorySecrets } from "../../src/entries/testing/index.ts"
import { layerAudit } from "../../src/layers/audit/audit.ts"
import { readActivity, readAudit } from "../../src/layers/audit/history.ts"
import { tempDir } from "../support/process.ts"
import { found, keyed, keyless, refuse, search } from "../support/scripts.ts"

const run = (audit, settings = {}) =>
  Effect.provide(
    layerTest({ backends: [keyed("a", found)], secrets: memorySecrets({ A: "shapeless" }), audit, settings }),
  )

it.effect("writes the stated line, with keys masked before the target is cut", () => {
  const audit = memoryAudit()
  return Effect.gen(function* () {
    yield* search({}, "shapeless and tvly-dev-abcdefghijklmnop")
    yield* search({}, `${"word ".repeat(78)}sk-${"0a".repeat(16)} ${"more ".repeat(50)}`)
    expect(audit.lines[0]).toEqual({
      v: 1,
      at: "1970-01-01T00:00:00.000Z",
      tool: "search",
      target: "*** and ***",
      status: "ok",
      latencyMs: 0,
      resultCount: 1,
      costUsd: 0.01,
      cached: false,
      attempts: [{ backend: "a", outcome: "ok", ms: 0 }],
    })
    expect(audit.lines[1].target).toMatch(/^(word ){78}\*\*\* more…$/)
  }).pipe(run(audit))
})

it.effect.each([
  [{ audit: "no-queries" }, [{ target: "", status: "ok" }]],
  [{ audit: "off" }, []],
  [{ adit: "off" }, [{ target: "", errorCode: "InvalidSettings" }]],
])("records no query under %j", ([settings, lines]) => {
  const audit = memoryAudit()
  return Effect.map(search({}, "private"), () => expect(audit.lines).toMatchObject(lines)).pipe(run(audit, settings))
})

it.effect("is not harmed by a torn line, and is read back filtered and paged", () => {
  const folder = tempDir("audit")
  const path = join(folder, "audit-197001.jsonl")
  return Effect.gen(function* () {
    yield* search({}, 'first "status":"error"')
    appendFileSync(path, '{"v":1,"at":"1970-01-01T00:00:00.000Z","tool":"sea')
    yield* search({}, "Second 潮汐.")
    yield* search({}, "")
    expect(JSON.parse(readFileSync(path, "utf8").split("\n")[2]).target).toBe("Second 潮汐.")
    const targets = (filter) =>
      Effect.map(readAudit(folder, { limit: 9, since: 0, ...filter }, 0), ({ lines }) =>
        lines.map(({ target }) => target),
      )
    expect(yield* targets({})).toEqual(["", "Second 潮汐.", 'first "status":"error"'])
    expect(yield* targets({ offset: 1, limit: 1 })).toEqual(["Second 潮汐."])
    expect(yield* targets({ failed: true })).toEqual([""])
    expect([yield* targets({ text: "OND 潮汐." }), yield* targets({ text: "latency" })]).toEqual([["Second 潮汐."], []])
  }).pipe(run(layerAudit(folder)))
})

it.effect("costs a note, not the search, when it cannot be written", () => {
  const folder = tempDir("audit")
  mkdirSync(join(folder, "audit-197001.jsonl"))
  return Effect.map(search(), (answer) =>
    expect(answer).toMatchObject({ path: ["a ok"], notes: [expect.stringContaining("cannot be written (EISDIR)")] }),
  ).pipe(run(layerAudit(folder)))
})

it.effect("counts the requests of a read or a key check, but not as searches", () => {
  const folder = tempDir("audit")
  const searches = ["search", "web_search", "web_search:tavily", "tavily_search", "searchlayer", "deepseek-search"]
  const others = ["read", "web_read", "searchlayer_read", "tavily_research", "check_key", "doctor"]
  const failed = {
    at: "1970-01-01T00:00:00.000Z",
    target: "",
    status: "error",
    latencyMs: 1,
    resultCount: 0,
    costUsd: 0,
    cached: false,
  }
  const attempts = [{ backend: "a", outcome: "auth", ms: 1 }]
  const lines = [...searches, ...others].map((tool) => JSON.stringify({ ...failed, tool, attempts }))
  writeFileSync(join(folder, "audit-197001.jsonl"), lines.join("\n"))
  return Effect.map(readActivity(folder, "1970-01"), ({ total }) =>
    expect(total).toEqual({ searches: 6, failedSearches: 6, requests: 12, failures: 12, cacheHits: 0 }),
  )
})

it.effect("counts searches, requests, failures and cache hits by day and backend, and finds failovers", () => {
  const folder = tempDir("audit")
  const backends = [keyed("a", [found, refuse("quota")]), keyless("free", [found, refuse("bad-request")])]
  return Effect.gen(function* () {
    for (const query of ["served", "served", "failed over", "failed"]) yield* search({}, query)
    const { total, backends, days } = yield* readActivity(folder, "1970-01")
    expect(total).toEqual({ searches: 4, failedSearches: 1, requests: 4, failures: 2, cacheHits: 1 })
    expect(backends).toEqual({
      a: { searches: 3, failedSearches: 0, requests: 2, failures: 1, cacheHits: 1 },
      free: { searches: 2, failedSearches: 1, requests: 2, failures: 1, cacheHits: 0 },
    })
    expect(days).toEqual({ "1970-01-01": { total, backends } })
    const { lines } = yield* readAudit(folder, { limit: 9, since: 0, failed: true, failedOver: true }, 0)
    expect(lines.map(({ target }) => target)).toEqual(["failed", "failed over"])
  }).pipe(Effect.provide(layerTest({ backends, secrets: memorySecrets({ A: "key" }), audit: layerAudit(folder) })))
})
