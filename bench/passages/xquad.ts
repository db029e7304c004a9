import { readFileSync } from "node:fs"
import { join } from "node:path"

export type Language = "en" | "zh"

export interface Question {
  readonly query: string
  /** Which of the texts holds the answer, and where. */
  readonly text: number
  readonly start: number
  readonly end: number
}

/** Texts as a search would return them, and the questions they answer. */
export interface Reply {
  readonly texts: ReadonlyArray<string>
  readonly questions: ReadonlyArray<Question>
}

interface Paragraph {
  readonly context: string
  readonly qas: ReadonlyArray<{ question: string; answers: ReadonlyArray<{ text: string; answer_start: number }> }>
}

export interface Article {
  readonly paragraphs: ReadonlyArray<Paragraph>
}

export function readArticles(folder: string, language: Language): Array<Article> {
  return (JSON.parse(readFileSync(join(folder, `xquad.${language}.json`), "utf8")) as { data: Array<Article> }).data
}

/** The articles that the selection and the estimator were tuned on. */
export function tunedOn(articles: ReadonlyArray<Article>): Array<Article> {
  return articles.filter((_, index) => index % 2 === 0)
}

export function heldOut(articles: ReadonlyArray<Article>): Array<Article> {
  return articles.filter((_, index) => index % 2 === 1)
}

/** The articles as a single text. */
export function asOnePage(articles: ReadonlyArray<Article>): Reply {
  const paragraphs = articles.flatMap((article) => article.paragraphs)
  let offset = 0
  const questions = paragraphs.flatMap(({ context, qas }) => {
    const paragraphStart = offset
    offset += context.length + 2
    return qas.map(({ question, answers }) => {
      const start = paragraphStart + answers[0]!.answer_start
      return { query: question, text: 0, start, end: start + answers[0]!.text.length }
    })
  })
  return { texts: [paragraphs.map(({ context }) => context).join("\n\n")], questions }
}

/** The articles as one result each. */
export function asResults(articles: ReadonlyArray<Article>): Reply {
  const pages = articles.map((article) => asOnePage([article]))
  return {
    texts: pages.flatMap((page) => page.texts),
    questions: pages.flatMap((page, text) => page.questions.map((question) => ({ ...question, text }))),
  }
}

export function inGroups<A>(items: ReadonlyArray<A>, size: number): Array<Array<A>> {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size))
}
