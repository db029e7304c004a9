import { join } from "node:path"
import { benchPassages } from "../passages.ts"
import { BUDGETS, TARGET_BUDGETS } from "../passages/retention.ts"
import { ms, type Section, type Target } from "../support/report.ts"

/** Prose, Chinese prose and Markdown come first; the other shapes are hostile. */
const USUAL_SHAPES = 3

export const section: Section = async (report, data) => {
  // Its figures belong to docs/passages.md.
  if (report.markdown) return
  report.heading("Passages")
  const { curves, timings } = await benchPassages(data && join(data, "xquad"))
  const kept = curves.flatMap(({ title, ours, bm25 }) =>
    TARGET_BUDGETS.map((budget): Target => {
      const [mine, theirs] = [ours[BUDGETS.indexOf(budget)]!, bm25[BUDGETS.indexOf(2 * budget)]!]
      const target = `${title}: at ${budget} tokens, what BM25 keeps at ${2 * budget}`
      return [target, `${mine.toFixed(1)}% and ${theirs.toFixed(1)}%`, mine >= theirs]
    }),
  )
  const usual = Math.max(...timings.slice(0, USUAL_SHAPES).map(([small]) => small!))
  const large = Math.max(...timings.map(([, megabyte]) => megabyte!))
  console.log()
  report.targets([
    ...kept,
    ["25 KB in under 2 ms, the slowest usual shape", ms(usual), usual < 2],
    ["1 MB in under 100 ms, the slowest shape", ms(large), large < 100],
  ])
}
