// The question sets, as one kind of case. None of their data is in this repository.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { extract } from "../../src/domain/pages/html/index.ts"
import { finish } from "../../src/domain/steps.ts"

export interface Page {
  readonly url: string
  readonly title?: string
  readonly text: string
}

export interface Case {
  readonly query: string
  /** The results of a search, in rank order. */
  readonly pages: readonly Page[]
  /** The page that holds the answer, where one is known. */
  readonly page?: Page
  /** All of these must be shown. None means that the page does not hold the answer. */
  readonly answer: readonly string[]
  /** The term or heading without which the answer cannot be attributed. */
  readonly owner?: string
}

/** Weights and thresholds are fitted to `tuning` alone. */
export interface Halves {
  readonly tuning: readonly Case[]
  readonly heldOut: readonly Case[]
}

const readLines = <A>(file: string): A[] =>
  readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as A)

const alternate = (cases: readonly Case[]): Halves => ({
  tuning: cases.filter((_, index) => index % 2 === 0),
  heldOut: cases.filter((_, index) => index % 2 === 1),
})

function extracted(html: string, url: string): string {
  const page = finish(extract(html, url))
  if (typeof page === "string") throw new Error(`${url} could not be read: ${page}`)
  return page.text
}

/** Look-ups in manuals. A search gives five whole pages of the manual, with the right one first, second or third. */
export function manuals(questionsFile: string, pagesFile: string, reader: "vendor" | "direct" = "vendor"): Halves {
  const built = JSON.parse(readFileSync(pagesFile, "utf8")) as Record<string, { html: string; markdown: string }>
  const questions = readLines<{ url: string; query: string; answer: string[]; owner?: string }>(questionsFile)
  const all = Object.entries(built).map(([url, { html, markdown }]): Page => ({
    url,
    text: (reader === "vendor" ? markdown : extracted(html, url)).trim(),
  }))
  return alternate(
    questions.map(({ url, ...question }, index) => {
      const page = all.find((each) => each.url === url)!
      const others = all.filter((each) => each !== page && new URL(each.url).host === new URL(url).host)
      const pages = Array.from(
        { length: Math.min(4, others.length) },
        (_, at) => others[(index * 5 + at) % others.length]!,
      )
      return { ...question, page, pages: pages.toSpliced(index % 3, 0, page) }
    }),
  )
}

/** How answers are compared: without markup, white space or case. */
export const normal = (text: string): string =>
  text
    .replace(/!?\[((?:[^[\]\\\n]|\\.|\[[^[\]\n]*\])*)\]\((?:[^()\s]|\([^()\s]*\))*\)/g, "$1")
    .replace(/^(?:\s*>)+/gm, "")
    .replace(/[\\`*_\s]/g, "")
    .toLowerCase()

const isAnswerable = ({ pages, answer }: Case): boolean =>
  answer.every((each) => normal(each) !== "" && pages.some(({ text }) => normal(text).includes(normal(each))))

function realTimeYear(folder: string): Case[] {
  const weeks = readdirSync(folder).filter((file) => file.endsWith("_gcs.jsonl"))
  return weeks.flatMap((file) => {
    const searches = readLines<{ question_id: string; search_result?: Partial<Page>[] }>(join(folder, file))
    const questionsFile = file.replace("_gcs", "_qa")
    if (!readdirSync(folder).includes(questionsFile)) return []
    type Question = { question_id: string; question_sentence: string; choices: string[]; answer: string[] }
    return readLines<Question>(join(folder, questionsFile))
      .map(({ question_id, question_sentence, choices, answer }): Case => {
        const results = searches.find((search) => search.question_id === question_id)?.search_result ?? []
        const pages = results.flatMap(({ url, title = "", text }) => (url && text ? [{ url, title, text }] : []))
        return { query: question_sentence, pages, answer: [choices[Number(answer[0])] ?? ""] }
      })
      .filter(isAnswerable)
  })
}

/** News questions with the pages that a search engine found, from `past/YEAR`. */
export const realTimeQa = (folder: string): Halves => ({
  get tuning() {
    return ["2022", "2023", "2024"].flatMap((year) => realTimeYear(join(folder, "past", year)))
  },
  get heldOut() {
    return realTimeYear(join(folder, "past", "2025"))
  },
})

/** Real Baidu queries, from `DuReader-2.0/data/demo`. */
export function duReader(folder: string): Halves {
  type Line = {
    question: string
    question_id: number
    fake_answers: string[]
    documents: { title: string; paragraphs: string[] }[]
  }
  const read = (file: string): Case[] =>
    readLines<Line>(join(folder, file))
      .map(({ question, question_id, fake_answers, documents }) => ({
        query: question,
        pages: documents.map(({ title, paragraphs }, rank) => ({
          url: `https://example.com/${question_id}/${rank}`,
          title,
          text: paragraphs.join("\n"),
        })),
        answer: [fake_answers[0]?.slice(0, 20) ?? ""],
      }))
      .filter(isAnswerable)
  return { tuning: read("trainset/search.train.json"), heldOut: read("devset/search.dev.json") }
}

/** Questions on encyclopedia articles, each as one page. Every other article is held out. */
export function xquad(folder: string, language: "en" | "zh"): Halves {
  type Paragraph = { context: string; qas: { question: string; answers: { text: string; answer_start: number }[] }[] }
  const file = readFileSync(join(folder, `xquad.${language}.json`), "utf8")
  const articles = (JSON.parse(file) as { data: { paragraphs: Paragraph[] }[] }).data.map(({ paragraphs }, index) => {
    const page = {
      url: `https://example.com/${language}/${index}`,
      text: paragraphs.map(({ context }) => context).join("\n\n"),
    }
    return paragraphs.flatMap(({ context, qas }) =>
      qas.map(({ question, answers }): Case => {
        const { text, answer_start: start } = answers[0]!
        // With the words before it in its clause, so that the answer counts only where it was recorded.
        const before = /[^.,;:!?。，；：！？]{0,12}$/.exec(context.slice(0, start))![0]
        return { query: question, page, pages: [page], answer: [before + text] }
      }),
    )
  })
  return {
    tuning: articles.filter((_, at) => at % 2 === 0).flat(),
    heldOut: articles.filter((_, at) => at % 2 === 1).flat(),
  }
}

/** The folder holds `docs/questions.jsonl`, `manuals.json`, `realtimeqa`, `dureader` and `xquad`. */
export const setsIn = (folder: string) => ({
  manuals: (reader?: "direct") => manuals(join(folder, "docs/questions.jsonl"), join(folder, "manuals.json"), reader),
  realTimeQa: () => realTimeQa(join(folder, "realtimeqa")),
  duReader: () => duReader(join(folder, "dureader")),
  xquadEnglish: () => xquad(join(folder, "xquad"), "en"),
  xquadChinese: () => xquad(join(folder, "xquad"), "zh"),
})
