import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { hang, layerTest, memorySecrets, results, slow } from "../../src/entries/testing/index.ts"
import { found, keyed, keyless, refuse, searched } from "../support/scripts.ts"

const run = (backends, settings = {}, variables = { A: "key-a", B: "key-b" }) =>
  Effect.provide(layerTest({ backends, settings, secrets: memorySecrets(variables) }))

describe("which routes, in which order", () => {
  it.effect("asks the user's own backends first, and keyless ones after them, with a note", () =>
    Effect.gen(function* () {
      const { path, notes } = yield* searched()
      expect(path).toEqual(["a upstream", "b bad-request", "free ok"])
      expect(notes).toEqual(["Asked keyless free, since your own a and b did not answer."])
    }).pipe(
      run([
        keyless("free", found),
        keyed("a", refuse("upstream")),
        keyed("nokey", found),
        keyed("b", refuse("bad-request")),
      ]),
    ),
  )

  it.effect("with use, asks exactly those, and a keyed one without its key last of all", () => {
    const a = keyless("a", (input, call) => (call.key ? refuse("quota") : found)(input, call))
    return Effect.gen(function* () {
      expect((yield* searched()).path).toEqual(["a quota", "free upstream", "a ok"])
      expect(a.calls.map(({ key }) => key)).toEqual(["key-a", undefined])
    }).pipe(run([keyed("b", found), keyless("free", refuse("upstream")), a], { use: ["A", "free"] }))
  })

  it.effect("asks other keyless vendors before the one that has just failed with a key", () =>
    Effect.gen(function* () {
      for (const query of "pqrstu") {
        expect((yield* searched({}, query)).path).toEqual(["a upstream", "free ok"])
        yield* TestClock.adjust("1 hour")
      }
    }).pipe(run([keyless("a", refuse("upstream")), keyless("free", found)])),
  )

  it.effect("spreads keyless load by the query, the same way each time", () => {
    const free = ["x", "y", "z"].map((id) => keyless(id, found))
    return Effect.gen(function* () {
      for (let index = 0; index < 90; index++) yield* searched()
      for (const { calls } of free) expect(calls.length).toBeGreaterThan(15)
      expect((yield* searched({}, "same")).path).toEqual((yield* searched({ fresh: true }, "same")).path)
    }).pipe(run(free))
  })

  it.effect("uses only the backends that the settings name, once one has a baseUrl", () =>
    Effect.gen(function* () {
      expect((yield* searched()).error).toMatchObject({ _tag: "QuotaExceeded", backend: "b" })
    }).pipe(
      run([keyed("a", found), keyed("b", refuse("quota")), keyless("free", found)], {
        backends: { b: { baseUrl: "http://gateway" } },
      }),
    ),
  )

  it.effect("leaves a costly found key alone until the settings name its backend", () =>
    Effect.gen(function* () {
      expect((yield* searched()).path).toEqual(["free ok"])
      expect((yield* searched({ use: ["a"] })).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", found, { key: { variable: "A", onlyWhenNamed: true } }), keyless("free", found)])),
  )

  it.effect("says how to add a key when nothing may be asked, and takes a new one at once", () => {
    const variables = {}
    return Effect.gen(function* () {
      expect((yield* searched()).error.message).toMatch(/^a has no API key.*Set A or backends\.a\.apiKey/)
      variables.A = "new"
      expect((yield* searched()).path).toEqual(["a ok"])
    }).pipe(run([keyed("a", found), keyless("free", found)], { allowKeyless: false }, variables))
  })

  it.effect("tells the user of a key that cannot be resolved or sent", () =>
    Effect.gen(function* () {
      const { path, notes } = yield* searched()
      expect(path).toEqual(["free ok"])
      expect(notes[0]).toMatch(/apiKey\[0\]: GONE is not set; the key in backends\.a\.apiKey\[1\] holds a space/)
      expect(notes[0]).not.toContain("secret")
    }).pipe(
      run([keyed("a", found), keyless("free", found)], {
        backends: { a: { apiKey: [{ source: "env", id: "GONE" }, "secret 密钥"] } },
      }),
    ),
  )
})

describe("what came back", () => {
  it.effect.each([
    ["auth", "InvalidApiKey", 1],
    ["quota", "QuotaExceeded", 1],
    ["bad-request", "InvalidRequest", 1],
    ["upstream", "UpstreamFailure", 3],
    ["unreachable", "Unreachable", 3],
  ])("%s on every route is its own error", ([kind, tag, tries]) => {
    const backends = [keyed("a", refuse(kind)), keyed("b", refuse(kind))]
    return Effect.gen(function* () {
      expect((yield* searched()).error).toMatchObject({
        _tag: tag,
        message: expect.stringContaining("The same went for b."),
      })
      expect(backends.map(({ calls }) => calls.length)).toEqual([tries, tries])
    }).pipe(run(backends))
  })

  it.effect("different failures come with their causes, the user's own first", () =>
    Effect.gen(function* () {
      const { error } = yield* searched()
      expect(error).toMatchObject({
        _tag: "AllBackendsFailed",
        causes: [{ _tag: "InvalidApiKey" }, { _tag: "RateLimited", retryAfterMs: 60_000 }],
      })
      expect(error.message).toMatch(
        /- a refused access\. Replace the key in A\.\n- free is rate-limited for 60 s\. A key lifts/,
      )
    }).pipe(run([keyless("free", refuse("rate-limited", 60_000)), keyed("a", refuse("auth"))])),
  )

  it.effect("a fault in one backend's code is that backend's failure", () =>
    Effect.gen(function* () {
      expect((yield* searched()).path).toEqual(["a upstream", "b ok"])
    }).pipe(run([keyed("a", () => Effect.die("bug")), keyed("b", found)])),
  )

  it.effect("no results earns one more route, and is then an answer", () =>
    Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ results: [], path: ["x empty", "y empty"] })
    }).pipe(run([keyless("x", results()), keyless("y", results()), keyless("z", found)], { use: ["x", "y", "z"] })),
  )

  it.effect("an empty answer of the user's own backend stands", () =>
    Effect.gen(function* () {
      expect(yield* searched()).toMatchObject({ results: [], path: ["a empty"] })
    }).pipe(run([keyed("a", results()), keyless("free", found)])),
  )

  it.effect("an empty answer waits for the next route as long as is usual, and is not stored unconfirmed", () =>
    Effect.gen(function* () {
      yield* searched()
      expect(yield* searched({}, "q")).toMatchObject({ results: [], tookMs: 2000 })
      expect(yield* searched({}, "q")).toMatchObject({ results: [{ backends: ["b"] }], cached: false })
    }).pipe(run([keyed("a", results()), keyed("b", [found, hang, slow(1500, found)])])),
  )
})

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
      const { results, notes } = yield* searched({ merge: true })
      expect(results[0].backends).toEqual(["free"])
      expect(notes).toContain("Asked keyless free, since your own a and b did not answer.")
    }).pipe(run([keyed("a", step), keyed("b", step), keyless("free", found)])),
  )
})

describe("the cache", () => {
  it.effect("serves a reply while it is younger than the reader's own cache life, and never a failure", () => {
    const a = keyed("a", [refuse("bad-request"), found])
    return Effect.gen(function* () {
      const cached = (options) => Effect.map(searched(options, "q"), ({ cached }) => cached)
      expect([yield* cached(), yield* cached(), yield* cached({ maxTokens: 5 })]).toEqual([undefined, false, true])
      yield* TestClock.adjust("2 minutes")
      expect([yield* cached(), yield* cached({ cacheTtlMinutes: 1 })]).toEqual([true, false])
      expect([
        yield* cached({ cacheTtlMinutes: 0 }),
        yield* cached({ count: 3 }),
        yield* cached({ use: ["b"] }),
      ]).toEqual([false, false, false])
      yield* TestClock.adjust("15 minutes")
      expect(yield* cached()).toBe(false)
    }).pipe(run([a, keyed("b", [refuse("bad-request"), found])]))
  })
})
