// A host's operator has rules of their own for fetching, so a page is opened from here only once `direct` is named.
import { once } from "node:events"
import { createServer } from "node:http"
import { afterAll, beforeEach, describe, expect, it } from "vitest"
import { mountDsh } from "../support/fake-dsh.ts"
import { withSettings } from "../support/openclaw.ts"
import { loadPlugin } from "../support/openclaw-fake.ts"

let visits = 0
const wiki = createServer((_, response) => {
  visits++
  response.writeHead(200, { "content-type": "text/plain" }).end("The harbour office opens at nine. ".repeat(20))
}).listen(0, "127.0.0.1")
await once(wiki, "listening")
const url = `http://127.0.0.1:${wiki.address().port}/hours`
beforeEach(() => void (visits = 0))
afterAll(() => void wiki.close().closeAllConnections())

const direct = { privateHosts: ["127.0.0.1"] }

describe.each([
  ["OpenClaw", async (settings) => loadPlugin(withSettings(settings))],
  ["DSH", mountDsh],
])("in %s", (_, mount) => {
  it("options alone do not name it", async () => {
    await expect((await mount({ backends: { direct } })).tool("searchlayer_read", { url })).rejects.toThrow()
    expect(visits).toBe(0)
  })

  it.each([{ backends: { direct: { ...direct, enabled: true } } }, { use: ["exa", "direct"], backends: { direct } }])(
    "it reads with %j",
    async (settings) => {
      expect(await (await mount(settings)).tool("searchlayer_read", { url })).toContain("opens at nine")
    },
  )
})

it("DSH's page cannot name it", async () => {
  const dsh = await mountDsh({ backends: { direct } })
  await dsh.page("setEnabled", { backend: "direct", enabled: true })
  await expect(dsh.tool("searchlayer_read", { url })).rejects.toThrow()
  expect(visits).toBe(0)
})
