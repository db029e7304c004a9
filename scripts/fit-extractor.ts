// Fits the model that chooses a page's main content, and writes src/domain/pages/html/model.json.
//   node scripts/fit-extractor.ts DATA [--half]
// DATA holds the folders wcxb, readability and trafilatura. No test page of WCXB is used, nor the half of the other
// sets that the benchmark reports on. With --half, half of WCXB's development pages are left out too, to try a change on.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { inChinese, shortened, unnamed, withLineBreaks, withStream } from "../bench/extraction/disguise.ts"
import { heldOut, readabilityPages, type Sample, trafilaturaPages, wcxb } from "../bench/extraction/sets.ts"

import { layOut } from "../src/domain/pages/html/blocks.ts"
import { describeBlocks, describeOpinions, ROW_LENGTH } from "../src/domain/pages/html/features.ts"
import { type Forest, predictor } from "../src/domain/pages/html/forest.ts"
import { readMetadata } from "../src/domain/pages/html/metadata.ts"
import { type Structure, structureOf } from "../src/domain/pages/html/structure.ts"
import { parse } from "../src/domain/pages/html/parse.ts"
import { finish } from "../src/domain/steps.ts"
import { boost, type Example } from "./fit-extractor/boost.ts"
import { labelsOf } from "./fit-extractor/labels.ts"

const [data, flag] = process.argv.slice(2)
if (data === undefined) throw new Error("Give the folder that holds wcxb, readability and trafilatura.")
let seed = 1
const random = (): number => (seed = (seed * 48_271) % 0x7fffffff) / 0x7fffffff

const fitting = (samples: ReadonlyArray<Sample>): Array<Sample> => {
  const held = new Set(heldOut(samples))
  return samples.filter((sample) => !held.has(sample))
}
const development = wcxb(join(data, "wcxb"), "dev")
const samples = [
  ...(flag === "--half" ? fitting(development) : development),
  ...fitting(readabilityPages(join(data, "readability"))),
  ...fitting(trafilaturaPages(join(data, "trafilatura"))),
]

const articles = samples.filter(({ type, text }) => type === "article" && text !== undefined)

/** A page, and for some a disguise of it, so that the model learns neither one language nor one way of writing HTML. */
const versionsOf = (sample: Sample, at: number): Array<Sample> => {
  const rank = articles.indexOf(sample)
  const article = rank % 7 === 1 ? shortened(sample, 3 + (rank % 5)) : sample
  const hasStream = rank % 2 === 0 && (article.text?.length ?? 0) < 7_000
  const page = hasStream ? withStream(article, articles.slice(rank + 1, rank + 5 + (rank % 17))) : article
  const disguises = [unnamed(page), inChinese(withLineBreaks(page)), inChinese(unnamed(page))]
  const disguise = disguises[at % (sample.type === "forum" || article !== sample ? 3 : 7)] ?? page
  return disguise === sample ? [sample] : [sample, disguise]
}

const read = (html: string, url: string): Structure | undefined => {
  const document = finish(parse(html))
  if (typeof document === "string") return undefined
  return finish(structureOf(finish(layOut(document.root)), readMetadata(document, url)))
}

let width = 0
const pages = samples.flatMap((sample, at) => {
  return versionsOf(sample, at).flatMap((version) => {
    const page = read(version.html(), sample.url)
    const labels = page && labelsOf(page, version)
    if (page === undefined || labels === undefined) return []
    const describe = describeBlocks(page)
    const examples = labels.map((label, index): Example => {
      const row = new Float32Array(ROW_LENGTH)
      width = describe(index, row, 0)
      return { ...label, row }
    })
    return [{ page, examples, fold: at % 2 }]
  })
})

const fit = (among: typeof pages, features: number, trees: number): Forest => {
  const examples = among.flatMap((each) => each.examples.filter(({ weight }) => weight > 0))
  console.log(`Fitting ${trees} trees to ${examples.length} blocks of ${among.length} pages, on ${features} features`)
  return boost(examples, features, { trees, depth: 5, rate: 12 / trees, random })
}

const FIRST_TREES = 60
const first = fit(pages, width, FIRST_TREES)
// The second pass must learn from opinions of pages that the first has not seen, as it will get in use.
const strangers = [1, 0].map((other) =>
  predictor(
    fit(
      pages.filter(({ fold }) => fold === other),
      width,
      FIRST_TREES,
    ),
  ),
)
let fullWidth = width
for (const { page, examples, fold } of pages) {
  const describe = describeOpinions(
    page,
    Float32Array.from(examples, ({ row }) => strangers[fold]!(row)),
  )
  examples.forEach(({ row }, index) => (fullWidth = describe(index, row, width)))
}
const second = fit(pages, fullWidth, 100)
writeFileSync(new URL("../src/domain/pages/html/model.json", import.meta.url), `${JSON.stringify({ first, second })}\n`)
