// Measures how well, and how fast, the main content of HTML pages is found, beside Readability.
//   node bench/extraction.ts DATA
// DATA holds the folders wcxb, readability and trafilatura. Run `npm ci --ignore-scripts --legacy-peer-deps` in bench/peers first.
import { createRequire } from "node:module"
import { join } from "node:path"
import { extract } from "../src/domain/pages/html/index.ts"
import { junkReason } from "../src/domain/pages/junk.ts"
import { finish } from "../src/domain/steps.ts"
import { inChinese, unnamed } from "./extraction/disguise.ts"
import { scoreSet } from "./extraction/score.ts"
import { heldOut, readabilityPages, type Sample, trafilaturaPages, wcxb } from "./extraction/sets.ts"
import { atMost, createReport, ms, type Target } from "./support/report.ts"

const peer = createRequire(new URL("./peers/", import.meta.url))
const { Readability } = peer("@mozilla/readability")
const { parseHTML } = peer("linkedom")
const turndown = new (peer("turndown"))({ headingStyle: "atx", codeBlockStyle: "fenced" })

type Extractor = (html: string, url: string) => string

const ours: Extractor = (html, url) => {
  const page = finish(extract(html, url))
  return typeof page === "string" ? "" : page.text
}

const readability: Extractor = (html) => {
  try {
    return turndown.turndown(new Readability(parseHTML(html).document).parse()?.content ?? "")
  } catch {
    return ""
  }
}

/** The two take turns on each page, so that a busy moment falls on both. */
const run = (samples: ReadonlyArray<Sample>) => {
  const sides = [ours, readability].map((extractor) => ({ extractor, texts: [] as Array<string>, cpu: 0 }))
  for (const sample of samples) {
    const html = sample.html()
    for (const side of sides) {
      const before = process.threadCpuUsage()
      side.texts.push(side.extractor(html, sample.url))
      const { user, system } = process.threadCpuUsage(before)
      side.cpu += (user + system) / 1_000 / samples.length
    }
  }
  return sides.map(({ texts, cpu }) => ({ texts, cpu, ...scoreSet(samples, texts) }))
}

const data = process.argv[2]
if (data === undefined) throw new Error("Give the folder that holds wcxb, readability and trafilatura.")
const trafilatura = heldOut(trafilaturaPages(join(data, "trafilatura")))
const test = wcxb(join(data, "wcxb"), "test")
const sets: Record<string, Array<Sample>> = {
  "WCXB, test pages": test,
  "Its articles and forums in made-up Chinese, with no names": test
    .filter(({ type }) => type === "article" || type === "forum")
    .map((sample) => inChinese(unnamed(sample))),
  "Trafilatura's pages, held-out half": trafilatura,
  "Readability's own pages, held-out half": heldOut(readabilityPages(join(data, "readability"))),
}

const report = createReport(process.argv.includes("--markdown"))
const targets: Array<Target> = []
for (const [name, samples] of Object.entries(sets)) {
  const sides = run(samples)
  const [own, theirs] = [sides[0]!, sides[1]!]
  const kindOf = ({ type, phrases }: Sample) =>
    /[\u4e00-\u9fff]{3}/.test(phrases?.with.join() ?? "") ? "Chinese or Japanese" : type
  const kinds = [...new Set(samples.map(kindOf))].sort()
  const byKind = (texts: ReadonlyArray<string>) =>
    kinds.map((kind) => {
      const isOfKind = (_: unknown, at: number) => kindOf(samples[at]!) === kind
      return scoreSet(samples.filter(isOfKind), texts.filter(isOfKind)).f1
    })
  report.heading(`${name} (${samples.length})`)
  report.table(
    [
      "",
      "CPU a page",
      "Precision",
      "Recall",
      "F1",
      ...kinds.map((kind) => `${kind} (${samples.filter((each) => kindOf(each) === kind).length})`),
    ],
    sides.map(({ cpu, precision, recall, f1, texts }, at) => [
      at === 0 ? "searchlayer" : "Readability",
      ms(cpu),
      ...[precision, recall, f1, ...byKind(texts)].map((score) => score.toFixed(3)),
    ]),
  )
  const junk = own.texts.flatMap((text, at) =>
    junkReason({ text }) ? [`${samples[at]!.id} (${junkReason({ text })})`] : [],
  )
  report.note(`Taken for junk: ${junk.join(", ") || "none"}`)
  if (!name.startsWith("WCXB")) continue
  targets.push(
    ["F1 of 0.89 on WCXB", own.f1.toFixed(3), own.f1 >= 0.89],
    atMost("A fifth of Readability's CPU time", 0.2, own.cpu, theirs.cpu),
  )
}
report.targets(targets)
