import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { StoreFailure } from "../../domain/errors.ts"
import { documentCodec, reader } from "../../domain/input/json.ts"
import {
  DamagedLedger,
  emptyLedger,
  type Entry,
  isNothing,
  Ledger,
  monthOfEntry,
  plus,
  salvaged,
  withEntry,
} from "../../domain/usage/ledger.ts"
import { Store } from "../../services/Store.ts"

/** How long a call waits for an entry that no cap depends on, and how long the program's end does. */
const WAIT_MS = { call: 250, end: 500 }

const ledgers = documentCodec(Ledger)
const readDamaged = reader(Schema.fromJsonString(DamagedLedger))

const keyOf = (month: string): string => `month:${month}`
const unreadable = (month: string): StoreFailure =>
  new StoreFailure({ problem: `the ledger's record of ${month} cannot be read` })

type Change<A> = (ledger: Ledger) => readonly [A, Ledger]

/** A change that was made, or the text of a record that could not be read. */
interface Outcome<A> {
  readonly done?: { readonly result: A; readonly before: Ledger; readonly after: Ledger }
  readonly text?: string | undefined
}

/** The ledger's record of each month. One that cannot be read at all is left as it is. */
export interface Months {
  readonly read: (month: string) => Effect.Effect<Ledger, StoreFailure>
  /** Changes a record atomically. `prepare` runs again if the record must first be salvaged. */
  readonly change: <A>(month: string, prepare: Effect.Effect<Change<A>>) => Effect.Effect<A, StoreFailure>
  /** Makes a change that only adds the entries not yet written. */
  readonly flush: (month: string) => Effect.Effect<void, StoreFailure>
  /** Adds an entry, and waits for that only briefly. If it fails, the month's next change adds it. */
  readonly add: (entry: Entry) => Effect.Effect<void, StoreFailure>
}

export const makeMonths: Effect.Effect<Months, never, Store | Scope.Scope> = Effect.gen(function* () {
  const store = yield* Store
  const writes = yield* FiberSet.make()
  /** Summed by day and backend, so that a long outage takes no memory. */
  const unwritten = new Map<string, Entry>()

  const slotOf = ({ day, backend }: Entry): string => `${day} ${backend}`
  const hold = (entry: Entry): void => void unwritten.set(slotOf(entry), plus(entry, unwritten.get(slotOf(entry))))
  const take = (month: string): Array<Entry> =>
    [...unwritten.values()].filter((entry) => monthOfEntry(entry) === month && unwritten.delete(slotOf(entry)))

  const salvage = Effect.fnUntraced(function* (month: string, text: string | undefined) {
    const damaged = readDamaged(text)
    if (damaged === undefined) return yield* unreadable(month)
    // Some spending is lost, and this checkpoint makes the caps treat it so.
    yield* store.checkpoints.set(month, damaged)
    yield* store.ledger.update(keyOf(month), Infinity, (current) => [
      undefined,
      current === text ? ledgers.write(salvaged(damaged)) : undefined,
    ])
  })

  const change: Months["change"] = Effect.fnUntraced(function* <A>(month: string, prepare: Effect.Effect<Change<A>>) {
    const [now, apply] = [yield* Clock.currentTimeMillis, yield* prepare]
    const entries = take(month)
    const { text, done } = yield* store.ledger
      .update<Outcome<A>>(keyOf(month), Infinity, (stored) => {
        const before = stored === undefined ? emptyLedger(now) : ledgers.read(stored)
        if (before === undefined) return [{ text: stored }, undefined]
        const [result, after] = apply(entries.reduce(withEntry, before))
        const isSame = after === before && stored !== undefined
        return [{ done: { result, before, after } }, isSame ? undefined : ledgers.write(after)]
      })
      .pipe(Effect.onError(() => Effect.sync(() => entries.forEach(hold))))

    if (done === undefined) {
      entries.forEach(hold)
      yield* salvage(month, text)
      return yield* change(month, prepare)
    }
    if (done.after.paidCalls > done.before.paidCalls) yield* store.checkpoints.set(month, done.after)
    return done.result
  })

  const unchanged = Effect.succeed<Change<void>>((ledger) => [undefined, ledger])
  const flush: Months["flush"] = (month) => change(month, unchanged)
  const slow = Effect.flatMap(store.description, (name) =>
    Effect.fail(new StoreFailure({ problem: `the ledger (${name}) is locked or slow` })),
  )

  yield* Effect.addFinalizer(() =>
    Effect.forEach(new Set([...unwritten.values()].map(monthOfEntry)), (month) => Effect.ignore(flush(month))).pipe(
      Effect.andThen(FiberSet.awaitEmpty(writes)),
      // On the real clock, since nobody moves a test's clock once its test is over.
      Effect.raceFirst(Effect.provideService(Effect.sleep(WAIT_MS.end), Clock.Clock, Clock.Clock.defaultValue())),
    ),
  )

  return {
    change,
    flush,
    add: Effect.fnUntraced(function* (entry) {
      if (isNothing(entry)) return
      hold(entry)
      const write = yield* FiberSet.run(writes, flush(monthOfEntry(entry)), { startImmediately: true })
      const exit =
        write.pollUnsafe() ?? Option.getOrUndefined(yield* Effect.timeoutOption(Fiber.await(write), WAIT_MS.call))
      yield* exit ?? slow
    }),
    read: Effect.fnUntraced(function* (month) {
      const [text] = yield* store.ledger.get([keyOf(month)])
      const ledger = text === undefined ? emptyLedger(0) : ledgers.read(text)
      if (ledger !== undefined) return ledger
      const damaged = readDamaged(text)
      return damaged === undefined ? yield* unreadable(month) : salvaged(damaged)
    }),
  }
})
