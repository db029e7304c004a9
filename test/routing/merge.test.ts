import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { hang, results, slow } from "../../src/entries/testing/index.ts"
import { found, keyed, keyless, refuse, searched } from "../support/scripts.ts"
import { run, timesOf } from "./support.ts"

describe("merge", () => {
  it.effect("learns of a backend that hangs, and does not wait the whole deadline for it after an empty answer", () => {
    const a = keyed("a", hang, { medianMs: 150 })
    return Effect.gen(function* () {
      expect(yield* searched({ merge: true })).toMatchObject({ results: [], tookMs: 5000 })
      for (let index = 0; index < 4; index++) yield* searched({ merge: true })
      expect(yield* searched({ merge: true })).toMatchObject({ path: ["b ok"], tookMs: 0 })
    }).pipe(run([a, keyed("b", [results(), slow(0, found)])]))
  })

  it.effect("fuses by rank, credits each backend, and leaves a straggler", () => {
    const backends = [
      keyed("a", results("https://one.example/", "https://www.two.example/?utm_source=a")),
      keyed("b", slow(500, results("http://two.example", "https://three.example/"))),
      keyed("c", hang),
      keyless("free", found),
    ]
    return Effect.gen(function* () {
      const { results, tookMs, notes } = yield* searched({ merge: true })
      expect(results.map(({ url, backends }) => [url, backends])).toEqual([
        ["http://two.example", ["b", "a"]],
        ["https://one.example/", ["a"]],
        ["https://three.example/", ["b"]],
      ])
      expect({ tookMs, notes }).toEqual({ tookMs: 1500, notes: [expect.stringContaining("Merged without c")] })
      expect(backends[2].calls).toMatchObject([{ interrupted: true }])
      expect(backends[3].calls).toEqual([])
    }).pipe(run(backends, {}, { A: "a", B: "b", C: "c" }))
  })

  it.effect.each([refuse("quota"), hang])("falls back when none of the merged answers (%#)", (step) =>
    Effect.gen(function* () {
      const { results, notes, tookMs } = yield* searched({ merge: true })
      expect(results[0].backends).toEqual(["free"])
      expect(notes).toContainEqual(expect.stringMatching(/^Asked keyless free, since a .*; b /))
      expect(tookMs).toBeLessThanOrEqual(6500)
    }).pipe(run([keyed("a", step), keyed("b", step), keyless("free", found)])),
  )

  it.effect("waits out a short limit on every own key rather than merge keyless vendors", () => {
    const limitedTwice = [refuse("rate-limited", 2000), found]
    const free = [keyless("x", found), keyless("y", found)]
    return Effect.gen(function* () {
      yield* searched({ merge: true, timeoutSeconds: 1, allowKeyless: false })
      expect((yield* searched({ merge: true })).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", limitedTwice), keyed("b", limitedTwice), ...free]))
  })

  it.effect("asks three backends at most, and a fourth key before any keyless vendor", () => {
    const backends = [...[..."abcd"].map((id) => keyed(id, hang)), keyless("free", found)]
    return Effect.map(searched({ merge: true }), () => {
      expect(backends.map((backend) => timesOf(backend)[0])).toEqual([0, 0, 0, 5000, 5000])
    }).pipe(run(backends))
  })
})
