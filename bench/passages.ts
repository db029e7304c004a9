import { writeFileSync } from "node:fs"
import { parseArgs } from "node:util"
import { drawChart } from "./passages/chart.ts"
import { benchEstimator } from "./passages/estimator.ts"
import { benchRetention, type Curves } from "./passages/retention.ts"
import { benchTimings } from "./passages/timings.ts"

/** Measures passage selection. Answers kept, and their chart, need a folder with xquad.en.json and xquad.zh.json. */
export async function benchPassages(
  dataFolder: string | undefined,
  chartFile?: string,
): Promise<{ curves: Array<Curves>; timings: Array<Array<number>> }> {
  const curves = dataFolder === undefined ? [] : benchRetention(dataFolder)
  if (dataFolder === undefined) console.log("Answers kept: skipped, as no XQuAD folder was given")
  else if (chartFile !== undefined) writeFileSync(chartFile, drawChart(curves))
  const timings = benchTimings()
  await benchEstimator(dataFolder)
  return { curves, timings }
}

if (process.argv[1] === import.meta.filename) {
  const { values, positionals } = parseArgs({ options: { chart: { type: "string" } }, allowPositionals: true })
  if (positionals.length > 1 || (values.chart !== undefined && positionals.length === 0)) {
    console.error("Usage: node bench/passages.ts [XQUAD_FOLDER [--chart FILE]]")
    process.exitCode = 2
  } else await benchPassages(positionals[0], values.chart)
}
