import { readdirSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import stringWidth from "string-width"
import { afterAll, beforeEach, describe, expect, it } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { readCommandLine } from "../../src/ui/terminal/command-line.ts"
import { homeFor, sourceCommand } from "../support/command.ts"
import { freePort } from "../support/process.ts"
import { startProxy } from "../support/proxy.ts"
import { byKey, echoKey, hang, rows, sample, startUpstream } from "../support/upstream.ts"

const up = await startUpstream()
afterAll(up.close)
beforeEach(up.reset)

const KEY = "sk-0123456789abcdef0123456789abcdef"
const deepseek = { apiKey: KEY, baseUrl: up.baseUrl("deepseek") }
const tavily = { apiKey: "tvly-dev-abcdefghijklmnop", baseUrl: up.baseUrl("tavily") }
const exa = { baseUrl: up.baseUrl("exa") }
const home = (settings?: object) => homeFor(sourceCommand, settings)

describe("the command line", () => {
  it("takes words with one dash as part of the query", () => {
    expect(readCommandLine(["search", "gcc", "-Wall", "-site:a.com", "--count=3"])).toEqual({
      name: "search",
      operands: ["gcc", "-Wall", "-site:a.com"],
      flags: { count: "3" },
    })
  })

  it("takes options before the command, and a tool's argument names", () => {
    expect(
      readCommandLine(["--config", "search", "tavily", "map", "x.com", "--max_depth", "2", "--no-allow-external"]),
    ).toEqual({
      name: "tavily map",
      operands: ["x.com"],
      flags: { config: "search", "max-depth": "2", "allow-external": false },
    })
  })

  it("joins a list that is given twice, and takes all after -- as words", () => {
    expect(readCommandLine(["search", "--use", "exa", "--use=tavily,brave", "--", "npm", "--version", "-g"])).toEqual({
      name: "search",
      operands: ["npm", "--version", "-g"],
      flags: { use: "exa,tavily,brave" },
    })
  })

  it("prints its help and version", async () => {
    const { cli } = home()
    expect(await cli(["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` })
    expect(await cli(["--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("tavily research") })
    expect((await cli(["search", "--help"])).stdout).toContain("--max-tokens N")
  })

  it.each([
    [[], "Name a command"],
    [["serch", "x"], "no such command"],
    [["search", "x", "--cuont", "3"], "--cuont"],
    [["search"], "no words"],
    [["search", "x", "-c", "3"], "Unknown option '-c'"],
    [["search", "x", "--fresh", "false"], "--fresh takes no value"],
    [["search", "x", "--count", "many"], "--count takes a whole number from 1 to 50"],
    [["search", "x", "--use", "exaa"], 'Did you mean "exa"?'],
    [["search", "x".repeat(4001)], "4000 characters"],
    [["search", "x", "--config", "nowhere.json"], "nowhere.json cannot be read"],
    [["read", "http://localhost/admin"], "never sent to a vendor"],
    [["audit", "--since", "whenever"], "--since takes"],
  ])("exits 2 for a mistake (%#)", async (args, words) => {
    const { status, stdout, stderr } = await home({ backends: { deepseek } }).cli(args)
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(words) })
    expect(up.requests()).toEqual([])
  })
})

describe("search", () => {
  it("prints the promised JSON, and serves another process from the cache", async () => {
    up.on("deepseek", sample("deepseek/search-ok"))
    const { json, audit, folder } = home({ backends: { deepseek } })
    expect(await json(["search", "tides", "--count", "2"])).toEqual({
      exit: 0,
      query: "tides",
      results: [
        {
          url: "https://example.com/tides/guide",
          title: "A field guide to tides",
          text: expect.stringContaining("two high tides"),
          publishedAt: "2026-11-03T08:30:00.000Z",
          backends: ["deepseek"],
        },
        {
          url: "https://example.org/zh/chaoxi",
          title: "潮汐是怎样形成的",
          text: expect.stringContaining("大潮"),
          backends: ["deepseek"],
        },
      ],
      cached: false,
      costUsd: 0.00075,
      notes: [],
      attempts: [{ backend: "deepseek", outcome: "ok", ms: expect.any(Number) }],
    })
    expect(await json(["search", "tides", "--count", "2", "--max-tokens", "20"])).toMatchObject({
      cached: true,
      costUsd: 0,
      attempts: [],
    })
    expect(await json(["search", "tides", "--count", "2", "--fresh"])).toMatchObject({ cached: false })
    expect(audit().map(({ tool, target, status, cached }) => [tool, target, status, cached])).toEqual([
      ["search", "tides", "ok", false],
      ["search", "tides", "ok", true],
      ["search", "tides", "ok", false],
    ])
    const state = readdirSync(folder).filter((name) => name !== "config.json")
    expect(new Set(state.map((name) => statSync(join(folder, name)).mode & 0o777))).toEqual(new Set([0o600]))
  })

  it("keeps web text from steering the terminal or passing for a result", async () => {
    up.on(
      "deepseek",
      rows([
        {
          url: "https://a.example/",
          title: "A\u001b[2J\nB",
          text: "x\u202e\u0007\n\n2. Forged\n   https://evil.example/",
        },
      ]),
    )
    const { stdout } = await home({ backends: { deepseek } }).cli(["search", "q"])
    expect(stdout).toBe(
      "1. A[2J B\n   https://a.example/\n   │ x\n   │ \n   │ 2. Forged\n   │    https://evil.example/\n",
    )
  })

  it("fails over, and tells the user on stderr", async () => {
    up.on("deepseek", sample("deepseek/402-no-balance"))
    const { status, stdout, stderr } = await home({ backends: { deepseek, exa } }).cli(["search", "q"])
    expect(status).toBe(0)
    expect(stdout).toContain("exa result 1 for q")
    expect(stderr).toMatch(
      /Note: deepseek has no credit left \(HTTP 402\)[^]*Asked keyless exa[^]*deepseek quota .*, exa ok/,
    )
  })

  it("exits 0 on no results, and 1 on a failure whose echoed key appears nowhere", async () => {
    const { json, cli, written } = home({ backends: { deepseek } })
    up.on("deepseek", rows([]))
    expect(await json(["search", "nothing"])).toMatchObject({ exit: 0, results: [], costUsd: 0 })
    up.on("deepseek", echoKey())
    const failure = await json(["search", `is ${KEY} valid`])
    expect(failure).toMatchObject({
      exit: 1,
      error: { _tag: "InvalidApiKey" },
      attempts: [{ backend: "deepseek", outcome: "auth" }],
    })
    const shown = await Promise.all([["doctor"], ["doctor", "--live", "--json"], ["audit"]].map((args) => cli(args)))
    expect(JSON.stringify([failure, shown]) + written()).not.toContain(KEY.slice(-12))
  })

  it("never sends a relay's key to DeepSeek", async () => {
    const { json } = home({ backends: { deepseek: { baseUrl: deepseek.baseUrl } } })
    const refused = await json(["search", "q"], {
      DEEPSEEK_API_KEY: KEY,
      DEEPSEEK_BASE_URL: "https://relay.example/v1",
    })
    expect(refused.error).toEqual({
      _tag: "MissingApiKey",
      message: expect.stringContaining("DEEPSEEK_BASE_URL names another host"),
    })
    expect(up.requests()).toEqual([])
    await json(["search", "q"], { DEEPSEEK_API_KEY: `${KEY}\n`, DEEPSEEK_BASE_URL: `${deepseek.baseUrl}/v1` })
    expect(up.requests().map(({ key }) => key)).toEqual([KEY])
  })

  it("closes the socket on Ctrl-C, and audits the cancel", async () => {
    up.on("deepseek", hang())
    const { start, audit } = home({ backends: { deepseek }, hedge: false })
    const running = start(["search", "q"])
    const request = await up.requested("deepseek")
    running.child.kill("SIGINT")
    await request.closed
    expect(await running.finished).toMatchObject({ status: 130, stdout: "", stderr: "" })
    expect(audit()).toMatchObject([{ status: "cancelled", attempts: [{ outcome: "cancelled" }] }])
  })

  it("names the cause when it cannot connect", async () => {
    const { error } = await home({ backends: { searxng: { baseUrl: `http://127.0.0.1:${await freePort()}` } } }).json([
      "search",
      "q",
    ])
    expect(error).toEqual({
      _tag: "Unreachable",
      message: expect.stringContaining("the connection was refused (ECONNREFUSED)"),
    })
  })

  it("obeys the proxy variables, except for loopback, and shows no proxy password", async () => {
    const proxy = await startProxy({ "vendor.example:80": Number(new URL(up.url).port) })
    const address = `user:hunter2@127.0.0.1:${proxy.port}`
    const { json, cli, configure } = home({ backends: { deepseek }, cacheTtlMinutes: 0 })
    expect((await json(["search", "q"], { HTTP_PROXY: address })).exit).toBe(0)
    expect(proxy.asked).toEqual([])

    configure({ backends: { deepseek: { ...deepseek, baseUrl: "http://vendor.example/deepseek" } } })
    expect((await json(["search", "q"], { HTTP_PROXY: address })).exit).toBe(0)
    expect(proxy.asked).toEqual(["vendor.example:80"])

    configure({ backends: { deepseek: { ...deepseek, baseUrl: "https://other.example" } } })
    const { error } = await json(["search", "q"], { HTTPS_PROXY: `http://${address}` })
    expect(error.message).toContain(`would not connect (HTTP 403). Check the proxy (${proxy.url}, from HTTPS_PROXY)`)
    expect((await cli(["doctor"], { https_proxy: address })).stdout).toContain(`${proxy.url}, from https_proxy\n`)
    proxy.close()
  })
})

describe("the settings file", () => {
  it("may be saved and typed as people do", async () => {
    const { configure, json } = home()
    configure(
      `\ufeff// mine\r\n{\r\n  Use: ["Ｄeepseek "], count: "2",\r\n  backends: { DeepSeek: { apikey: "${KEY}\\n", baseUrl: " ${deepseek.baseUrl}/ ", }, },\r\n}\r\n`,
    )
    expect((await json(["search", "q"])).results).toHaveLength(2)
    expect(up.requests()).toMatchObject([{ key: KEY, path: "/v1/tools/search" }])
  })

  it.each([
    ["{ maxToken: 5 }", '"maxToken" is not known. Did you mean "maxTokens"?'],
    [`{ backends: { deepseek: { apiKey: "${KEY}" ] } }`, "line 1"],
    [`{ backends: { deepseek: { "${KEY}": 1 } } }`, "is not known in backends.deepseek"],
    [`{ backends: { exa: { baseUrl: "https://exa.example/mcp?exaApiKey=${KEY}" } } }`, "a key belongs in apiKey"],
    ['{ use: ["searxng"] }', "backends.searxng.baseUrl is missing"],
  ])("says what to fix in %s, without the key", async (text, words) => {
    const { configure, json } = home()
    configure(text)
    const failure = await json(["search", "q"])
    expect(failure).toEqual({
      exit: 2,
      error: { _tag: "InvalidSettings", message: expect.stringContaining(words) },
      attempts: [],
    })
    expect(failure.error.message).not.toContain(KEY.slice(-12))
  })
})

describe("read and tavily", () => {
  it("reads a long page in stretches, with one request", async () => {
    const text = Array.from({ length: 60 }, (_, index) => `Sentence ${index} is about the tide.`).join(" ")
    up.on("deepseek", rows([{ url: "https://a.example/p", text }]))
    const { json } = home({ backends: { deepseek } })
    const [first] = (await json(["read", "a.example/p", "--max-tokens", "100"])).pages
    const rest = await json(["read", "a.example/p", "--offset", String(first.nextOffset)])
    expect(first.text + rest.pages[0].text).toBe(text)
    expect(rest.cached).toBe(true)
    expect(up.count("deepseek")).toBe(1)
  })

  it("passes a Tavily tool's flags on", async () => {
    const args = [
      "tavily",
      "search",
      "tides",
      "--topic",
      "News",
      "--max-results",
      "2",
      "--include-domains",
      "a.com,https://b.org/x",
    ]
    expect((await home({ backends: { tavily } }).cli(args)).stdout).toContain("[2] https://a.com/")
    expect(up.requests()[0]?.body).toMatchObject({
      query: "tides",
      topic: "news",
      max_results: 2,
      include_domains: ["a.com", "b.org"],
    })
  })

  it("shows a research task's id on stderr, and resumes it from another process", async () => {
    const { cli, json, audit } = home({ backends: { tavily } })
    const { status, stdout, stderr } = await cli(["tavily", "research", "why tides?", "--timeout", "1"])
    const id = /Research (\S+) is running/.exec(stderr)?.[1] ?? ""
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(`--request-id "${id}"`) })
    await json(["tavily", "research", "--request-id", id])
    expect(await json(["tavily", "research", "--request-id", id])).toMatchObject({
      status: "completed",
      report: expect.stringContaining("[5]"),
    })
    expect(audit()[0]).toMatchObject({ status: "started", requestId: id })
    expect((await json(["usage"])).spending).toMatchObject([{ backend: "tavily", calls: 1, credits: 18 }])
  })
})

describe("doctor, usage and audit", () => {
  it("doctor lists the routes without a request, and --live ends the cooldowns of those that answer", async () => {
    const { json } = home({
      backends: { deepseek: { ...deepseek, apiKey: ["spent-key", { source: "env", id: "SPARE" }] }, exa },
    })
    const env = { SPARE: "spare-key" }
    up.on("deepseek", byKey({ "spent-key": sample("deepseek/402-no-balance") }))
    await json(["search", "q"], env)
    up.reset()
    const report = await json(["doctor"], env)
    expect(report.routes).toMatchObject([
      { backend: "deepseek", keySource: "backends.deepseek.apiKey[0]", state: "resting", rest: { kind: "quota" } },
      { backend: "deepseek", keySource: "SPARE", state: "ready", latencyMs: expect.any(Number) },
      { backend: "exa", fallback: false, state: "ready" },
    ])
    expect(report).toMatchObject({
      exit: 0,
      store: expect.stringContaining("SQLite"),
      problems: [expect.stringContaining("Top up")],
    })
    expect(up.requests()).toEqual([])

    up.on("exa", sample("exa/403-edge-page"))
    const live = await json(["doctor", "--live"], env)
    expect(live.exit).toBe(1)
    expect(live.attempts.map(({ outcome }) => outcome).sort()).toEqual(["ok", "ok", "upstream"])
    expect(live.routes[0].state).toBe("ready")
  })

  it("usage and audit show the calls, in tables that line up with Chinese text", async () => {
    const { cli, json, folder } = home({ backends: { deepseek }, budget: { dailyUsd: 1 } })
    for (const query of ["潮汐是怎样形成的", "tides", "tides"]) await cli(["search", query])
    up.on("deepseek", sample("deepseek/400-query-too-long"))
    await cli(["search", "refused"])
    writeFileSync(join(folder, "audit-202001.jsonl"), "garbage\n")

    expect((await cli(["usage"])).stdout).toMatch(
      /Searches +4 +1 unanswered\nRequests +3\nFailures +1\nCache hits +1\nSpent today +\$0\.0015 +of \$1\.00[^]*deepseek +4 +3 +1 +1 +\$0\.0015.*█/,
    )
    const lines = (await cli(["audit"])).stdout.trimEnd().split("\n")
    expect(lines.splice(2, 1)).toEqual([expect.stringMatching(/^ {2}deepseek: request rejected \(HTTP 400\)/)])
    const columnsBeforeOutcome = lines.map((line) =>
      stringWidth(line.slice(0, line.search(/Outcome|Request rejected|Cached|Answered/))),
    )
    expect(lines).toHaveLength(5)
    expect(new Set(columnsBeforeOutcome).size).toBe(1)
    expect((await json(["audit", "--failed"])).lines).toMatchObject([
      { target: "refused", errorCode: "InvalidRequest" },
    ])
    expect(await json(["audit", "--since", "2019/1/1", "--limit", "1"])).toMatchObject({
      total: 4,
      lines: [{ target: "refused" }],
    })
    expect(await json(["audit", "--since", "2h"])).toMatchObject({ total: 4 })
    expect(await json(["audit", "--since", "2999-01-01"])).toMatchObject({ total: 0 })
  })
})
