import { afterAll, beforeEach, expect, it } from "vitest"
import { homeFor, sourceCommand } from "../support/command.ts"
import { startUpstream, status } from "../support/upstream.ts"

const upstream = await startUpstream()
beforeEach(() => upstream.reset())
afterAll(() => upstream.close())

const at = (vendor, apiKey?) => ({ [vendor]: { baseUrl: upstream.baseUrl(vendor), apiKey } })
const doctor = async (settings?, env?) => (await homeFor(sourceCommand, settings).cli(["doctor"], env)).stdout

it("with no key, says how small the allowances are, where a free key is had, and what Keenable keeps", async () => {
  expect(await doctor()).toMatch(
    /exa +about 50 calls a day[^]*tavily +1,000 credits a month.*https:\/\/app\.tavily\.com[^]*Keenable keeps your queries/,
  )
})

it("offers Keenable once the allowances are spent", async () => {
  const { cli } = homeFor(sourceCommand, { backends: at("exa") })
  upstream.on("exa", status(429, "", { "retry-after": "3600" }))
  await cli(["search", "q"])
  expect((await cli(["doctor"])).stdout).toMatch(
    /Cooldown, 60 min \(rate-limited\)[^]*allowances are spent\..*backends\.keenable\.enabled.*keeps each query/,
  )
})

it("reports a key whose variable is not set, and a proxy variable that cannot be used", async () => {
  const text = await doctor({ backends: { brave: { apiKey: "${NO_SUCH_KEY}" } } }, { HTTPS_PROXY: "ftp://127.0.0.1:1" })
  expect(text).toMatch(/^! .*NO_SUCH_KEY is not set/m)
  expect(text).toMatch(/^! .*HTTPS_PROXY/m)
})

it.each([
  [{}, {}, "Pages are read by searchlayer itself.\n"],
  [{}, { HTTPS_PROXY: "http://127.0.0.1:1" }, "No backend that reads pages is ready. Behind a proxy"],
  [{ direct: { trustProxy: true } }, { HTTPS_PROXY: "http://127.0.0.1:1" }, "Pages are read by searchlayer itself.\n"],
  [{ direct: { enabled: false } }, {}, "No backend in use can read pages."],
])("says who reads pages, given %j and %j", async (backends, env, sentence) => {
  expect(await doctor({ backends: { ...at("brave", "key"), ...backends } }, env)).toContain(sentence)
})

it("--live checks the vendors and not our own reader, and audit finds a search that failed over", async () => {
  const { cli, json } = homeFor(sourceCommand, { backends: { ...at("deepseek", "key"), ...at("brave", "key") } })
  const live = await json(["doctor", "--live"])
  expect(live).toMatchObject({ exit: 0, checks: [{ backend: "deepseek" }, { backend: "brave" }] })

  upstream.on("deepseek", status(503))
  await cli(["search", "failed over"])
  expect((await json(["audit", "--failed"])).total).toBe(0)
  expect((await cli(["audit", "--failed-over"])).stdout).toMatch(
    /Answered after a failure.*\n {2}deepseek: server error \(HTTP 503\).*\n {2}brave: answered.*\n$/,
  )
})
