// DSH 0.2 cannot be installed for tests, so these stand-ins follow its source.
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest"
import packageJson from "../../package.json" with { type: "json" }
import { asked, mountDsh, upstream } from "../support/fake-dsh.ts"
import { tempDir } from "../support/process.ts"

afterEach(() => void vi.unstubAllEnvs())

const keysSent = () => upstream.requests().map(({ key }) => key)

it("reads the pin from the provider picker each time, and then from the variable", async () => {
  let picked = "deepseek-search-api"
  const web = { config: { searchProvider: { get: () => picked } }, registerSearchProvider: () => {} }
  const dsh = await mountDsh({}, { services: { web } })
  const pinned = async () => (await dsh.page("overview")).pinned
  expect(await pinned()).toBe("deepseek-search-api")
  picked = undefined
  expect(await pinned()).toBeUndefined()
  vi.stubEnv("DSH_WEB_SEARCH_PROVIDER", "tavily")
  expect(await pinned()).toBe("tavily")
  expect((await dsh.page("overview")).options.inherited.count).toBe(10)
})

it("gives as many results as the host shows, unless the settings want fewer", async () => {
  for (const config of [{}, { count: 4 }, { numResults: 6 }, { count: 30 }]) {
    const { providers } = await mountDsh({ use: ["brave"], ...config }, { env: { BRAVE_API_KEY: "brave-key" } })
    await providers.get("searchlayer").search({ query: "q", maxResults: 10, llmProvider: "deepseek" })
  }
  expect(upstream.requests().map(({ count }) => count)).toEqual([10, 4, 6, 10])
})

it("a key can be saved while its variable is set, and then wins", async () => {
  vi.stubEnv("BRAVE_API_KEY", "from-launch")
  const stored = {}
  const resolve = async (name) =>
    stored[name]
      ? { source: "file", value: stored[name] }
      : process.env[name] && { source: "env", value: process.env[name] }
  const credentials = {
    resolve,
    describe: async (name) => ({
      configured: !!(await resolve(name)),
      source: (await resolve(name))?.source,
      writable: true,
    }),
    set: async (name, value) => void (stored[name] = value),
  }
  const dsh = await mountDsh({ use: ["brave"] }, { services: { credentials } })
  const slot = async () => (await dsh.page("overview")).backends.find(({ id }) => id === "brave").slot
  expect(await slot()).toEqual({ name: "BRAVE_API_KEY", holder: "environment" })
  await dsh.page("saveKey", { backend: "brave", key: "from-page" })
  await dsh.search()
  expect([keysSent().at(-1), (await slot()).holder]).toEqual(["from-page", "saved"])
})

describe("the headless profile, which has no credential store", () => {
  const headless = (config = {}) => mountDsh(config, { services: { credentials: undefined } })

  it("takes keys from the environment, and leaves a relay's alone", async () => {
    vi.stubEnv("DEEPSEEK_API_KEY", "sk-launch")
    const dsh = await headless()
    await dsh.search("a")
    vi.stubEnv("DEEPSEEK_API_BASE", "https://relay.example")
    await dsh.search("b")
    expect(keysSent()).toEqual(["sk-launch", undefined])
  })

  it("obeys OPENCODE_WEBSEARCH_PROVIDER, unless it came from a project's .env", async () => {
    vi.stubEnv("DEEPSEEK_API_KEY", "sk-launch")
    vi.stubEnv("OPENCODE_WEBSEARCH_PROVIDER", "parallel")
    const project = tempDir("project")
    const cwd = vi.spyOn(process, "cwd").mockReturnValue(project)
    onTestFinished(() => (cwd.mockRestore(), rmSync(project, { recursive: true })))
    const dsh = await headless()
    await dsh.search("a")
    writeFileSync(join(project, ".env"), 'OPENCODE_WEBSEARCH_PROVIDER="parallel"\r\n')
    await dsh.search("b")
    expect(asked()).toEqual(["parallel", "deepseek"])
  })
})

it("gives the plugin list its text in both languages, and an icon", () => {
  for (const language of ["en", "zh"]) {
    const { meta } = createRequire(import.meta.url)(`searchlayer/locale/${language}.json`)
    expect(meta).toEqual({ title: "searchlayer", description: expect.any(String) })
  }
  expect(readFileSync(packageJson.icon, "utf8")).toMatch(/^<svg/)
  expect(packageJson.files).toEqual(expect.arrayContaining(["locale", "assets"]))
})
