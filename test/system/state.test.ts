// The built command on one state folder or one Redis server: many processes, and the worst days of each store.
import { readdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest"
import { redisNamespaces } from "../../src/layers/store/redis.ts"
import { builtCommand, homeFor } from "../support/command.ts"
import { run } from "../support/process.ts"
import { startRedis } from "../support/redis.ts"
import { storeContract } from "../support/store-contract.ts"
import { hang, healthy, sample, startUpstream } from "../support/upstream.ts"

const PASSWORD = "s3cret/pa55word"
const up = await startUpstream()
const redis = await startRedis({ password: PASSWORD })
afterAll(() => Promise.all([up.close(), redis.stop()]))
beforeEach(async () => {
  up.reset()
  await redis.restart()
})

// A busy machine must not turn one search into two paid calls.
const base = {
  hedge: false,
  backends: {
    deepseek: { apiKey: "sk-test", baseUrl: up.baseUrl("deepseek") },
    searxng: { baseUrl: up.baseUrl("searxng") },
  },
}
const fiveCalls = { budget: { dailyUsd: 5 * 0.00075 } }
const home = (settings = {}) => homeFor(builtCommand, { ...base, ...settings })
const answeredBy = (answer) => answer.results?.[0].backends[0] ?? answer.error
let queries = 0
const searchIn = ({ json }) => json(["search", `query ${queries++}`])

describe.each([
  ["SQLite", "sqlite"],
  ["Redis", redis.url],
])("on %s", (_, store) => {
  it("16 processes racing for a cap of five calls make exactly five, lose no search, and tear no audit line", async () => {
    const shared = home({ store, ...fiveCalls })
    const answers = await Promise.all(Array.from({ length: 16 }, () => searchIn(shared)))
    expect(answers.map(answeredBy).sort()).toEqual([...Array(5).fill("deepseek"), ...Array(11).fill("searxng")])
    expect(up.count("deepseek")).toBe(5)
    expect(shared.audit()).toHaveLength(16)
    expect((await shared.json(["usage"])).totals).toMatchObject({ calls: 16, costUsd: 0.00375 })
  })

  it("a spent key wastes one request, across processes", async () => {
    up.on("deepseek", sample("deepseek/402-no-balance"))
    const shared = home({ store })
    for (let index = 0; index < 3; index++)
      expect((await searchIn(shared)).notes).toEqual([expect.stringContaining("no credit left")])
    expect(up.count("deepseek")).toBe(1)
  })

  it("a call killed in flight counts as spent", async () => {
    up.on("deepseek", hang())
    const shared = home({ store, budget: { dailyUsd: 0.001 } })
    const running = shared.start(["search", "killed"])
    await up.requested("deepseek")
    running.child.kill("SIGKILL")
    await running.finished
    up.on("deepseek", healthy())
    expect(answeredBy(await searchIn(shared))).toBe("searxng")
  })
})

describe("the recipes for keeping less", () => {
  const use = async (settings) => {
    const shared = home({
      use: ["tavily"],
      backends: { tavily: { apiKey: "tvly-test", baseUrl: up.baseUrl("tavily") } },
      ...settings,
    })
    for (const args of [
      ["search", "private question"],
      ["read", "https://example.com/private-page"],
      ["tavily", "crawl", "https://example.com/private-site"],
      ["tavily", "research", "private report"],
    ])
      expect((await shared.json(args)).exit).toBe(0)
    return shared
  }

  it("are needed, since the cache holds pages that were read", async () => {
    expect((await use({ audit: "off" })).written()).toContain("private-page")
  })

  it("keep no query or page, and still keep a cap", async () => {
    const shared = await use({ audit: "no-queries", cacheTtlMinutes: 0, budget: { dailyUsd: 9 } })
    expect(shared.written()).not.toContain("private")
    expect((await shared.json(["usage"])).totals.costUsd).toBeGreaterThan(0)
  })

  it("keep nothing", async () => {
    expect(readdirSync((await use({ audit: "off", store: "memory" })).folder)).toEqual(["config.json"])
  })
})

describe("a state folder's worst days", () => {
  const stateFiles = (folder) => readdirSync(folder).filter((name) => name !== "config.json")

  it.each([
    ["holds garbage", (path) => writeFileSync(path, "garbage ".repeat(999))],
    ["is emptied", (path) => writeFileSync(path, "")],
    ["is deleted, bar the checkpoint", (path) => path.includes("ledger-seen") || rmSync(path)],
  ])("when every file %s, only capped paid calls stop, and the cure works", async (_, damage) => {
    const shared = home(fiveCalls)
    await searchIn(shared)
    for (const name of stateFiles(shared.folder)) damage(join(shared.folder, name))

    const after = await searchIn(shared)
    expect(answeredBy(after)).toBe("searxng")
    shared.configure(base)
    expect(answeredBy(await searchIn(shared))).toBe("deepseek")
    shared.configure({ ...base, ...fiveCalls })
    expect(answeredBy(await searchIn(shared))).toBe("searxng")
    rmSync(/delete (\S+) to go on/.exec(after.notes.join())[1])
    expect(answeredBy(await searchIn(shared))).toBe("deepseek")
  })

  it.each([
    ["read-only", "mount -o remount,ro $SEARCHLAYER_HOME"],
    ["on a full disk", "cat /dev/zero > $SEARCHLAYER_HOME/filler 2>/dev/null"],
  ])("a folder that is %s costs a note, and stops only capped paid calls", async (_, spoil) => {
    const searchOn = async (settings) => {
      const script = `mount -t tmpfs -o size=64k none $SEARCHLAYER_HOME; ${spoil}; node "$0" search q --json --config "$1"`
      const config = join(home(settings).folder, "config.json")
      const { stdout } = await run("unshare", ["-m", "sh", "-c", script, builtCommand, config], {
        env: { SEARCHLAYER_HOME: home().folder },
      })
      return JSON.parse(stdout)
    }
    expect(await searchOn({})).toMatchObject({
      attempts: [{ backend: "deepseek" }],
      notes: expect.arrayContaining([expect.stringContaining("not kept")]),
    })
    expect(answeredBy(await searchOn(fiveCalls))).toBe("searxng")
  })

  it("a ledger that another process keeps locked costs a note, and stops only capped paid calls", async () => {
    const shared = home()
    await searchIn(shared)
    const holder = new DatabaseSync(join(shared.folder, "ledger.sqlite"))
    holder.exec("BEGIN IMMEDIATE")
    onTestFinished(() => holder.close())
    expect(await searchIn(shared)).toMatchObject({
      attempts: [{ backend: "deepseek" }],
      notes: [expect.stringContaining("locked")],
    })
    shared.configure({ ...base, ...fiveCalls })
    expect(answeredBy(await searchIn(shared))).toBe("searxng")
  })

  it("a locked ledger holds none of 200 uncapped calls, and gets their cost once it is free", async () => {
    const shared = home()
    const { search, client } = await serve(shared)
    await search()
    const holder = new DatabaseSync(join(shared.folder, "ledger.sqlite"))
    holder.exec("BEGIN IMMEDIATE")
    for (const text of await Promise.all(Array.from({ length: 200 }, () => search())))
      expect(text).toMatch(/ledger.*locked[^]*deepseek result 1/)
    holder.close()
    await client.close()
    expect((await shared.json(["usage"])).totals.calls).toBe(201)
  })

  it("locked files leave a search most of a deadline that is shorter than the wait for them", async () => {
    const shared = home({ timeoutSeconds: 1.4 })
    await searchIn(shared)
    for (const name of ["cache.sqlite", "ledger.sqlite"]) {
      const holder = new DatabaseSync(join(shared.folder, name))
      holder.exec("BEGIN IMMEDIATE")
      onTestFinished(() => holder.close())
    }
    expect(answeredBy(await searchIn(shared))).toBe("deepseek")
  })

  it("servers killed while they write leave a ledger that counts every paid call", async () => {
    const shared = home({ budget: { dailyUsd: 100 } })
    for (let round = 1; round <= 4; round++) {
      const { client, pid } = await serve(shared)
      const calls = Array.from({ length: 200 }, () =>
        client.callTool({ name: "web_search", arguments: { query: `query ${queries++}` } }),
      )
      await up.requested("deepseek", up.count("deepseek") + 30 * round)
      process.kill(pid, "SIGKILL")
      await Promise.allSettled(calls)
    }
    expect(await searchIn(shared)).toMatchObject({ attempts: [{ backend: "deepseek" }], notes: [] })
    expect((await shared.json(["usage"])).totals.calls).toBeGreaterThanOrEqual(up.count("deepseek"))
  })
})

async function serve({ folder }) {
  const client = new Client({ name: "test", version: "1" })
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [builtCommand, "mcp"],
    env: { SEARCHLAYER_HOME: folder },
  })
  await client.connect(transport)
  onTestFinished(() => client.close())
  const search = async (query = `query ${queries++}`) =>
    (await client.callTool({ name: "web_search", arguments: { query } })).content[0].text
  return { client, pid: transport.pid, search }
}

describe("Redis", () => {
  storeContract(() => {
    const open = redisNamespaces(Redacted.make(redis.url), "the test server")
    return Effect.zip(open, open)
  })

  it("shares the cache between machines' folders", async () => {
    await home({ store: redis.url }).json(["search", "shared"])
    expect(await home({ store: redis.url }).json(["search", "shared"])).toMatchObject({ cached: true })
  })

  it.each([
    ["stalls", redis.stall, redis.resume],
    ["is down", redis.stop, redis.restart],
  ])("that %s costs a note, and is used again by itself", async (_, spoil, repair) => {
    const { search } = await serve(home({ store: redis.url }))
    expect(await search()).not.toContain("Note:")
    await spoil()
    expect(await search()).toMatch(/^Note: Some state was not kept: the store at redis:\/\/127[^]*deepseek result 1/)
    await repair()
    await expect.poll(search, { timeout: 20_000, interval: 250 }).not.toContain("Note:")
  })

  it("that restarts empty lets no cap be passed", async () => {
    const shared = home({ store: redis.url, ...fiveCalls })
    await searchIn(shared)
    await redis.restart()
    expect(await searchIn(shared)).toMatchObject({
      attempts: [{ backend: "searxng" }],
      notes: [expect.stringContaining("ledger was lost")],
    })
  })

  it("never shows its password, right or wrong", async () => {
    const wrong = home({ store: redis.url.replace("s3cret", "wr0ng") })
    const right = home({ store: redis.url })
    const shown = [
      await searchIn(wrong),
      await wrong.json(["doctor"]),
      await searchIn(right),
      await right.json(["doctor"]),
    ]
    expect(shown[0].notes).toEqual([expect.stringContaining("it refused the password")])
    expect(JSON.stringify(shown) + wrong.written() + right.written()).not.toContain("pa55word")
  })
})
