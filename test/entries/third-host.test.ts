import { rmSync } from "node:fs"
import { expect, it, onTestFinished } from "vitest"
import { asked, upstream } from "../support/fake-dsh.ts"
import { tempDir } from "../support/process.ts"
import { install } from "../support/third-host.ts"
import { sample } from "../support/upstream.ts"

function start(config, secrets = {}) {
  const dataFolder = tempDir("third-host")
  const host = { config, tools: {}, problems: undefined }
  install({
    dataFolder,
    config: () => host.config,
    secret: async (name) => secrets[name],
    addTool: ({ name, run }) => void (host.tools[name] = (args) => run(args, "session")),
    addHealthCheck: (problems) => void (host.problems = problems),
    onStop: (stop) => onTestFinished(() => stop().then(() => rmSync(dataFolder, { recursive: true }))),
  })
  return host
}

it("a new host gets failover, with DeepSeek's key first, and a note of it", async () => {
  upstream.on("deepseek", sample("deepseek/402-no-balance"))
  const host = start({ backends: { brave: { apiKey: "brave-key" } } }, { DEEPSEEK_API_KEY: "sk-found" })
  expect(await host.tools.search({ query: "tides" })).toMatch(/^Note: .*deepseek has no credit.*brave.* — .*tides/s)
  expect(asked()).toEqual(["deepseek", "brave"])
  expect(await host.problems()).toEqual([expect.stringContaining("deepseek has no credit")])
})

it("it gets the relay rule and a vendor's consent without writing either", async () => {
  const host = start(
    { use: ["deepseek"] },
    { DEEPSEEK_API_KEY: "sk-relay", DEEPSEEK_API_BASE: "https://relay.example" },
  )
  await expect(host.tools.search({ query: "q" })).rejects.toThrow("DEEPSEEK_API_BASE names another host")
  await expect(host.tools.tavily_search({ query: "q" })).rejects.toThrow("use leaves Tavily out")
  expect(asked()).toEqual([])
})

it("its settings are read for each call", async () => {
  const host = start({ cuont: 1 })
  await expect(host.tools.search({ query: "q" })).rejects.toThrow('Did you mean "count"?')
  host.config = { count: 1 }
  expect((await host.tools.search({ query: "q" })).split("\n")).toHaveLength(1)
})
