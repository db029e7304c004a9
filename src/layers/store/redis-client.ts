import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import { Redis, ReplyError } from "iovalkey"
import { StoreFailure } from "../../domain/errors.ts"
import { SECOND } from "../../domain/time.ts"
import { codeOf } from "./files.ts"

// A server has stalled when it says nothing for this many ticks. However long our own work holds the event loop,
// that uses up one tick, and a server that is working through our other commands is not silent.
const TICK_MS = 50
const SILENT_TICKS = { connected: 8, connecting: 12 }
/** After an outage, calls do without the server for this long, so that a search pays for it once. */
const DOWN_MS = 2 * SECOND
const MOST_REDIRECTS = 4

const CAUSES: Readonly<Record<string, string>> = {
  OOM: "it is out of memory",
  READONLY: "it is a read-only replica",
  LOADING: "it is still loading its data",
  CLUSTERDOWN: "its cluster is down",
  MISCONF: "it cannot save to its disk",
}

/** The server's own answer to a command that it refused. */
export const replyOf = (error: unknown): string | undefined =>
  error instanceof ReplyError ? (error as Error).message : undefined

/** In our own words, since a reply may repeat what was sent. */
const causeOf = (error: unknown): string => {
  const reply = replyOf(error)
  if (reply === undefined) return Predicate.hasProperty(error, "code") ? codeOf(error) : "the connection closed"
  const code = /^[A-Z]{3,12}(?= )/.exec(reply)?.[0] ?? "ERR"
  const command = /(?:run the|unknown command) ['`]([a-z]{3,8})['`]/i.exec(reply)?.[1]?.toUpperCase()
  if (command !== undefined)
    return `${code === "NOPERM" ? "its ACL does not allow" : "it lacks"} the ${command} command`
  // A script's refusal names no command, and ours runs only after a GET has worked.
  if (/executing the script|ACL failure/.test(reply)) return "its ACL does not allow the SET command"
  if (code === "NOPERM") return "its ACL does not allow keys that start with searchlayer:"
  return CAUSES[code] ?? `it answered ${code}`
}

interface Connection {
  readonly client: Redis
  readonly ready: Promise<void>
  replies: number
  fault?: unknown
}

const connect = (url: string): Connection => {
  // The next call reconnects. The client's own retries would keep timers in a host that has no use for them.
  const client = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    enableReadyCheck: false,
    retryStrategy: () => null,
    disconnectTimeout: 0,
  })
  const connection: Connection = { client, ready: client.connect(), replies: 0 }
  client.on("error", (error) => (connection.fault = error))
  // An idle connection must not keep a host's command from ending.
  client.on("ready", () => client.stream.unref().on("data", () => connection.replies++))
  return connection
}

const stalled = Effect.fnUntraced(function* (connection: Connection) {
  const most = SILENT_TICKS[connection.replies > 0 ? "connected" : "connecting"]
  for (let silent = 0; silent < most;) {
    const before = connection.replies
    yield* Effect.sleep(TICK_MS)
    silent = connection.replies === before ? silent + 1 : 0
  }
})

/** Runs commands that are all about one key, on the server that holds it. */
export type RedisClient = <A>(commands: (client: Redis) => Promise<A>) => Effect.Effect<A, StoreFailure>

/** Connects at its first use, and follows a cluster's redirects. `name` is the URL without the password. */
export const redisClient = Effect.fnUntraced(function* (
  url: Redacted.Redacted,
  name: string,
): Effect.fn.Return<RedisClient, never, Scope.Scope> {
  const connections = new Map<string, Connection>()
  const outages = new Map<string, { readonly since: number; readonly failure: StoreFailure }>()
  yield* Effect.addFinalizer(() => Effect.sync(() => connections.forEach(({ client }) => client.disconnect())))

  const connectionTo = (server: string): Connection => {
    const known = connections.get(server)
    if (known !== undefined && known.client.status !== "end") return known
    return connections.set(server, connect(server)).get(server)!
  }
  const failure = (cause: string): StoreFailure =>
    new StoreFailure({ problem: `the store at ${name} cannot be used (${cause})` })
  const outage = (server: string, { client }: Connection, cause: string): Effect.Effect<never, StoreFailure> =>
    Effect.flatMap(Clock.currentTimeMillis, (since) => {
      client.disconnect()
      // The disconnect fails the other commands under way, which must not hide the first cause.
      if (!outages.has(server)) outages.set(server, { since, failure: failure(cause) })
      return Effect.fail(outages.get(server)!.failure)
    })

  const run = <A>(
    commands: (client: Redis) => Promise<A>,
    server: string,
    redirects: number,
  ): Effect.Effect<A, StoreFailure> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      const last = outages.get(server)
      if (last !== undefined && Math.abs(now - last.since) < DOWN_MS) return Effect.fail(last.failure)
      outages.delete(server)

      const connection = connectionTo(server)
      const sent = Effect.tryPromise(() => connection.ready.then(() => commands(connection.client)))
      return Effect.raceFirst(sent, Effect.andThen(stalled(connection), Effect.fail("stalled" as const))).pipe(
        Effect.catch((failed) => {
          if (failed === "stalled") return outage(server, connection, "no reply in time")
          const error = failed.cause
          const reply = replyOf(error)
          if (reply === undefined) return outage(server, connection, causeOf(connection.fault ?? error))
          // A command sent behind a wrong password gets the same reply as one with no password.
          if (/^(?:NOAUTH|WRONGPASS|ERR invalid password)/.test(reply))
            return outage(
              server,
              connection,
              new URL(server).password ? "it refused the password" : "it needs a password",
            )
          const [, kind, host, port] = /^(MOVED|ASK) \d+ (\S*):(\d+)/.exec(reply) ?? []
          if (port === undefined || redirects === MOST_REDIRECTS) return Effect.fail(failure(causeOf(error)))

          const hostname = host?.includes(":") ? `[${host}]` : host
          const node = Object.assign(new URL(server), hostname && { hostname }, { port }).href
          const asking = async (client: Redis): Promise<A> =>
            (await Promise.all([client.asking(), commands(client)]))[1]
          return run(kind === "ASK" ? asking : commands, node, redirects + 1)
        }),
      )
    })
  return (commands) => run(commands, Redacted.value(url), 0)
})
