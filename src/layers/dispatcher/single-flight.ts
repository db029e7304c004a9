import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Ref from "effect/Ref"
import { type CallLog, emptyLog } from "../../domain/usage/call-log.ts"
import { Calls } from "../../services/Calls.ts"

interface Flight {
  readonly result: Deferred.Deferred<unknown, unknown>
  readonly log: Ref.Ref<CallLog>
  fiber?: Fiber.Fiber<unknown>
  callers: number
  /** Its attempts and cost belong to one caller: the first to leave once it has ended. */
  isClaimed: boolean
}

/** Runs work, or joins the run with this key that is under way. It stops only when its last caller has left. */
export type SingleFlight = (
  key: string,
) => <A, E>(work: Effect.Effect<A, E>) => Effect.Effect<{ readonly value: A; readonly isShared: boolean }, E>

export const makeSingleFlight: Effect.Effect<SingleFlight, never, Calls> = Effect.map(Calls, (calls) => {
  const flights = new Map<string, Flight>()
  const forget = (key: string, flight: Flight): void => void (flights.get(key) === flight && flights.delete(key))

  const join = (key: string, work: Effect.Effect<unknown, unknown>): Effect.Effect<Flight> =>
    Effect.suspend(() => {
      const known = flights.get(key)
      const flight = known ?? {
        result: Deferred.makeUnsafe(),
        log: Ref.makeUnsafe(emptyLog),
        callers: 0,
        isClaimed: false,
      }
      flight.callers++
      if (known) return Effect.succeed(known)
      flights.set(key, flight)
      return calls
        .loggingTo(flight.log)(work)
        .pipe(
          Effect.ensuring(Effect.sync(() => forget(key, flight))),
          Deferred.into(flight.result),
          Effect.forkDetach({ startImmediately: true }),
          Effect.map((fiber) => Object.assign(flight, { fiber })),
        )
    })

  /** Gives whether another caller has the flight's request on its own receipt. */
  const leave = Effect.fnUntraced(function* (key: string, flight: Flight) {
    flight.callers--
    if (!(yield* Deferred.isDone(flight.result))) {
      if (flight.callers > 0) return true
      forget(key, flight)
      if (flight.fiber) yield* Fiber.interrupt(flight.fiber)
    }
    const isShared = flight.isClaimed
    flight.isClaimed = true
    const log = yield* Ref.get(flight.log)
    yield* calls.record(isShared ? { notes: log.notes } : log)
    return isShared
  })

  return (key) =>
    <A, E>(work: Effect.Effect<A, E>) =>
      Effect.uninterruptibleMask(
        Effect.fnUntraced(function* (restore) {
          const flight = yield* join(key, work)
          // Flights with one key run the same work.
          const exit = (yield* Effect.exit(restore(Deferred.await(flight.result)))) as Exit.Exit<A, E>
          const isShared = yield* leave(key, flight)
          return yield* Exit.map(exit, (value) => ({ value, isShared }))
        }),
      )
})
