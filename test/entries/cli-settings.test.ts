import { readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv"
import * as Json5 from "effect/encoding/Json5"
import * as Result from "effect/Result"
import { afterAll, beforeEach, describe, expect, it } from "vitest"
import { defaults } from "../../src/domain/settings/settings.ts"
import { settingsTemplate } from "../../src/domain/settings/template.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { policyDecoder } from "../../src/layers/settings.ts"
import { readCommandLine } from "../../src/ui/terminal/command-line.ts"
import { homeFor, sourceCommand } from "../support/command.ts"
import { startUpstream } from "../support/upstream.ts"

const up = await startUpstream()
afterAll(up.close)
beforeEach(up.reset)

const home = (settings?: object) => homeFor(sourceCommand, settings)
const parse = (text: string) => Result.getOrThrow(Json5.parse(text))
const allInUse = (template: string) => template.replaceAll(/^( +)\/\/ "/gm, '$1"')

describe("init", () => {
  it("writes private settings that the command opens, and a schema that judges them offline", async () => {
    const { folder, json } = home()
    const config = join(folder, "new/mine.json")
    const { exit, path, schemaPath } = await json(["init", "--config", config])
    expect([exit, path, statSync(config).mode & 0o777]).toEqual([0, config, 0o600])
    expect(await json(["usage", "--config", config])).toMatchObject({ exit: 0 })

    const text = readFileSync(config, "utf8")
    expect(join(folder, "new", parse(text).$schema)).toBe(schemaPath)
    const schema = readFileSync(schemaPath, "utf8")
    expect(schema).not.toContain("$ref")
    const validate = new AjvJsonSchemaValidator().getValidator(JSON.parse(schema))
    const wrong = [{ cont: 3 }, { count: 0 }, { use: ["bing"] }, { backends: { exa: { type: "slow" } } }]
    expect([parse(text), parse(allInUse(text)), ...wrong].map((each) => validate(each).valid)).toEqual([
      true,
      true,
      ...wrong.map(() => false),
    ])
  })

  it("changes nothing until a line is put to use, and then every line is valid", () => {
    const [template, decode] = [settingsTemplate(builtInBackends, "schema.json"), policyDecoder(builtInBackends)]
    expect(Result.getOrThrow(decode(parse(template)))).toEqual(defaults)
    expect(Result.getOrThrow(decode(parse(allInUse(template))))).toMatchObject({
      use: ["exa", "tavily"],
      budget: { dailyUsd: 1 },
      backends: { searxng: { baseUrl: "http://localhost:8080" } },
    })
  })

  it("overwrites no settings, and follows no link", async () => {
    const { folder, configure, cli } = home()
    configure("{ mine")
    expect(await cli(["init"])).toMatchObject({ status: 1, stderr: expect.stringContaining("config.json exists") })
    expect(readFileSync(join(folder, "config.json"), "utf8")).toBe("{ mine")

    symlinkSync(join(folder, "absent.json"), join(folder, "link.json"))
    expect((await cli(["init", "--config", join(folder, "link.json")])).status).toBe(1)
    expect(statSync(join(folder, "absent.json"), { throwIfNoEntry: false })).toBeUndefined()
  })

  it("says why it cannot write", async () => {
    const { folder, json } = home()
    writeFileSync(join(folder, "file"), "")
    const { exit, error } = await json(["init", "--config", join(folder, "file/config.json")])
    expect([exit, error.message]).toEqual([1, expect.stringContaining("config.json cannot be written")])
  })
})

describe("a key that names a variable", () => {
  const brave = (apiKey) => ({ use: ["brave"], backends: { brave: { apiKey, baseUrl: up.baseUrl("brave") } } })

  it("is read from it", async () => {
    await home(brave("${MINE}")).json(["search", "q"], { MINE: "the-real-key" })
    expect(up.requests().map(({ key }) => key)).toEqual(["the-real-key"])
  })

  it("is never sent when it is unset, and doctor says so", async () => {
    const { json, cli } = home(brave("$MINE"))
    expect((await json(["search", "q"])).error.message).toContain("MINE is not set")
    expect((await cli(["doctor"])).stdout).toContain("MINE is not set")
    expect(up.requests()).toEqual([])
  })
})

it.each([
  ["{ cont: 3 }", 'Did you mean "count"?'],
  ['{ use: ["searxng"] }', "backends.searxng.baseUrl is missing"],
  ["{\r\n  “count”: 3\r\n}", "line 2, column 3. “ is a smart quote"],
  ['{ "audit": "off”, "count": 3 }', "” is a smart quote"],
  ['{\n  // 数量，\n  "count": 3，\n}', "， is full-width punctuation"],
  ['{ backends: { searxng: { baseUrl: "http://a.test" } }, /* , */ "backends" : {} }', '"backends" is given twice'],
  ["{ backends: { exa: { enabled: false }, 'exa': {} } }", '"exa" is given twice'],
  ['{ "count"： 3 }', "： is full-width punctuation"],
  ['{ // “mine”\n "count" 3 }', /line 2, column \d+\.$/],
])("an error in %j names the file and the cause", async (text, words) => {
  const { configure, folder, json } = home()
  configure(text)
  const { exit, error } = await json(["search", "q"])
  expect([exit, error.message]).toEqual([2, expect.stringContaining(`${join(folder, "config.json")}: `)])
  expect(error.message).toMatch(words)
})

it("takes a name again in another object, a comment or a string", async () => {
  const { configure, json } = home()
  configure(`{ // count: 1
    count: 2, /* count: { */ backends: {
      exa: { enabled: false, apiKey: 'count: } enabled:' },
      searxng: { enabled: true, baseUrl: "${up.baseUrl("searxng")}" } } }`)
  expect((await json(["search", "q"])).results).toHaveLength(2)
})

it("opens settings that were pasted with their Markdown fence", async () => {
  const { configure, json } = home()
  const settings = { count: 2, backends: { searxng: { baseUrl: up.baseUrl("searxng") } } }
  configure(`\ufeff\`\`\`json5\r\n${JSON.stringify(settings)}\r\n\`\`\`\r\n`)
  expect((await json(["search", "q"])).results).toHaveLength(2)
})

it.each(["--limit", "--max-results", "--max_results", "--numResults"])("%s is --count for a search", (flag) => {
  expect(readCommandLine(["search", "q", flag, "3"])).toMatchObject({ operands: ["q"], flags: { count: "3" } })
})

it("leaves those names to the commands that have them", () => {
  expect(readCommandLine(["tavily", "map", "a.com", "--limit=3"])).toMatchObject({ flags: { limit: "3" } })
  expect(readCommandLine(["tavily", "search", "q", "--max_results", "3"]).flags).toEqual({ "max-results": "3" })
  expect(readCommandLine(["audit", "--limit", "3"]).flags).toEqual({ limit: "3" })
})
