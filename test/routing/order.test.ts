import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { answer, scripted } from "../../src/entries/testing/index.ts"
import { Reader } from "../../src/services/Reader.ts"
import { found, keyed, keyless, refuse, searched } from "../support/scripts.ts"
import { run, withPolicy } from "./support.ts"

describe("which routes, in which order", () => {
  it.effect("asks the user's own backends first, and keyless ones after them, with a note", () =>
    Effect.gen(function* () {
      const { path, notes } = yield* searched()
      expect(path).toEqual(["a upstream", "b bad-request", "a upstream", "free ok"])
      expect(notes).toEqual(["Asked keyless free, since a failed; b refused the request."])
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
      expect((yield* searched()).path).toEqual(["a quota", "free upstream", "free upstream", "a ok"])
      expect(a.calls.map(({ key }) => key)).toEqual(["key-a", undefined])
    }).pipe(run([keyed("b", found), keyless("free", refuse("upstream")), a], { use: ["A", "free"] }))
  })

  it.effect.each([..."pqrstu"])(
    "asks other keyless vendors before the one that has just failed with a key (%s)",
    (query) =>
      Effect.map(searched({}, query), ({ path }) => expect(path).toEqual(["a upstream", "a upstream", "free ok"])).pipe(
        run([keyless("a", refuse("upstream")), keyless("free", found)]),
      ),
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

  const firstOf = (queries) =>
    Effect.map(
      Effect.forEach(queries, (query) => searched({}, query)),
      (answers) => [...new Set(answers.map(({ attempts }) => attempts[0].backend))].sort().join(),
    )
  const many = (suffix = "") => Array.from({ length: 12 }, (_, index) => `word${index}${suffix}`)
  const dated = { filters: ["after"] }

  it.effect.each([
    ["two found keys", [keyed("a", found), keyed("b", found, dated)], {}, {}, "b"],
    ["two found keys that the page ordered", [keyed("a", found), keyed("b", found, dated)], {}, { order: ["a"] }, "a"],
    [
      "a given key and a found one",
      [keyed("b", found, dated), keyed("a", found)],
      { backends: { a: { apiKey: "k" } } },
      {},
      "a",
    ],
    ["keyless vendors", [keyless("x", found), keyless("y", found, dated)], {}, {}, "y"],
  ])("lets a filter reorder only a group that the user has not ordered: %s", ([, backends, settings, policy, first]) =>
    Effect.andThen(withPolicy(policy), firstOf(many(" after:2026-01-01"))).pipe(
      Effect.map((asked) => expect(asked).toBe(first)),
      run(backends, settings),
    ),
  )

  it.effect.each([
    [["y", "b", "a"], { A: "a", B: "b" }, "b"],
    [["y"], {}, "y"],
  ])("keeps the page's order %j inside each group", ([order, variables, first]) =>
    Effect.andThen(withPolicy({ order }), firstOf(many())).pipe(
      Effect.map((asked) => expect(asked).toBe(first)),
      run([keyed("a", found), keyed("b", found), keyless("x", found), keyless("y", found)], {}, variables),
    ),
  )

  it.effect("leaves the keyless load spread when the page has ordered only keys", () =>
    Effect.gen(function* () {
      yield* withPolicy({ order: ["a"] })
      const answers = yield* Effect.forEach(many(), (query) => searched({}, query))
      expect(new Set(answers.map(({ path }) => path.at(-1))).size).toBe(2)
    }).pipe(
      run([keyless("a", (input, call) => (call.key ? refuse("quota") : found)(input, call)), keyless("x", found)]),
    ),
  )

  const optIn = (step) => keyless("z", step, { keyless: { byDefault: false, offer: "Or switch z on." } })

  it.effect("asks a keyless vendor that is no default only when it is named, and then last", () =>
    Effect.map(searched(), ({ path }) => expect(path).toEqual(["x rate-limited", "z ok"])).pipe(
      run([optIn(found), keyless("x", refuse("rate-limited", 3_600_000))], { backends: { z: { enabled: true } } }),
    ),
  )

  it.effect.each([
    [[refuse("rate-limited", 3_600_000)], {}, true],
    [[refuse("rate-limited", 3_600_000), refuse("upstream")], {}, true],
    [[refuse("upstream")], {}, false],
    [[refuse("rate-limited", 3_600_000)], { backends: { z: { enabled: false } } }, false],
  ])("offers that vendor once the allowances are spent (%#)", ([steps, settings, isOffered]) =>
    Effect.map(searched(), ({ error }) => expect(error.message.endsWith("Or switch z on.")).toBe(isOffered)).pipe(
      run([optIn(found), ...steps.map((step, index) => keyless(`x${index}`, step))], settings),
    ),
  )

  it.effect("takes an endpoint for a choice, and asks software that can be self-hosted there without a key", () =>
    Effect.map(searched(), (answer) => expect(answer).toMatchObject({ path: ["x ok"], notes: [] })).pipe(
      run([keyed("a", found), keyed("x", found, { selfHostable: true, baseUrl: "https://x.example" })], {
        backends: { a: { enabled: true }, x: { baseUrl: "http://mine" } },
      }),
    ),
  )

  it.effect("asks a keyless vendor that was given an endpoint before a key that was only found", () =>
    Effect.map(searched(), ({ path }) => expect(path).toEqual(["x ok"])).pipe(
      run([keyed("a", found), keyless("x", found)], {
        backends: { a: { enabled: true }, x: { baseUrl: "http://mine" } },
      }),
    ),
  )

  it.effect("says so when every backend is switched off", () =>
    Effect.map(searched(), ({ error }) => expect(error.message).toMatch(/are switched off \(a, x\)/)).pipe(
      run([keyed("nokey", found), keyed("a", found), keyless("x", found)], {
        backends: { a: { enabled: false }, x: { enabled: false } },
      }),
    ),
  )

  it.effect("says why a keyless vendor reads for a user whose own backend cannot", () =>
    Effect.map(
      Reader.use((reader) => reader.read("example.com")),
      ({ notes }) => expect(notes).toEqual(["Asked keyless x, since a cannot read."]),
    ).pipe(
      run([
        keyed("a", found),
        scripted(
          "x",
          { read: answer({ url: "https://example.com/", text: "Tides." }) },
          { key: {}, worksKeyless: true, keyless: { byDefault: true } },
        ),
      ]),
    ),
  )

  it.effect.each([
    [["a", "x"], ["Asked keyless x, since a refused the request."]],
    [["x", "a"], []],
  ])("under use %j, notes a keyless vendor only if it stood in for a key", ([use, notes]) =>
    Effect.map(searched(), (answer) => expect(answer.notes).toEqual(notes)).pipe(
      run([keyed("a", refuse("bad-request")), keyless("x", found)], { use }),
    ),
  )
})
