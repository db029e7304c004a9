import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { refusal } from "../../src/domain/backend/wire.ts"
import { answer, failWith, hang, results, scripted, slow } from "../../src/entries/testing/index.ts"
import { Reader } from "../../src/services/Reader.ts"
import { found, keyed, keyless, refuse, searched } from "../support/scripts.ts"
import { run, timesOf } from "./support.ts"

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
        message: expect.stringMatching(/^a (.+?)\. b \1\. /),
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

  const boom = () => {
    throw new Error("boom")
  }

  it.effect.each([
    [{ run: boom }, "boom"],
    [{ price: boom }, "boom"],
    [{ medianMs: boom }, "boom"],
    [{ price: () => ({ usd: Number.NaN }) }, "price gave NaN"],
    [{ medianMs: () => Number.NaN }, "medianMs gave NaN"],
    [{ run: results("notion://page") }, "no URL that is http(s)"],
  ])("a fault in one backend's code is that backend's failure, and is logged (%#)", ([fault, cause]) => {
    const [a, logged] = [keyed("a", found), []]
    Object.assign(a.operations.search, fault)
    return Effect.map(searched(), ({ path }) => {
      expect(path.at(-1)).toBe("b ok")
      expect(logged.join()).toContain(cause)
    }).pipe(
      run([a, keyed("b", found)]),
      Effect.provide(Logger.layer([Logger.make(({ message }) => logged.push(message))])),
    )
  })

  it.effect("a timeout gives the time really waited", () =>
    Effect.map(searched({ timeoutSeconds: 7.5 }), ({ error }) =>
      expect(error.message).toContain("no reply in 7.5 s"),
    ).pipe(run([keyed("a", hang)])),
  )

  it.effect("a failure is told rather than the retry that the deadline cut off", () =>
    Effect.map(searched(), ({ error }) => expect(error._tag).toBe("UpstreamFailure")).pipe(
      run([keyed("a", [refuse("upstream"), hang])]),
    ),
  )

  it.effect("pauses before each retry", () => {
    const a = keyed("a", refuse("upstream"))
    return Effect.map(searched(), () => expect(timesOf(a)).toEqual([0, 100, 500])).pipe(run([a]))
  })

  it.effect("a kept connection that the server had closed is asked again at once, before another key is spent", () => {
    const closed = failWith(refusal("upstream", { reason: "connection-closed" }))
    return Effect.gen(function* () {
      yield* searched()
      expect(yield* searched()).toMatchObject({ path: ["a upstream", "a ok"], tookMs: 0 })
    }).pipe(run([keyed("a", [found, closed, found]), keyed("b", found)]))
  })

  it.effect("an endpoint that never answered the connection is not asked again, with any key", () =>
    Effect.map(searched(), ({ path }) => expect(path).toEqual(["a unreachable", "free ok"])).pipe(
      run([keyed("a", failWith(refusal("unreachable", { reason: "connect-timeout" }))), keyless("free", found)], {
        backends: { a: { apiKey: ["one", "two"] } },
      }),
    ),
  )

  it.effect("no hits that a backend cannot vouch for fail over, and are no outage", () =>
    Effect.gen(function* () {
      for (let index = 0; index < 5; index++) expect((yield* searched()).path).toEqual(["a upstream", "free ok"])
    }).pipe(run([keyed("a", failWith(refusal("upstream", { reason: "no-hits" }))), keyless("free", found)])),
  )

  it.effect("a wall is a failure that is paid for, and is never cached", () => {
    const url = "https://example.com/"
    const wall = scripted(
      "a",
      { read: answer({ url, text: "%PDF-1.7\n%\u00e2\u00e3\n1 0 obj" }) },
      { key: { variable: "A" }, usd: 0.01 },
    )
    const read = (use) => Reader.use((reader) => reader.read(url, { use }))
    return Effect.gen(function* () {
      expect(yield* read(["a", "b"])).toMatchObject({ pages: [{ text: "Tides." }], costUsd: 0.01 })
      expect([(yield* Effect.flip(read(["a"])))._tag, (yield* Effect.flip(read(["a"])))._tag]).toEqual([
        "PageUnavailable",
        "PageUnavailable",
      ])
      expect(wall.calls).toHaveLength(3)
    }).pipe(run([wall, scripted("b", { read: answer({ url, text: "Tides." }) })]))
  })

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

  it.effect("after an empty answer, passes over a route that refuses, and holds one slow reply against none", () =>
    Effect.gen(function* () {
      const use = ["a", "b", "x"]
      expect((yield* searched({ use })).path).toEqual(["a empty", "b quota", "x cancelled"])
      expect((yield* searched({ use })).path).toEqual(["a empty", "x ok"])
    }).pipe(run([keyed("a", results()), keyed("b", refuse("quota")), keyless("x", [hang, found])])),
  )

  it.effect("does not take a hedge's empty answer for the end", () =>
    Effect.gen(function* () {
      expect((yield* searched({ use: ["a", "b"] })).path).toEqual(["a ok", "b empty"])
      expect((yield* searched({ use: ["x", "b", "y"] })).path).toEqual(["x cancelled", "b empty", "y ok"])
    }).pipe(run([keyed("a", slow(2500, found)), keyed("b", results()), keyless("x", hang), keyless("y", found)])),
  )
})
