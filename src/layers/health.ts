import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { StoreFailure } from "../domain/errors.ts"
import {
  accountAfter,
  Gate,
  isAccountRefusal,
  Link,
  linkAfter,
  LONGEST_TURN_MS,
  openGate,
  paceLeft,
  restLeft,
  type Ticket,
  turnLeft,
  unknownLink,
} from "../domain/routing/circuit.ts"
import { documentCodec } from "../domain/input/json.ts"
import { patienceMs } from "../domain/routing/latency.ts"
import type { Route } from "../domain/routing/routes.ts"
import { DAY, SECOND } from "../domain/time.ts"
import { noteFailure } from "../services/CallLog.ts"
import { Health } from "../services/Health.ts"
import { type KeyValueStore, Store } from "../services/Store.ts"
import { memoryKeyValueStore } from "./store/memory.ts"

const KEPT_MS = 30 * DAY
/** How long health stays in memory after the store has failed. */
const IN_MEMORY_MS = 10 * SECOND

type ShelfName = "accounts" | "machine"

/** One kind of record: where a route's is kept, and what it is before anything is known. */
interface Records<A> {
  readonly place: (route: Route) => readonly [ShelfName, string]
  readonly read: (text: string | undefined) => A
  readonly write: (value: A) => string
}

const records = <A>(schema: Schema.Codec<A, unknown>, initial: A, place: Records<A>["place"]): Records<A> => {
  const { read, write } = documentCodec(schema)
  return { place, read: (text) => (text === undefined ? undefined : read(text)) ?? initial, write }
}

// A keyless allowance belongs to this machine's address, and a key's to everyone who uses it.
const ownerOf = ({ key }: Route): ShelfName => (key === undefined ? "machine" : "accounts")
const accounts = records(Gate, openGate, (route) => [ownerOf(route), `gate:${route.id}`])
const links = records(Link, unknownLink, (route) => ["machine", `link:${route.linkId}`])
const paces = records(Schema.Array(Schema.Finite), [], (route) => [ownerOf(route), `pace:${route.accountId}`])

export const layerHealth: Layer.Layer<Health, never, Store> = Layer.effect(
  Health,
  Effect.map(Store, (store) => {
    const memory = { accounts: memoryKeyValueStore(), machine: memoryKeyValueStore() }
    const failedAt = { accounts: -Infinity, machine: -Infinity }
    // A full disk still lets us read. Reads must follow the writes into memory, or no rest would ever be seen.
    const onShelf = <A>(
      name: ShelfName,
      use: (shelf: KeyValueStore) => Effect.Effect<A, StoreFailure>,
    ): Effect.Effect<A> =>
      Effect.flatMap(Clock.currentTimeMillis, (now) => {
        const inMemory = Effect.orDie(Effect.suspend(() => use(memory[name])))
        if (Math.abs(now - failedAt[name]) < IN_MEMORY_MS) return inMemory
        return Effect.catch(use(store[name]), (failure) => {
          failedAt[name] = now
          return Effect.andThen(noteFailure(failure), inMemory)
        })
      })

    /** Applies `change`, which gives `undefined` to refuse. The result is the record as it was, unless refused. */
    const update = <A>(
      { place, read, write }: Records<A>,
      route: Route,
      change: (value: A) => A | undefined,
    ): Effect.Effect<A | undefined> => {
      const [name, key] = place(route)
      return onShelf(name, (shelf) =>
        shelf.update(key, KEPT_MS, (text) => {
          const before = read(text)
          const after = change(before)
          return after === undefined ? [undefined, undefined] : [before, after === before ? undefined : write(after)]
        }),
      )
    }

    return Health.of({
      of: Effect.fnUntraced(function* (routes) {
        const places = routes.flatMap((route) => [
          accounts.place(route),
          links.place(route),
          ...(route.pace ? [paces.place(route)] : []),
        ])
        const texts = new Map<string, string | undefined>()
        for (const name of ["accounts", "machine"] as const) {
          const keys = places.flatMap(([shelf, key]) => (shelf === name ? [key] : []))
          const found = keys.length === 0 ? [] : yield* onShelf(name, (shelf) => shelf.get(keys))
          for (const [index, key] of keys.entries()) {
            const text = found[index]
            texts.set(key, text)
            // So that what is known is still known, should the store fail next.
            if (text !== undefined) yield* Effect.orDie(memory[name].set(key, text, KEPT_MS))
          }
        }
        const one = <A>({ place, read }: Records<A>, route: Route): A => read(texts.get(place(route)[1]))
        return routes.map((route) => ({
          account: one(accounts, route),
          link: one(links, route),
          starts: one(paces, route),
        }))
      }),

      admit: Effect.fnUntraced(function* ({ route, health, queued }, medianMs): Effect.fn.Return<Ticket | undefined> {
        const now = yield* Clock.currentTimeMillis
        const { pace } = route
        const turnMs = patienceMs(health.link, medianMs)
        const takeTurn = <G extends Gate>(gate: G, ms: number): G | undefined =>
          restLeft(gate.rest, now) + turnLeft(gate, now) > 0
            ? undefined
            : { ...gate, turnUntil: now + Math.min(ms, LONGEST_TURN_MS) }
        // After a rest one call goes alone, as a trial. A last resort goes during the rest, and takes no turn.
        const isTrial = health.link.rest !== undefined && takeTurn(health.link, 0) !== undefined
        const waitsItsTurn = queued || health.account.rest !== undefined

        const link = isTrial ? yield* update(links, route, (gate) => takeTurn(gate, 2 * turnMs)) : health.link
        const account =
          link && waitsItsTurn ? yield* update(accounts, route, (gate) => takeTurn(gate, turnMs)) : health.account
        if (link === undefined || account === undefined) return undefined
        const ticket = { seen: { ...health, link, account }, medianMs, hasTurn: isTrial || waitsItsTurn }
        if (pace === undefined) return ticket
        const slot = yield* update(paces, route, (starts) =>
          paceLeft(starts, pace, now) > 0 ? undefined : [...starts, now].slice(-pace.calls),
        )
        return slot && ticket
      }),

      learn: Effect.fnUntraced(function* (route, ticket, lesson) {
        const now = yield* Clock.currentTimeMillis
        if (ticket.hasTurn || ticket.seen.account.rest !== undefined || isAccountRefusal(lesson)) {
          yield* update(accounts, route, (gate) => accountAfter(gate, route, ticket, lesson, now))
        }
        if (ticket.hasTurn || lesson._tag !== "Cancelled")
          yield* update(links, route, (link) => linkAfter(link, ticket, lesson, now))
      }),
    })
  }),
)
