import * as Cache from "effect/Cache"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as Hash from "effect/Hash"
import type * as Result from "effect/Result"
import { CallLog, CurrentCall } from "../../services/CallLog.ts"

/** Work under way, which is equal to any other with its key. */
class Flight implements Equal.Equal {
  readonly key: string
  readonly work: Effect.Effect<unknown, unknown>
  readonly log: CallLog = new CallLog()
  landed = false
  /** Its attempts and cost belong to one caller: the first to leave once it has landed. */
  claimed = false

  constructor(key: string, work: Effect.Effect<unknown, unknown>) {
    this.key = key
    this.work = work
  }

  [Equal.symbol](that: Equal.Equal): boolean {
    return that instanceof Flight && that.key === this.key
  }

  [Hash.symbol](): number {
    return Hash.string(this.key)
  }

  claim(caller: CallLog | undefined): void {
    if (!this.landed || this.claimed) return
    this.claimed = true
    caller?.absorb(this.log)
  }
}

/** Runs `work`, or joins the run of it that is under way. It stops only when its last caller has left. */
export type Share = <A, E>(key: string, work: Effect.Effect<A, E>) => Effect.Effect<A, E>

const fly = (flight: Flight): Effect.Effect<readonly [Flight, Result.Result<unknown, unknown>]> =>
  Effect.result(flight.work).pipe(
    Effect.provideService(CurrentCall, flight.log),
    Effect.ensuring(Effect.sync(() => (flight.landed = true))),
    Effect.map((result) => [flight, result] as const),
  )

export const makeShare: Effect.Effect<Share> = Effect.map(
  Cache.makeWith(fly, { capacity: Infinity, timeToLive: () => 0 }),
  (flights) =>
    Effect.fnUntraced(function* <A, E>(key: string, work: Effect.Effect<A, E>) {
      const caller = yield* CurrentCall
      const own = new Flight(key, work)
      const [flight, result] = yield* Effect.onInterrupt(Cache.get(flights, own), () =>
        Effect.sync(() => own.claim(caller)),
      )
      if (flight.claimed && caller !== undefined) {
        caller.cacheHits++
        for (const note of flight.log.notes) caller.notes.add(note)
      }
      flight.claim(caller)
      // Flights with one key run the same work.
      return yield* Effect.fromResult(result as Result.Result<A, E>)
    }),
)
