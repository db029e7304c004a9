import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { refusal } from "../../src/domain/backend/wire.ts"
import { answer, hang, layerTest, memoryAudit, memorySecrets, scripted, slow } from "../../src/entries/testing/index.ts"
import { tavilyCrawl, tavilyExtract, tavilyMap, tavilyResearch } from "../../src/layers/tools/tavily.ts"
import { layerTools } from "../../src/layers/tools/tools.ts"
import { Tools } from "../../src/services/Tools.ts"
import { Budget } from "../../src/services/Budget.ts"
import { Tavily } from "../../src/services/Tavily.ts"
import { finished, found, keyless, refuse } from "../support/scripts.ts"

const tavilyWith = (scripts, facts = {}) => scripted("tavily", scripts, { key: { variable: "TAVILY" }, ...facts })
const run = (backends, { settings = {}, audit = undefined, variables = { TAVILY: "key" } } = {}) =>
  Effect.provide(layerTest({ backends, settings, audit, secrets: memorySecrets(variables) }))
const callTool = (tool, args, options = {}) =>
  Effect.provide(
    Tools.use((tools) => tools.call(tool.name, args, options)),
    layerTools([tool]),
  )
const shown = (tool, args) =>
  Effect.map(
    finished(
      Effect.match(callTool(tool, args), { onSuccess: ({ text }) => text, onFailure: (error) => error.message }),
      500,
    ),
    ({ value }) => value,
  )

describe("research", () => {
  const task =
    (status, extra = {}, cost = undefined) =>
    () =>
      Effect.succeed({
        value: { requestId: "id-1", status, sources: [], ...extra },
        cost,
        task: { id: "id-1", done: status !== "running" },
      })
  const report = `${"A long finding. ".repeat(5000)}The end [1].`
  const running = task("running")
  const completed = task(
    "completed",
    { report, sources: [{ url: "https://example.com/", title: "Source", text: "" }] },
    { usd: 0.144, credits: 18 },
  )

  /** Only creating has a price, and only creating may not be repeated. */
  const researcher = (research, researchStatus) => {
    const backend = tavilyWith({ research, researchStatus }, { repeat: "after-failure" })
    Object.assign(backend.operations.research, { repeat: "never", price: () => ({ usd: 2, credits: 250 }) })
    return Object.assign(backend, {
      created: () => backend.calls.filter(({ operation }) => operation === "research").length,
    })
  }
  const spent = Effect.map(
    Budget.use((budget) => budget.spending("1970-01")),
    (rows) => rows.map(({ credits }) => credits),
  )

  it.effect("outlives failed looks, comes back whole, and is charged what it cost", () => {
    const tavily = researcher(running, [
      running,
      ...Array(4).fill(refuse("upstream")),
      refuse("rate-limited", 60_000),
      completed,
    ])
    const audit = memoryAudit()
    return Effect.gen(function* () {
      expect(yield* shown(tavilyResearch, { input: "why" })).toContain(
        `> ${report}\nSources:\n[1] https://example.com/ Source`,
      )
      expect([tavily.created(), yield* spent]).toEqual([1, [18]])
      expect(audit.lines).toMatchObject([
        { status: "started", requestId: "id-1", costUsd: 0 },
        { status: "ok", requestId: "id-1", credits: 18, costUsd: 0.144 },
      ])
    }).pipe(run([tavily], { audit }))
  })

  it.effect("hands back its id at the deadline, and the same question resumes it", () => {
    let step = running
    const tavily = researcher(running, (...args) => step(...args))
    return Effect.gen(function* () {
      const { value, tookMs } = yield* finished(
        Tavily.use((service) => service.research({ input: "why" })),
        500,
      )
      expect(value).toMatchObject({ status: "running", requestId: "id-1" })
      expect(tookMs).toBeLessThanOrEqual(180_000)
      expect(yield* spent).toEqual([250])
      step = completed
      expect(yield* shown(tavilyResearch, { input: "why" })).toContain("The end [1].")
      expect(yield* shown(tavilyResearch, { input: "why", request_id: "id-1" })).toContain("The end [1].")
      expect([tavily.created(), yield* spent]).toEqual([1, [18]])
    }).pipe(run([tavily]))
  })

  it.effect.each([refuse("upstream"), refuse("unreachable"), hang])(
    "is never created twice, even with a second key (%#)",
    (step) => {
      const tavily = researcher(step, completed)
      return Effect.gen(function* () {
        expect(yield* shown(tavilyResearch, { input: "why" })).toMatch(
          /^tavily (failed|could not be reached|timed out)/,
        )
        expect(tavily.created()).toBe(1)
      }).pipe(run([tavily], { settings: { backends: { tavily: { apiKey: ["one", "two"] } } } }))
    },
  )

  it.effect.each([
    [503, []],
    [504, [250]],
  ])("that fails with %j is counted only if a task may exist", ([status, credits]) =>
    Effect.gen(function* () {
      yield* shown(tavilyResearch, { input: "why" })
      expect(yield* spent).toEqual(credits)
    }).pipe(run([researcher(() => Effect.fail(refusal("upstream", { status })), running)])),
  )

  it.effect("has its id in the audit even when it is cancelled while being created", () => {
    const audit = memoryAudit()
    return Effect.gen(function* () {
      const fiber = yield* Effect.forkChild(callTool(tavilyResearch, { input: "why" }))
      yield* TestClock.adjust(100)
      yield* finished(Fiber.interrupt(fiber))
      expect(audit.lines).toMatchObject([
        { status: "started", requestId: "id-1" },
        { status: "cancelled", requestId: "id-1" },
      ])
    }).pipe(run([researcher(slow(800, running), running)], { audit }))
  })

  it.effect("that failed is an error that names it, and only then may be started anew", () => {
    const tavily = researcher(running, [task("failed"), task("failed"), completed])
    return Effect.gen(function* () {
      expect(yield* shown(tavilyResearch, { input: "why" })).toContain("the research task id-1 ended without a report")
      expect(tavily.calls).toHaveLength(2)
      expect(yield* shown(tavilyResearch, { input: "why" })).toContain("The end [1].")
      expect(tavily.created()).toBe(2)
    }).pipe(run([tavily]))
  })

  it.effect("is refused when its highest cost would pass the cap, or its id is no id", () => {
    const tavily = researcher(running, completed)
    return Effect.gen(function* () {
      expect(yield* shown(tavilyResearch, { input: "why" })).toContain("would pass budget.dailyUsd")
      expect(yield* shown(tavilyResearch, { request_id: "../usage" })).toContain("Send input")
      expect(tavily.calls).toEqual([])
    }).pipe(run([tavily], { settings: { budget: { dailyUsd: 1 } } }))
  })
})

describe("extract, crawl and map", () => {
  const pages = Array.from({ length: 500 }, (_, index) => ({
    url: `https://docs.example.com/guide/chapter-${index}`,
    text:
      `Chapter ${index} covers ordinary matters. `.repeat(60) +
      (index === 431 ? "The spring tide formula is here." : ""),
  }))

  it.effect("name the URLs that failed or were refused", () =>
    Effect.gen(function* () {
      const text = yield* shown(tavilyExtract, {
        urls: ["https://a.example/", "https://gone.example/", "https://me:hunter2@b.example/"],
      })
      expect(text).toMatch(
        /\[1\] https:\/\/a.example\/\n> Text\nFailed: "https:\/\/\*\*\*@b.example\/": A URL with.*\nFailed: "https:\/\/gone.example\/"/,
      )
    }).pipe(
      run([
        tavilyWith({
          extract: answer({
            hits: [{ url: "https://a.example/", text: "Text" }],
            failedUrls: ["https://gone.example/"],
          }),
        }),
      ]),
    ),
  )

  it.effect("keep a 500-page crawl to its budget, with the page that was asked for, and say what was left out", () =>
    Effect.gen(function* () {
      const plain = yield* shown(tavilyCrawl, { url: "docs.example.com", max_tokens: 2000 })
      const aimed = yield* shown(tavilyCrawl, {
        url: "docs.example.com",
        max_tokens: 2000,
        instructions: "spring tide formula",
      })
      const listed = yield* shown(tavilyMap, { url: "docs.example.com", max_tokens: 2000 })
      expect(aimed).toContain("The spring tide formula is here.")
      for (const text of [plain, aimed, listed]) {
        expect(estimateTokens(text)).toBeLessThan(2500)
        expect(text).toMatch(/\nLeft out: \d+ more .*max_tokens/)
      }
    }).pipe(run([tavilyWith({ crawl: answer({ hits: pages }), map: answer({ hits: pages }) })])),
  )

  it.effect("say that they need a key without asking Tavily, and never reach another vendor", () => {
    const [tavily, other] = [tavilyWith({ crawl: found, search: found }), keyless("other", found)]
    return Effect.gen(function* () {
      expect(yield* shown(tavilyCrawl, { url: "example.com" })).toMatch(/^tavily has no API key\. Set TAVILY/)
      expect((yield* Effect.flip(Tavily.use((service) => service.search({ query: "q" }))))._tag).toBe("MissingApiKey")
      expect([...tavily.calls, ...other.calls]).toEqual([])
    }).pipe(run([tavily, other], { variables: {}, settings: { use: ["other"], merge: true } }))
  })
})
