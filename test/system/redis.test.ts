// The Redis store against real servers as people run them: far away, in a cluster, and under an ACL.
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as TestClock from "effect/testing/TestClock"
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest"
import { layer } from "../../src/entries/effect/index.ts"
import { memorySecrets } from "../../src/entries/testing/index.ts"
import { redisNamespaces } from "../../src/layers/store/redis.ts"
import { builtCommand, homeFor } from "../support/command.ts"
import { startCluster, startRedis, startRelay } from "../support/redis.ts"
import { releasedHome, searchOn } from "../support/released-state.ts"
import { found, keyed, keyless, search } from "../support/scripts.ts"
import { storeContract } from "../support/store-contract.ts"
import { startUpstream } from "../support/upstream.ts"

const up = await startUpstream()
const redis = await startRedis({ password: "secret" })
const relay = await startRelay(redis, 10)
const [single, cluster] = await Promise.all([startCluster(1, "secret"), startCluster(3, "secret")])
const servers = [redis, ...single, ...cluster]
afterAll(() => Promise.all([up.close(), relay.close(), ...servers.map((server) => server.stop())]))
beforeEach(() => Promise.all(servers.map((server) => server.cli("flushall"))))

const userWith = async (name, rules) => {
  await redis.cli("acl", "setuser", name, "on", ">pw", ...rules.split(" "))
  return `redis://${name}:pw@127.0.0.1:${redis.port}`
}
const open = (url) => redisNamespaces(Redacted.make(url), "the test server")

/** Searches at once, for $0.01 each, by a program of their own. */
const burst = (store, count, dailyUsd) =>
  Effect.all(
    Array.from({ length: count }, () => search()),
    { concurrency: "unbounded" },
  ).pipe(
    Effect.provide(
      layer(
        { use: ["a", "free"], store, budget: { dailyUsd } },
        { backends: [keyed("a", found), keyless("free", found)], secrets: memorySecrets({ A: "key" }) },
      ),
    ),
    Effect.runPromise,
  )
const paid = (answers) => answers.filter(({ path }) => path?.join() === "a ok").length

describe.each([
  ["10 ms away", relay.url],
  ["in cluster mode", single[0].url],
  ["of three nodes", cluster[0].url],
  ["with no scripting", await userWith("plain", "~searchlayer:* +@all -@scripting -@dangerous")],
  ["with only GET, SET and EVAL", await userWith("least", "~searchlayer:* +get +set +eval")],
])("a server %s", (_, url) => {
  storeContract(() => Effect.zip(open(url), open(url)))

  it("serves 100 calls at once by the key, under a cap", async () => {
    const answers = await burst(url, 100, 1)
    expect([paid(answers), answers.flatMap(({ notes }) => notes)]).toEqual([100, []])
  })

  it("works from the built command too", async () => {
    const backends = { deepseek: { apiKey: "sk-test", baseUrl: up.baseUrl("deepseek") } }
    const { json } = homeFor(builtCommand, { store: url, budget: { dailyUsd: 1 }, backends })
    expect(await json(["search", "tides"])).toMatchObject({ cached: false, notes: [] })
    expect(await json(["search", "tides"])).toMatchObject({ cached: true, notes: [] })
  })

  it("holds four machines to one cap", async () => {
    const machines = await Promise.all([1, 2, 3, 4].map(() => burst(url, 50, 1.2)))
    expect(paid(machines.flat())).toBe(120)
  })
})

it("follows a slot that is being moved", async () => {
  const key = "searchlayer:v1:ledger:n"
  const slot = await cluster[0].cli("cluster", "keyslot", key)
  const from = cluster[Math.floor((3 * Number(slot)) / 16384)]
  const to = cluster.find((node) => node !== from)
  await to.cli("cluster", "setslot", slot, "importing", await from.cli("cluster", "myid"))
  await from.cli("cluster", "setslot", slot, "migrating", await to.cli("cluster", "myid"))
  onTestFinished(() => Promise.all([from, to].map((node) => node.cli("cluster", "setslot", slot, "stable"))))
  const written = Effect.flatMap(open(from.url), ({ ledger }) =>
    Effect.andThen(
      ledger.update("n", Infinity, () => [undefined, "1"]),
      ledger.get(["n"]),
    ),
  )
  expect(await Effect.runPromise(Effect.scoped(written))).toEqual(["1"])
})

it("does not blame the server for the time that our own work held the event loop", async () => {
  const read = Effect.gen(function* () {
    const { cache } = yield* open(relay.url)
    setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000), 5)
    return yield* cache.get(["k"])
  })
  expect(await Effect.runPromise(Effect.scoped(read))).toEqual([undefined])
})

it.each([
  ["its ACL does not allow the MULTI command", () => userWith("a", "~* +@all -@scripting -@transaction")],
  ["its ACL does not allow the GET command", () => userWith("b", "~* +@all -get")],
  ["its ACL does not allow the SET command", () => userWith("c", "~* +@all -@write")],
  ["its ACL does not allow keys that start with searchlayer:", () => userWith("d", "~other:* +@all")],
  ["it refused the password", () => redis.url.replace("secret", "wrong")],
  ["it needs a password", () => `redis://127.0.0.1:${redis.port}`],
  ["it is out of memory", () => configured("maxmemory", "1", "0")],
  ["it is a read-only replica", () => replica()],
])("a capped call goes keyless, and says that %s", async (cause, urlOf) => {
  const [{ path, notes }] = await burst(await urlOf(), 1, 1)
  expect(path).toEqual(["free ok"])
  expect(notes.find((note) => note.includes("cap cannot be checked"))).toContain(`(${cause})`)
})

async function configured(name, value, usual) {
  await redis.cli("config", "set", name, value)
  onTestFinished(() => redis.cli("config", "set", name, usual))
  return redis.url
}

async function replica() {
  const server = await startRedis({ args: ["--replicaof", "127.0.0.1", String(redis.port)] })
  onTestFinished(server.stop)
  return server.url
}

it("opens the keys and the checkpoint that version 0.1 wrote", async () => {
  const { folder, json } = releasedHome("redis")
  const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"))
  const { store } = read("config.json")
  // A checkpoint's name depends on the server's address.
  const server = await startRedis({ port: Number(new URL(store).port) })
  onTestFinished(server.stop)
  for (const [key, text] of Object.entries(read("keys.json"))) await server.cli("set", key, text)
  const searched = () => Effect.runPromise(Effect.provide(searchOn(folder, { store }), TestClock.layer()))

  expect((await json(["usage", "--month", "2027-01"])).totals).toMatchObject({ calls: 2, costUsd: 0.00875 })
  const lost = releasedHome("redis").folder
  expect(await searched()).toMatchObject({ path: ["a ok"], notes: [] })
  expect((await searched()).error.message).toContain("would pass budget.dailyUsd")
  await server.cli("flushall")
  const { error } = await Effect.runPromise(Effect.provide(searchOn(lost, { store }), TestClock.layer()))
  expect(error.message).toContain("ledger was lost")
})
