// Measures passage selection through the built MCP server. The method is in docs/passages.md.
import { writeFileSync } from "node:fs"
import { parseArgs } from "node:util"
import { type Curves, reportCurves, reportLongPage, reportManuals, reportPeer } from "./passages/answers.ts"
import { drawChart } from "./passages/chart.ts"
import { benchEstimator } from "./passages/estimator.ts"
import { withServer } from "./passages/ours.ts"
import { type Case, type Halves, setsIn } from "./passages/sets.ts"
import { createReport } from "./support/report.ts"

const PARTS = ["manuals", "curves", "peer", "long-page", "estimate"]

const { values, positionals } = parseArgs({
  options: { chart: { type: "string" }, half: { type: "string", default: "held-out" }, cli: { type: "string" } },
  allowPositionals: true,
})
const [folder, ...named] = positionals
if (
  folder === undefined ||
  named.some((part) => !PARTS.includes(part)) ||
  !["held-out", "tuning", "both"].includes(values.half)
) {
  console.error(
    `Usage: node bench/passages.ts DATA_FOLDER [${PARTS.join("|")}]... [--half held-out|tuning|both] [--chart FILE] [--cli FILE]`,
  )
  process.exit(2)
}

const wants = (part: string): boolean => named.length === 0 || named.includes(part)
const half = (set: Halves): Case[] => [
  ...(values.half === "held-out" ? [] : set.tuning),
  ...(values.half === "tuning" ? [] : set.heldOut),
]
const sets = setsIn(folder)
const report = createReport(false)

await withServer(values.cli, async (server) => {
  if (wants("manuals")) {
    await reportManuals(report, server, "Manuals, as vendors give them", half(sets.manuals()))
    await reportManuals(report, server, "Manuals, read directly", half(sets.manuals("direct")))
  }
  if (wants("long-page")) await reportLongPage(report, server, half(sets.manuals()))
  if (wants("curves")) {
    const titled = {
      Manuals: sets.manuals,
      "News (RealTime QA)": sets.realTimeQa,
      "Chinese (DuReader)": sets.duReader,
      "Encyclopedia (XQuAD, English)": sets.xquadEnglish,
      "Encyclopedia (XQuAD, Chinese)": sets.xquadChinese,
    }
    const curves: Curves[] = []
    for (const [title, set] of Object.entries(titled))
      curves.push(await reportCurves(report, server, title, half(set())))
    if (values.chart !== undefined) writeFileSync(values.chart, drawChart(curves.slice(0, 4)))
  }
  if (wants("peer")) {
    await reportPeer(report, server, "Manuals", "search", half(sets.manuals()))
    await reportPeer(report, server, "Manuals", "read", half(sets.manuals()))
    await reportPeer(report, server, "News", "search", half(sets.realTimeQa()))
    await reportPeer(report, server, "Chinese", "search", half(sets.duReader()))
  }
})
if (wants("estimate")) await benchEstimator(sets)
