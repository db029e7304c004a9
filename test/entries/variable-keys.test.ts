import { afterEach, expect, it, vi } from "vitest"
import { createSearchlayer } from "../../src/entries/promise/index.ts"
import * as Dsh from "../support/fake-dsh.ts"

afterEach(() => vi.unstubAllEnvs())

const keysSent = () => Dsh.upstream.requests().map(({ key }) => key)

it.each([
  [{ use: ["brave"], backends: { brave: { apiKey: ["${UNSET}", "$MINE"] } } }],
  [{ provider: "exa", exaApiKey: "${MINE}" }],
])("DSH reads the credential that %j names", async (row) => {
  await (await Dsh.mountDsh(row, { stored: { MINE: "the-real-key" } })).search()
  expect(keysSent()).toEqual(["the-real-key"])
})

it("the Promise API reads the variable that a key names", async () => {
  vi.stubEnv("MINE", "the-real-key")
  const brave = { apiKey: "${MINE}", baseUrl: Dsh.upstream.baseUrl("brave") }
  await createSearchlayer({ use: ["brave"], backends: { brave } }).search("q")
  expect(keysSent()).toEqual(["the-real-key"])
})
