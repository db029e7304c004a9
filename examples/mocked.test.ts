// Testing code that searches, with no network and no waiting.
//   npx vitest run mocked.test.ts
import { assert, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { QuotaExceeded, Search } from "searchlayer/effect"
import { failWith, hang, layerTest, memoryAudit, results, scripted, slow } from "searchlayer/testing"

/** The code under test. */
const bestLink = (topic: string) =>
  Search.use((search) => search.search(topic)).pipe(
    Effect.map((answer) => answer.results[0]?.url),
    Effect.catchTag("QuotaExceeded", () => Effect.succeed("Search is off until the account is topped up.")),
  )

it.effect("says so when the credit is gone", () =>
  Effect.gen(function* () {
    const spent = scripted("spent", { search: failWith(new QuotaExceeded({ backend: "spent" })) })
    const audit = memoryAudit()

    const link = yield* Effect.provide(bestLink("effect"), layerTest({ backends: [spent], audit }))

    assert.strictEqual(link, "Search is off until the account is topped up.")
    assert.strictEqual(audit.lines[0]?.errorCode, "QuotaExceeded")
  }),
)

it.effect("gets a link although the first backend hangs", () =>
  Effect.gen(function* () {
    const stuck = scripted("stuck", { search: hang })
    const spare = scripted("spare", { search: slow("500 millis", results("https://effect.website/")) })

    const fiber = yield* bestLink("effect").pipe(
      Effect.provide(layerTest({ backends: [stuck, spare] })),
      Effect.forkChild,
    )
    yield* TestClock.adjust("10 seconds")

    assert.strictEqual(yield* Fiber.join(fiber), "https://effect.website/")
    assert.isTrue(stuck.calls[0]?.interrupted)
  }),
)
