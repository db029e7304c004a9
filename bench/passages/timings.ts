import { execFile } from "node:child_process"
import { promisify } from "node:util"
import { cutPages } from "../../src/domain/pages/cut.ts"
import { withPassages } from "../../src/domain/results/cut.ts"
import { finish } from "../../src/domain/steps.ts"

const BUDGET = 2000
const RESULTS = 8

let seed = 1
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647

/** Low numbers are far more frequent, as common words are. */
const skewed = (range: number): number => Math.floor(range ** random())

const wordNumbered = (rank: number): string =>
  (rank * 7919 + 400).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]!)
const hanNumbered = (rank: number): string => String.fromCharCode(0x4e00 + rank)
const several = (count: number, make: () => string, space: string): string =>
  Array.from({ length: count }, make).join(space)

const words = (): string => several(4 + skewed(16), () => wordNumbered(skewed(20_000)), " ")
const characters = (): string => several(6 + skewed(20), () => hanNumbered(skewed(3000)), "")
const paragraphBreak = (): string => (random() < 0.2 ? "\n\n" : "")

const SPACED_QUERY = [1, 3, 10, 30, 100, 300, 1000].map(wordNumbered).join(" ")
const CHINESE_QUERY = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 1000].map(hanNumbered).join("")

const SHAPES: ReadonlyArray<{ name: string; query: string; next: () => string }> = [
  { name: "spaced prose", query: SPACED_QUERY, next: () => `The ${words()}, ${words()}. ${paragraphBreak()}` },
  { name: "Chinese prose", query: CHINESE_QUERY, next: () => `${characters()}，${characters()}。${paragraphBreak()}` },
  {
    name: "Markdown",
    query: SPACED_QUERY,
    next: () =>
      `## ${words()}\n\n[Home](/) [Docs](/docs)\n\nThe ${words()}.\n\n- ${words()}\n- ${words()}\n\n` +
      `| a | b |\n|---|---|\n| ${words()} | 1.5 |\n\n\`\`\`js\nrun("${words()}")\n\`\`\`\n\n`,
  },
  { name: "no full stop", query: SPACED_QUERY, next: () => `${words()} ` },
  { name: "no space or full stop", query: SPACED_QUERY, next: () => words().replaceAll(" ", "") },
  { name: "Chinese, no punctuation", query: CHINESE_QUERY, next: characters },
  { name: "one number", query: "7", next: () => "1234567890".repeat(10) },
  { name: "only punctuation", query: SPACED_QUERY, next: () => "[](`|.!*-".repeat(10) },
  { name: "one digit a line", query: "7", next: () => `${skewed(10)}\n` },
  { name: "one word a list item", query: SPACED_QUERY, next: () => `- ${wordNumbered(skewed(20_000))}\n` },
]

/** Text of about that many bytes of UTF-8, flat in memory as if it had been received. */
function generate(next: () => string, bytes: number): string {
  const buffer = Buffer.alloc(bytes + 10_000)
  let size = 0
  while (size < bytes) size += buffer.write(next(), size)
  return buffer.toString("utf8", 0, size)
}

function medianMilliseconds(runs: number, work: () => void): number {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now()
    work()
    return performance.now() - start
  })
  return times.sort((a, b) => a - b)[runs >> 1]!
}

/** The time to select passages from generated text, for each shape. */
export const measureTimings = (): Array<{ name: string; small: number; megabyte: number }> =>
  SHAPES.map(({ name, query, next }) => {
    const median = (bytes: number, runs: number): number => {
      const results = Array.from({ length: RESULTS }, () => ({ text: generate(next, bytes / RESULTS) }))
      return medianMilliseconds(runs, () => finish(withPassages(results, query, BUDGET)))
    }
    return { name, small: median(25_000, 201), megabyte: median(1_000_000, 3) }
  })

export interface LargePage {
  readonly total: number
  readonly longestStep: number
  /** How far the process's resident memory grew. */
  readonly bytes: number
}

/** Reads a 9 MB page with a query, and then without one. */
function measureLargePage({ query, next }: (typeof SHAPES)[number]): LargePage {
  const hit = { url: "https://example.com/", text: generate(next, 9_000_000) }
  const before = process.memoryUsage.rss()
  let [total, longestStep, bytes] = [0, 0, 0]
  for (const wanted of [{ query }, {}]) {
    let start = performance.now()
    const steps = cutPages([hit], { ...wanted, maxTokens: 4000 })
    for (let done = false; !done; start = performance.now()) {
      done = steps.next().done === true
      const step = performance.now() - start
      longestStep = Math.max(longestStep, step)
      if (!("query" in wanted)) continue
      total += step
      bytes = Math.max(bytes, process.memoryUsage.rss() - before)
    }
  }
  return { total, longestStep, bytes }
}

/** Each shape in a new process, so that its memory is its own. */
export async function measureLargePages(): Promise<Array<LargePage>> {
  const measured: Array<LargePage> = []
  for (const at of SHAPES.keys()) {
    const { stdout } = await promisify(execFile)(process.execPath, [import.meta.filename, String(at)])
    measured.push(JSON.parse(stdout) as LargePage)
  }
  return measured
}

if (process.argv[1] === import.meta.filename)
  console.log(JSON.stringify(measureLargePage(SHAPES[Number(process.argv[2])]!)))
