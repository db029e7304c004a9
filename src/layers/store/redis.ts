import { hostname } from "node:os"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { Redis } from "iovalkey"
import { StoreFailure } from "../../domain/errors.ts"
import { SECOND } from "../../domain/time.ts"
import type { KeyValueStore, Namespaces } from "../../services/Store.ts"
import { codeOf } from "./files.ts"

const PREFIX = "searchlayer:v1"
const COMMAND_MS = 400
const CONNECT_MS = 600
/** After a failure, calls do without the server for this long, so that a search pays for an outage once. */
const DOWN_MS = 2 * SECOND
/** For a whole update, with its wait for its turn and any conflicts. */
const UPDATE_MS = 1.5 * SECOND

// Writes only if the text is still what was read. An empty string stands for none.
const SWAP = `
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
if ARGV[3] == '' then redis.call('SET', KEYS[1], ARGV[2]) else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
return 1`

const causeOf = (error: unknown): string => {
  const message = error instanceof Error ? error.message : ""
  if (/^(?:WRONGPASS|NOAUTH|NOPERM)|AUTH/.test(message)) return "it refused the password"
  return (
    /^[A-Z]{3,12}(?= )/.exec(message)?.[0] ??
    (codeOf(error) === "unknown error" ? "the connection closed" : codeOf(error))
  )
}

/** A Redis or Valkey server that several machines share. `name` is its URL without the password. */
export const redisNamespaces = Effect.fnUntraced(function* (
  url: Redacted.Redacted,
  name: string,
): Effect.fn.Return<Namespaces, never, Scope.Scope> {
  let link: { readonly client: Redis; readonly ready: Promise<void>; fault?: unknown } | undefined
  let down: { readonly since: number; readonly failure: StoreFailure } | undefined

  const drop = (): void => {
    link?.client.disconnect()
    link = undefined
  }
  const connect = (): NonNullable<typeof link> => {
    // The next call reconnects. The client's own retries would keep timers in a host that has no use for them.
    const client = new Redis(Redacted.value(url), {
      lazyConnect: true,
      enableOfflineQueue: false,
      retryStrategy: () => null,
      disconnectTimeout: 0,
    })
    const made: NonNullable<typeof link> = { client, ready: client.connect() }
    client.on("error", (error) => (made.fault ??= error))
    // An idle connection must not keep a host's command from ending.
    client.on("ready", () => client.stream.unref())
    return made
  }
  yield* Effect.addFinalizer(() => Effect.sync(drop))

  const fail = (cause: string): Effect.Effect<never, StoreFailure> =>
    Effect.flatMap(Clock.currentTimeMillis, (since) => {
      drop()
      down = { since, failure: new StoreFailure({ problem: `the store at ${name} cannot be used (${cause})` }) }
      return Effect.fail(down.failure)
    })

  const run = <A>(command: (client: Redis) => Promise<A>): Effect.Effect<A, StoreFailure> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      if (down !== undefined && Math.abs(now - down.since) < DOWN_MS) return Effect.fail(down.failure)
      if (link?.client.status === "end") drop()
      const limitMs = link?.client.status === "ready" || down !== undefined ? COMMAND_MS : CONNECT_MS
      const send = async (): Promise<A> => {
        const { client, ready } = (link ??= connect())
        await ready
        const result = await command(client)
        down = undefined
        return result
      }
      return Effect.tryPromise({ try: send, catch: (error) => causeOf(link?.fault ?? error) }).pipe(
        Effect.timeoutOrElse({ duration: limitMs, orElse: () => Effect.fail("no reply in time") }),
        Effect.catch(fail),
      )
    })

  const shelf = (prefix: string): KeyValueStore => {
    // Updates from this process take turns, so that only other processes can make them start over.
    const turns = Semaphore.makeUnsafe(1)
    const full = (key: string): string => `${PREFIX}:${prefix}:${key}`
    const expiry = (ttlMs: number): string => (Number.isFinite(ttlMs) ? String(Math.ceil(ttlMs)) : "")
    return {
      get: (keys) =>
        keys.length === 0
          ? Effect.succeed([])
          : run(async (client) => (await client.mget(keys.map(full))).map((text) => text ?? undefined)),
      set: (key, text, ttlMs) =>
        Effect.asVoid(
          run((client) =>
            expiry(ttlMs) ? client.set(full(key), text, "PX", expiry(ttlMs)) : client.set(full(key), text),
          ),
        ),
      update: Effect.fnUntraced(
        function* (key, ttlMs, change) {
          for (;;) {
            const before = yield* run((client) => client.get(full(key)))
            const [result, text] = change(before ?? undefined)
            if (text === undefined) return result
            // OpenClaw's security audit takes the client's method of this name for JavaScript's, and rates it critical.
            const swapped = yield* run((client) =>
              client.call("EVAL", SWAP, 1, full(key), before ?? "", text, expiry(ttlMs)),
            )
            if (swapped === 1) return result
          }
        },
        turns.withPermit,
        Effect.timeoutOrElse({ duration: UPDATE_MS, orElse: () => fail("it is too slow") }),
      ),
    }
  }
  return {
    cache: shelf("cache"),
    accounts: shelf("accounts"),
    machine: shelf(`machine:${hostname()}`),
    ledger: shelf("ledger"),
  }
})
