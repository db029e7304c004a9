import { afterAll, expect, it } from "vitest"
import { builtCommand, homeFor } from "../support/command.ts"
import { startSearx } from "../support/searx.ts"

const searx = await startSearx([
  { url: "https://example.com/tides", title: "Tides", text: "Most coasts see two high tides a day." },
  { url: "https://example.org/moon", title: "月球", text: "月球 引起 潮汐" },
])
afterAll(searx.stop)

const { json } = homeFor(builtCommand, { backends: { searxng: { baseUrl: `${searx.url}/` } } })

it("the built command searches a real searx server", async () => {
  expect(await json(["search", "coasts"])).toMatchObject({
    exit: 0,
    results: [
      {
        url: "https://example.com/tides",
        title: "Tides",
        text: "Most coasts see two high tides a day.",
        backends: ["searxng"],
      },
    ],
  })
  expect((await json(["search", "潮汐"])).results).toMatchObject([{ title: "月球" }])
})

it("keeps to sites although the engine does not know the operator", async () => {
  expect((await json(["search", "coasts site:example.com"])).results).toMatchObject([{ title: "Tides" }])
  expect(await json(["search", "coasts -site:example.com"])).toMatchObject({ exit: 0, results: [] })
})

it("tells nothing found from engines that failed", async () => {
  expect(await json(["search", "volcano"])).toMatchObject({ exit: 0, results: [] })
  // Its one engine takes punctuation for syntax, and fails.
  expect(await json(["search", "a.b-c"])).toMatchObject({ exit: 1, error: { _tag: "UpstreamFailure" } })
})

it("with no settings and no network, names the cause", async () => {
  const { exit, error } = await homeFor(builtCommand).json(["search", "tides"])
  expect({ exit, error }).toEqual({
    exit: 1,
    error: { _tag: "Unreachable", message: expect.stringContaining("DNS lookup failed") },
  })
})
