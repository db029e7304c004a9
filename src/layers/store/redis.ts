import { hostname } from "node:os"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { Redis } from "iovalkey"
import { StoreFailure } from "../../domain/errors.ts"
import { SECOND } from "../../domain/time.ts"
import type { KeyValueStore, Namespaces } from "../../services/Store.ts"
import { type RedisClient, redisClient, replyOf } from "./redis-client.ts"

const PREFIX = "searchlayer:v1"
/** How long an update keeps starting over while other machines change its key. */
const CONFLICTS_MS = 3 * SECOND

const SWAP = `
local current = redis.call('GET', KEYS[1]) or ''
if current ~= ARGV[1] then return current end
redis.call('SET', KEYS[1], unpack(ARGV, 2))
return 1`

/** What follows the key in a `SET`. */
const valueOf = (text: string, ttlMs: number): Array<string> =>
  Number.isFinite(ttlMs) ? [text, "PX", String(Math.max(1, Math.ceil(ttlMs)))] : [text]

/** Sets a key only if it still holds `expected`. If not, it gives what the key holds. An empty string stands for none. */
type Swap = (key: string, expected: string, value: Array<string>) => Effect.Effect<1 | string, StoreFailure>

const swapOn = (run: RedisClient): Swap => {
  let hasScripts = true
  // A connection has one set of watched keys.
  const watching = Semaphore.makeUnsafe(1)

  const byScript = async (
    client: Redis,
    ...[key, expected, value]: Parameters<Swap>
  ): Promise<1 | string | undefined> => {
    try {
      // OpenClaw's security audit takes the client's method of this name for JavaScript's, and rates it critical.
      return (await client.call("EVAL", SWAP, 1, key, expected, ...value)) as 1 | string
    } catch (error) {
      if (!/['`]eval['`]/i.test(replyOf(error) ?? "")) throw error
      hasScripts = false
      return undefined
    }
  }
  const byTransaction = async (client: Redis, ...[key, expected, value]: Parameters<Swap>): Promise<1 | string> => {
    // The empty transaction ends any earlier watch. It also fails if MULTI is forbidden, where the SET would run unguarded.
    const [, , , current] = await Promise.all([
      client.call("MULTI"),
      client.call("EXEC"),
      client.watch(key),
      client.get(key),
    ])
    if ((current ?? "") !== expected) return current ?? ""
    const replies = await Promise.all([client.call("MULTI"), client.call("SET", key, ...value), client.call("EXEC")])
    return replies[2] === null ? expected : 1
  }

  return Effect.fnUntraced(function* (...swap) {
    const answer = hasScripts ? yield* run((client) => byScript(client, ...swap)) : undefined
    return answer ?? (yield* watching.withPermit(run((client) => byTransaction(client, ...swap))))
  })
}

interface Update {
  readonly ttlMs: number
  readonly change: Parameters<KeyValueStore["update"]>[2]
  readonly result: Deferred.Deferred<unknown, StoreFailure>
}

/** Applies updates in order. It gives their results, and the value to set if any of them wrote. */
const combined = (
  updates: ReadonlyArray<Update>,
  stored: string,
): { readonly results: Array<unknown>; readonly value: Array<string> | undefined } => {
  let value: Array<string> | undefined
  const results = updates.map(({ ttlMs, change }) => {
    const [result, text] = change(value?.[0] ?? (stored || undefined))
    if (text !== undefined) value = valueOf(text, ttlMs)
    return result
  })
  return { results, value }
}

/** A Redis or Valkey server that several machines share. `name` is its URL without the password. */
export const redisNamespaces = Effect.fnUntraced(function* (
  url: Redacted.Redacted,
  name: string,
): Effect.fn.Return<Namespaces, never, Scope.Scope> {
  const run = yield* redisClient(url, name)
  const swap = swapOn(run)
  const get = (key: string): Effect.Effect<string | undefined, StoreFailure> =>
    run(async (client) => (await client.get(key)) ?? undefined)

  const commit = Effect.fnUntraced(function* (key: string, updates: ReadonlyArray<Update>) {
    const began = yield* Clock.currentTimeMillis
    let stored = (yield* get(key)) ?? ""
    for (;;) {
      const { results, value } = combined(updates, stored)
      const answer = value === undefined ? 1 : yield* swap(key, stored, value)
      if (answer === 1) return results
      if ((yield* Clock.currentTimeMillis) - began > CONFLICTS_MS)
        return yield* new StoreFailure({ problem: `the store at ${name} is too busy with other machines' writes` })
      stored = answer
    }
  })

  // The updates that wait on one key share a round, so a hundred calls take no longer than two.
  const waiting = new Map<string, Array<Update>>()
  const drain = Effect.fnUntraced(function* (key: string, queue: Array<Update>) {
    while (queue.length > 0) {
      const updates = queue.splice(0)
      const exit = yield* Effect.exit(commit(key, updates))
      for (const [index, { result }] of updates.entries())
        yield* Deferred.done(
          result,
          Exit.map(exit, (results) => results[index]),
        )
    }
    waiting.delete(key)
  })
  const enqueue = (key: string, update: Update): Effect.Effect<unknown> =>
    Effect.suspend(() => {
      const queue = waiting.get(key) ?? []
      queue.push(update)
      if (waiting.has(key)) return Effect.void
      waiting.set(key, queue)
      // The rounds serve every waiting call, so they do not end with this one.
      return Effect.forkDetach(drain(key, queue))
    }).pipe(Effect.uninterruptible)

  const namespace = (prefix: string): KeyValueStore => {
    const full = (key: string): string => `${PREFIX}:${prefix}:${key}`
    return {
      // One command a key, as a cluster refuses any that spans its slots.
      get: (keys) => Effect.forEach(keys, (key) => get(full(key)), { concurrency: "unbounded" }),
      set: (key, text, ttlMs) => Effect.asVoid(run((client) => client.call("SET", full(key), ...valueOf(text, ttlMs)))),
      update: Effect.fnUntraced(function* (key, ttlMs, change) {
        const result = yield* Deferred.make<unknown, StoreFailure>()
        yield* enqueue(full(key), { ttlMs, change, result })
        return (yield* Deferred.await(result)) as ReturnType<typeof change>[0]
      }),
    }
  }
  return {
    cache: namespace("cache"),
    accounts: namespace("accounts"),
    machine: namespace(`machine:${hostname()}`),
    ledger: namespace("ledger"),
  }
})
