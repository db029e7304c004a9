import { readdirSync, readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import type { setsIn } from "./sets.ts"

const SAMPLE_CHARS = 4000
const MAX_SAMPLES = 40

const read = (path: string): string => readFileSync(path, "utf8")

function samplesOf(text: string): Array<string> {
  const count = Math.min(MAX_SAMPLES, Math.floor(text.length / SAMPLE_CHARS))
  return Array.from({ length: count }, (_, at) =>
    text.slice(Math.floor((at * text.length) / count)).slice(0, SAMPLE_CHARS),
  )
}

function filesIn(folder: string, extension: string): string {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(extension))
  return names
    .sort()
    .map((name) => read(join(folder, name)))
    .join("\n")
}

/** Text that any checkout has once its packages are installed. */
function installedSamples(): Array<[string, Array<string>]> {
  const { resolve } = createRequire(import.meta.url)
  const messages = (locale: string): Array<string> => {
    const file = join(dirname(resolve("typescript")), locale, "diagnosticMessages.generated.json")
    return samplesOf(Object.values(JSON.parse(read(file)) as Record<string, string>).join("\n"))
  }
  return [
    ["English Markdown (Effect's docs)", samplesOf(filesIn(dirname(resolve("effect/package.json")), ".md"))],
    ["TypeScript (this project)", samplesOf(filesIn(join(import.meta.dirname, "../../src"), ".ts"))],
    ["JavaScript (htmlparser2)", samplesOf(filesIn(dirname(resolve("htmlparser2")), ".js"))],
    ["Chinese (tsc's messages)", messages("zh-cn")],
    ["Traditional Chinese (tsc's messages)", messages("zh-tw")],
  ]
}

const signed = (error: number): string => `${error < 0 ? "" : "+"}${(100 * error).toFixed(1)}%`.padStart(8)

/** Prints how far `estimateTokens` is from o200k_base, over all of each kind of text and for its worst samples. */
export async function benchEstimator(sets: ReturnType<typeof setsIn>): Promise<void> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base")
  const kinds = installedSamples()
  for (const [language, set] of [
    ["Chinese", sets.xquadChinese],
    ["English", sets.xquadEnglish],
  ] as const) {
    kinds.unshift([
      `${language} (XQuAD's held-out articles)`,
      [...new Set(set().heldOut.map(({ page }) => page!.text))],
    ])
  }
  console.log(`\n${"Error of estimateTokens against o200k_base".padEnd(42)} overall  lowest highest`)
  for (const [name, samples] of kinds) {
    const counts = samples.map((sample) => ({ estimate: estimateTokens(sample), real: countTokens(sample) }))
    const errors = counts.map(({ estimate, real }) => estimate / real - 1)
    const overall =
      counts.reduce((sum, { estimate }) => sum + estimate, 0) / counts.reduce((sum, { real }) => sum + real, 0)
    console.log(`  ${name.padEnd(40)}${[overall - 1, Math.min(...errors), Math.max(...errors)].map(signed).join("")}`)
  }
}
