import { readFileSync } from "node:fs"
import { join } from "node:path"
import { chance } from "./random.ts"
import { times } from "./stats.ts"

/** For each vendor, the milliseconds from which its replies' delays are drawn. */
export type Latencies = Readonly<Record<string, readonly number[]>>

const P90_IN_DEVIATIONS = 1.2816

function logNormal(median: number, p90: number): number[] {
  const normal = (index: number): number =>
    Math.sqrt(-2 * Math.log(1 - chance("radius", index))) * Math.cos(2 * Math.PI * chance("angle", index))
  return times(1000, (index) => median * (p90 / median) ** (normal(index) / P90_IN_DEVIATIONS))
}

// DeepSeek is not in the recording. Its median is reported, and its spread is assumed to be like the others'.
const published: Latencies = {
  deepseek: logNormal(450, 720),
  exa: logNormal(1300, 2100),
  parallel: logNormal(1900, 2900),
  tavily: logNormal(2200, 3400),
}

export function readLatencies(dataFolder: string | undefined): Latencies {
  if (dataFolder === undefined) return published
  const runs = readFileSync(join(dataFolder, "multi-engine/runs.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { engine: string; elapsedMs: number; error: unknown })
  const recorded = (vendor: string): number[] =>
    runs.filter(({ engine, error }) => engine === vendor && !error).map(({ elapsedMs }) => elapsedMs)
  return { ...published, exa: recorded("exa"), parallel: recorded("parallel"), tavily: recorded("tavily") }
}
