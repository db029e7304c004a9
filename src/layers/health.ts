import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import type { StoreFailure } from "../domain/errors.ts"
import { documentCodec } from "../domain/input/json.ts"
import {
  accountAfter,
  Circuit,
  endpointAfter,
  EndpointCircuit,
  isAccountRefusal,
  isProbeDue,
  paceLeft,
  probing,
  unknownHealth,
} from "../domain/routing/circuit.ts"
import type { Route } from "../domain/routing/routes.ts"
import { DAY, SECOND } from "../domain/time.ts"
import { Calls } from "../services/Calls.ts"
import { Health } from "../services/Health.ts"
import { type KeyValueStore, Store } from "../services/Store.ts"
import { memoryKeyValueStore } from "./store/memory.ts"

const KEPT_MS = 30 * DAY
/** How long health stays in memory after the store has failed. */
const IN_MEMORY_MS = 10 * SECOND

type Namespace = "accounts" | "machine"

/** One kind of record: where a route's is kept, and what it is before anything is known. */
interface Records<A> {
  readonly place: (route: Route) => readonly [Namespace, string]
  readonly read: (text: string | undefined) => A
  readonly write: (value: A) => string
}

const records = <A>(schema: Schema.Codec<A, unknown>, initial: A, place: Records<A>["place"]): Records<A> => {
  const { read, write } = documentCodec(schema)
  return { place, read: (text) => (text === undefined ? undefined : read(text)) ?? initial, write }
}

// A keyless allowance belongs to this machine's address, and a key's to everyone who uses it.
const ownerOf = ({ key }: Route): Namespace => (key === undefined ? "machine" : "accounts")
const accounts = records(Circuit, unknownHealth.account, (route) => [
  ownerOf(route),
  `account:${route.operation}:${route.accountId}`,
])
const endpoints = records(EndpointCircuit, unknownHealth.endpoint, (route) => [
  "machine",
  `endpoint:${route.operation}:${route.endpointId}`,
])
const paces = records(Schema.Array(Schema.Finite), [], (route) => [ownerOf(route), `pace:${route.accountId}`])

const closed = <C extends Circuit>(circuit: C): C =>
  circuit.cooldown === undefined ? circuit : { ...circuit, failures: 0, cooldown: undefined }

export const layerHealth: Layer.Layer<Health, never, Store | Calls> = Layer.effect(
  Health,
  Effect.gen(function* () {
    const store = yield* Store
    const calls = yield* Calls
    const memory = { accounts: memoryKeyValueStore(), machine: memoryKeyValueStore() }
    const failedAt = { accounts: -Infinity, machine: -Infinity }

    // A full disk still lets us read. Reads must follow the writes into memory, or no cooldown would ever be seen.
    const using = <A>(
      name: Namespace,
      use: (store: KeyValueStore) => Effect.Effect<A, StoreFailure>,
    ): Effect.Effect<A> =>
      Effect.flatMap(Clock.currentTimeMillis, (now) => {
        const inMemory = Effect.orDie(Effect.suspend(() => use(memory[name])))
        if (Math.abs(now - failedAt[name]) < IN_MEMORY_MS) return inMemory
        return Effect.catch(use(store[name]), (failure) => {
          failedAt[name] = now
          return Effect.andThen(calls.noteFailure(failure), inMemory)
        })
      })

    /** Applies `change`, which gives `undefined` to refuse. The result is the record as it then stands, unless refused. */
    const update = <A>(
      { place, read, write }: Records<A>,
      route: Route,
      change: (value: A) => A | undefined,
    ): Effect.Effect<A | undefined> => {
      const [name, key] = place(route)
      return using(name, (namespace) =>
        namespace.update(key, KEPT_MS, (text) => {
          const before = read(text)
          const after = change(before)
          return [after, after === undefined || after === before ? undefined : write(after)]
        }),
      )
    }

    const of: Health["Service"]["of"] = Effect.fnUntraced(function* (routes) {
      const places = routes.flatMap((route) => [
        accounts.place(route),
        endpoints.place(route),
        ...(route.pace ? [paces.place(route)] : []),
      ])
      const texts = new Map<string, string | undefined>()
      for (const name of ["accounts", "machine"] as const) {
        const keys = places.flatMap(([namespace, key]) => (namespace === name ? [key] : []))
        const found = keys.length === 0 ? [] : yield* using(name, (namespace) => namespace.get(keys))
        for (const [index, key] of keys.entries()) {
          const text = found[index]
          texts.set(key, text)
          // So that what is known is still known, should the store fail next.
          if (text !== undefined) yield* Effect.orDie(memory[name].set(key, text, KEPT_MS))
        }
      }
      const one = <A>({ place, read }: Records<A>, route: Route): A => read(texts.get(place(route)[1]))
      return routes.map((route) => ({
        route,
        health: { account: one(accounts, route), endpoint: one(endpoints, route), starts: one(paces, route) },
      }))
    })

    const admit: Health["Service"]["admit"] = Effect.fnUntraced(function* ({ route, health }, withinMs) {
      const now = yield* Clock.currentTimeMillis
      const { pace } = route
      const starts = pace
        ? yield* update(paces, route, (before) => {
            const ms = paceLeft(before, pace, now)
            return ms > withinMs ? undefined : [...before, now + ms].slice(-pace.calls)
          })
        : [now]
      if (starts === undefined) return undefined
      const permit = { ...health, isProbe: false, waitMs: (starts.at(-1) ?? now) - now }
      if (!isProbeDue(health.endpoint, route, now)) return permit
      const endpoint = yield* update(endpoints, route, (before) =>
        isProbeDue(before, route, now) ? probing(before, route, now) : undefined,
      )
      return endpoint && { ...permit, endpoint, isProbe: true }
    })

    return Health.of({
      of,
      admit,
      record: Effect.fnUntraced(function* (route, permit, outcome) {
        const now = yield* Clock.currentTimeMillis
        if (permit.account.cooldown !== undefined || isAccountRefusal(outcome))
          yield* update(accounts, route, (account) => accountAfter(account, route, permit, outcome, now))
        yield* update(endpoints, route, (endpoint) => endpointAfter(endpoint, route, permit, outcome, now))
      }),
      reset: Effect.fnUntraced(function* (route) {
        for (const operation of Struct.keys(route.backend.operations)) {
          yield* update(accounts, { ...route, operation }, closed)
          yield* update(endpoints, { ...route, operation }, closed)
        }
      }),
    })
  }),
)
