// The rules of time, on a connector that never connects.
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import * as TestClock from "effect/testing/TestClock"
import { refusal } from "../../../src/domain/backend/wire.ts"
import { memorySecrets, scripted } from "../../../src/entries/testing/index.ts"
import { layerApp } from "../../../src/layers/app/app.ts"
import { direct } from "../../../src/layers/backends/direct/direct.ts"
import { layerSettings } from "../../../src/layers/settings.ts"
import { Reader } from "../../../src/services/Reader.ts"
import { Search } from "../../../src/services/Search.ts"
import { Transport } from "../../../src/services/Transport.ts"
import { FROM_VENDOR, PUBLIC } from "./harness.ts"

const silentSite = Effect.fnUntraced(function* (connects: boolean) {
  const asked = yield* Queue.make<void>()
  const send = (_, receiver) => {
    if (!connects) receiver.connecting(refusal("unreachable", { reason: "connect-timeout" }))
    return Effect.andThen(Queue.offer(asked, undefined), Effect.never)
  }
  const pages = { send, carrier: () => undefined, ownNetworks: () => [], resolve: () => Effect.succeed([PUBLIC]) }
  const vendor = scripted("vendor", {
    read: ({ url }) => Effect.succeed({ value: { url, text: FROM_VENDOR } }),
    search: () => Effect.succeed({ value: { hits: [{ url: "https://a.example/", text: "A snippet." }] } }),
  })
  const app = yield* Layer.build(
    layerApp({
      backends: [vendor, direct],
      settings: layerSettings(Effect.succeed({ cacheTtlMinutes: 0 })),
      secrets: memorySecrets({}),
      transport: Layer.succeed(Transport, { send, pages }),
    }),
  )
  /** Runs a call that reaches the site, and checks that it ends after just so many seconds. */
  const taking = Effect.fnUntraced(function* (seconds, call) {
    const fiber = yield* Effect.forkChild(Effect.provide(call, app))
    yield* Queue.take(asked)
    yield* TestClock.adjust(seconds * 1000 - 1)
    expect(fiber.pollUnsafe()).toBeUndefined()
    yield* TestClock.adjust(1)
    return yield* Fiber.join(fiber)
  })
  return { app, taking }
})

const read = (options?) => Reader.use((reader) => reader.read("https://a.example/", options))

it.effect("asks a vendor too after 3 s of silence, and tries the site first again next time", () =>
  Effect.gen(function* () {
    const { taking } = yield* silentSite(true)
    for (let round = 0; round < 4; round++) expect((yield* taking(3, read())).pages[0].text).toBe(FROM_VENDOR)
  }),
)

it.effect("sends a site that never connected to vendors first, for an hour", () =>
  Effect.gen(function* () {
    const { app, taking } = yield* silentSite(false)
    yield* taking(3, read())
    yield* TestClock.adjust("59 minutes")
    expect((yield* Effect.provide(read(), app)).attempts).toMatchObject([{ backend: "vendor" }])
    yield* TestClock.adjust("1 minute")
    expect((yield* taking(3, read())).attempts).toMatchObject([{ backend: "direct" }, { backend: "vendor" }])
  }),
)

it.effect("gives a page 20 s to arrive, and 3 s under readTop", () =>
  Effect.gen(function* () {
    const { taking } = yield* silentSite(true)
    expect((yield* taking(20, Effect.flip(read({ use: ["direct"] })))).message).toContain("more than 20 seconds")
    const found = yield* taking(
      3,
      Search.use((search) => search.search("q", { readTop: 1 })),
    )
    expect(found.results[0].text).toBe("A snippet.")
  }),
)
