import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import type { AuditLine } from "../../src/domain/usage/audit.ts"
import type * as Exports from "../../src/entries/effect/index.ts"
import { makeBridge } from "../../src/entries/bridge.ts"
import { layerStandalone } from "../../src/layers/app/standalone.ts"
import { Status } from "../../src/services/Status.ts"
import { checkout } from "../../test/support/installed.ts"
import { startFake } from "../support/fake.ts"
import { answered, withClient } from "../support/mcp.ts"
import { command, newFolder, searchlayer, settingsFor } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { ms, type Report, type Row, type Section } from "../support/report.ts"
import type { Size } from "../support/scenarios.ts"
import { interleaved, median, timed, times } from "../support/stats.ts"

const { layer, Reader, Search, Tavily } = (await import(
  pathToFileURL(join(checkout, "dist/effect.js")).href
)) as typeof Exports

const ROUNDS = 9
const AUDIT_LINES = 100_000
const MOST_HISTORY_MS = 300

interface Feature {
  readonly input: (number: number) => string
  readonly command: (input: string) => string[]
  readonly tool: (input: string) => [name: string, args: object]
  readonly library: (input: string) => Effect.Effect<unknown, unknown, Exports.Searchlayer>
  readonly replies: Readonly<Record<string, Size>>
  readonly rounds?: number
}

const pageNumbered = (number: number): string => `https://docs.example.com/${number}`
const question = queryNumbered(0)
const text = (rows: number): Feature["replies"] => ({
  "5 KB": { characters: 5000, rows },
  "1 MB": { characters: 1_000_000, rows },
})
const site: Feature["replies"] = {
  "5 pages": { characters: 25_000, rows: 5 },
  "500 pages": { characters: 2_500_000, rows: 500 },
}

const walk = (name: "crawl" | "map"): Feature => ({
  input: pageNumbered,
  command: (url) => ["tavily", name, url, "--limit", "500"],
  tool: (url) => [`tavily_${name}`, { url, limit: 500 }],
  library: (url) => Tavily.use((tavily): Effect.Effect<unknown, unknown> => tavily[name]({ url, limit: 500 })),
  replies: site,
})

const features: Readonly<Record<string, Feature>> = {
  search: {
    input: queryNumbered,
    command: (query) => ["search", query],
    tool: (query) => ["web_search", { query }],
    library: (query) => Search.use((search) => search.search(query)),
    replies: text(8),
  },
  "read, with a query": {
    input: pageNumbered,
    command: (url) => ["read", url, "--query", question],
    tool: (url) => ["web_read", { url, query: question }],
    library: (url) => Reader.use((reader) => reader.read(url, { query: question })),
    replies: text(1),
  },
  "tavily search": {
    input: queryNumbered,
    command: (query) => ["tavily", "search", query],
    tool: (query) => ["tavily_search", { query }],
    library: (query) => Tavily.use((tavily) => tavily.search({ query })),
    replies: text(8),
  },
  "tavily extract": {
    input: pageNumbered,
    command: (url) => ["tavily", "extract", url],
    tool: (url) => ["tavily_extract", { urls: [url] }],
    library: (url) => Tavily.use((tavily) => tavily.extract({ urls: [url] })),
    replies: text(1),
  },
  "tavily crawl": walk("crawl"),
  "tavily map": walk("map"),
  "tavily research, with two polls": {
    input: queryNumbered,
    command: (input) => ["tavily", "research", input],
    tool: (input) => ["tavily_research", { input }],
    library: (input) => Tavily.use((tavily) => tavily.research({ input })),
    replies: { "25 KB": { characters: 25_000, rows: 8 } },
    // Nearly all of it is the pause between polls.
    rounds: 1,
  },
}

/** The median through the command, the MCP server and the library. */
async function timeFeature(feature: Feature, size: Size): Promise<Row> {
  const settings = settingsFor((await startFake("instant", size)).url, "tavily")
  const forCommand = searchlayer(settings)
  const runtime = ManagedRuntime.make(layer(settings as Exports.LayerSettings, { stateFolder: newFolder() }))
  const samples = await withClient(searchlayer(settings, "--tavily"), (client) => {
    const ways: ((input: string) => Promise<unknown>)[] = [
      (input) => command(forCommand, ...feature.command(input)),
      (input) => client.call(...feature.tool(input)).then(answered),
      (input) => runtime.runPromise(feature.library(input)),
    ]
    return interleaved(ways, feature.rounds ?? ROUNDS, (way, round) => timed(() => way(feature.input(round))))
  }).finally(() => runtime.dispose())
  return samples.map(median).map(ms)
}

function writeAudit(folder: string): void {
  const now = Date.now()
  const month = new Date(now).toISOString().slice(0, 7)
  const step = (now - Date.parse(month)) / AUDIT_LINES
  const lineNumbered = (number: number): AuditLine => {
    const [cached, failed] = [number % 10 === 0, number % 50 === 1]
    return {
      v: 1,
      at: new Date(Date.parse(month) + number * step).toISOString(),
      tool: "web_search",
      target: queryNumbered(number),
      status: failed ? "error" : "ok",
      ...(failed && { errorCode: "UpstreamFailure" }),
      latencyMs: 900,
      resultCount: failed ? 0 : 8,
      costUsd: cached || failed ? 0 : 0.008,
      cached,
      attempts: cached ? [] : [{ backend: "tavily", outcome: failed ? "upstream" : "ok", ms: 900 }],
    }
  }
  const lines = times(AUDIT_LINES, (number) => `${JSON.stringify(lineNumbered(number))}\n`)
  writeFileSync(join(folder, `audit-${month.replace("-", "")}.jsonl`), lines.join(""), { mode: 0o600 })
}

/** What the DSH page asks of the status model, on a new runtime each time, so that nothing is remembered. */
async function pageData(): Promise<void> {
  const bridge = makeBridge(layerStandalone(undefined))
  const { page } = await bridge.run(
    Status.use((status) =>
      Effect.all({ report: status.report, usage: status.usage(), page: status.audit({ limit: 20 }) }),
    ),
  )
  await bridge.dispose()
  if (page.total !== AUDIT_LINES) throw new Error(`The audit gave ${page.total} lines.`)
}

async function timeHistory(report: Report): Promise<void> {
  const program = searchlayer(settingsFor((await startFake("instant", undefined)).url, "tavily"))
  writeAudit(program.env.HOME)
  process.env.SEARCHLAYER_HOME = program.env.HOME
  const reads: Record<string, () => Promise<unknown>> = {
    "searchlayer audit": () => command(program, "audit"),
    "searchlayer audit --failed": () => command(program, "audit", "--failed"),
    "the DSH page's data": pageData,
  }
  const medians = (await interleaved(Object.values(reads), ROUNDS, timed)).map(median)
  report.targets(
    Object.keys(reads).map((name, index) => [
      `With 100,000 audit lines, under 300 ms: ${name}`,
      ms(medians[index]!),
      medians[index]! < MOST_HISTORY_MS,
    ]),
  )
}

export const section: Section = async (report) => {
  const rows: Row[] = []
  for (const [name, feature] of Object.entries(features)) {
    for (const [reply, size] of Object.entries(feature.replies))
      rows.push([name, reply, ...(await timeFeature(feature, size))])
  }
  report.heading("Features")
  report.table(["Feature", "Reply", "Command, spawn to exit", "MCP", "Library"], rows)
  await timeHistory(report)
}
