// What every store must do. The memory and SQLite stores run it with the unit tests, and Redis against a real server.
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { expect, it } from "vitest"
import type { Namespaces } from "../../src/services/Store.ts"

/** `open` gives two handles on one new, empty store, as two processes would have. */
export function storeContract(open: () => Effect.Effect<readonly [Namespaces, Namespaces], never, Scope.Scope>): void {
  const check = (name: string, body: (one: Namespaces, other: Namespaces) => Effect.Effect<void, unknown>) =>
    it(name, () => Effect.runPromise(Effect.scoped(Effect.flatMap(open(), ([one, other]) => body(one, other)))))

  check("gives back what was set, in the order asked, with each namespace apart", (one, other) =>
    Effect.gen(function* () {
      yield* one.cache.set("a", "潮汐 '; DROP TABLE entries", 60_000)
      yield* one.cache.set("b", "old", Infinity)
      yield* one.cache.set("b", "new", Infinity)
      expect(yield* other.cache.get(["b", "missing", "a"])).toEqual(["new", undefined, "潮汐 '; DROP TABLE entries"])
      for (const namespace of [other.accounts, other.machine, other.ledger])
        expect(yield* namespace.get(["a"])).toEqual([undefined])
      expect(yield* other.cache.get([])).toEqual([])
    }),
  )

  check("forgets a text when its time is up", (one) =>
    Effect.gen(function* () {
      yield* one.machine.set("set", "x", 1)
      yield* one.machine.update("updated", 1, () => [undefined, "x"])
      // A server keeps its own time, so this waits for the event rather than moving a clock.
      yield* Effect.promise(() =>
        expect.poll(() => Effect.runPromise(one.machine.get(["set", "updated"]))).toEqual([undefined, undefined]),
      )
    }),
  )

  check("loses no update when two handles race", (one, other) =>
    Effect.gen(function* () {
      const increments = Array.from({ length: 60 }, (_, index) =>
        (index % 2 ? one : other).ledger.update("n", Infinity, (text) => [
          Number(text ?? 0),
          String(Number(text ?? 0) + 1),
        ]),
      )
      expect(new Set(yield* Effect.all(increments, { concurrency: "unbounded" })).size).toBe(60)
      expect(yield* one.ledger.get(["n"])).toEqual(["60"])
    }),
  )

  check("writes nothing when an update declines", (one) =>
    Effect.gen(function* () {
      yield* one.accounts.set("k", "kept", Infinity)
      expect(yield* one.accounts.update("k", 1, (text) => [text, undefined])).toBe("kept")
      expect(yield* one.accounts.get(["k"])).toEqual(["kept"])
    }),
  )
}
