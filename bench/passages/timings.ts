import { selectPassages } from "../../src/domain/results/passages/select.ts"

const BUDGET = 2000
const SIZES = [
  { name: "25 KB", bytes: 25_000, runs: 101 },
  { name: "1 MB", bytes: 1_000_000, runs: 7 },
  { name: "10 MB", bytes: 10_000_000, runs: 1 },
]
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
  const parts: Array<string> = []
  for (let size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1)!)) parts.push(next())
  return Buffer.from(parts.join("")).toString()
}

function medianMilliseconds(runs: number, work: () => void): number {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now()
    work()
    return performance.now() - start
  })
  return times.sort((a, b) => a - b)[runs >> 1]!
}

/** Prints and returns the time to select passages from generated text: for each shape, at each size. */
export function benchTimings(): Array<Array<number>> {
  console.log(`\nMedian milliseconds to cut ${RESULTS} results to ${BUDGET} tokens`)
  console.log(`${"".padEnd(28)}${SIZES.map(({ name }) => name.padStart(9)).join("")}`)
  return SHAPES.map(({ name, query, next }) => {
    const medians = SIZES.map(({ bytes, runs }) => {
      const texts = Array.from({ length: RESULTS }, () => generate(next, bytes / RESULTS))
      return medianMilliseconds(runs, () => selectPassages(texts, query, BUDGET))
    })
    const cells = medians.map((time) => time.toFixed(time < 10 ? 2 : 0).padStart(9))
    console.log(`  ${name.padEnd(26)}${cells.join("")}`)
    return medians
  })
}
