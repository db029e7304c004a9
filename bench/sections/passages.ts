import { measureLargePages, measureTimings } from "../passages/timings.ts"
import { megabytes, ms, type Section } from "../support/report.ts"

/** Prose, Chinese prose and Markdown come first; the other shapes are hostile. */
const USUAL_SHAPES = 3

export const section: Section = async (report) => {
  // Its figures belong to docs/passages.md, with those of bench/passages.ts.
  if (report.markdown) return
  report.heading("Passages")
  const timings = measureTimings()
  const large = await measureLargePages()
  report.table(
    [
      "Median time to cut 8 results to 2,000 tokens",
      "25 KB",
      "1 MB",
      "One 9 MB page",
      "Its longest step",
      "Its memory",
    ],
    timings.map(({ name, small, megabyte }, at) => [
      name,
      ms(small),
      ms(megabyte),
      ms(large[at]!.total),
      ms(large[at]!.longestStep),
      megabytes(large[at]!.bytes),
    ]),
  )
  const usual = Math.max(...timings.slice(0, USUAL_SHAPES).map(({ small }) => small))
  const longestStep = Math.max(...large.map((each) => each.longestStep))
  const bytes = Math.max(...large.map((each) => each.bytes))
  report.targets([
    ["25 KB in under 2 ms, the slowest usual shape", ms(usual), usual < 2],
    ["A 9 MB page holds the event loop for under 100 ms, the worst shape", ms(longestStep), longestStep < 100],
    ["A 9 MB page takes under 300 MB, the worst shape", megabytes(bytes), bytes < 300e6],
  ])
}
