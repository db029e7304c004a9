import { GAP, selectPassages } from "../../src/domain/results/passages/select.ts"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { type Counter, cutFromTop, roughTokens, sentenceBm25, type Span } from "./baselines.ts"
import {
  type Article,
  asOnePage,
  asResults,
  heldOut,
  inGroups,
  type Question,
  readArticles,
  type Reply,
  tunedOn,
} from "./xquad.ts"

export const BUDGETS = [100, 200, 400, 800]
export const TARGET_BUDGETS = [200, 400]
const ARTICLES_JOINED = 6

/** Percentages of answers kept at each of `BUDGETS`. */
export interface Curves {
  readonly title: string
  readonly ours: ReadonlyArray<number>
  readonly bm25: ReadonlyArray<number>
  readonly top: ReadonlyArray<number>
}

/** Prepares a reply, then tells whether a question's answer survives a budget. */
type Method = (reply: Reply) => (question: Question, budget: number) => boolean

/** Whether the spans hold the answer at its recorded offset. */
function covers(page: string, spans: ReadonlyArray<Span>, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    if (/\S/.test(page[at]!) && !spans.some(([from, to]) => from <= at && at < to)) return false
  }
  return true
}

/** Where the passages came from. A passage that occurs twice is credited to its earliest possible place only. */
function locate(page: string, selected: string): Array<Span> {
  let end = 0
  return selected.split(GAP).map((part) => {
    const passage = part.trim()
    const start = page.indexOf(passage, end)
    if (start === -1) throw new Error(`Not verbatim or out of order: ${passage}`)
    end = start + passage.length
    return [start, end]
  })
}

const ours: Method =
  ({ texts }) =>
  ({ query, text, start, end }, budget) => {
    const selected = selectPassages(texts, query, budget)
    if (selected.reduce((sum, kept) => sum + estimateTokens(kept), 0) > budget) throw new Error(`Over budget: ${query}`)
    return covers(texts[text]!, locate(texts[text]!, selected[text]!), start, end)
  }

/** The baselines know nothing of results, and get them as one page. */
function baseline(prepare: (page: string) => (query: string, budget: number) => Array<Span>): Method {
  return ({ texts }) => {
    const page = texts.join("\n\n")
    const select = prepare(page)
    return ({ query, text, start, end }, budget) => {
      const offset = texts.slice(0, text).reduce((sum, before) => sum + before.length + 2, 0)
      return covers(page, select(query, budget), offset + start, offset + end)
    }
  }
}

const bm25 = (count: Counter): Method => baseline((page) => sentenceBm25(page, count))

const top = (count: Counter): Method =>
  baseline((page) => {
    const cuts = new Map(BUDGETS.map((budget) => [budget, cutFromTop(page, budget, count)]))
    return (_, budget) => cuts.get(budget)!
  })

function answersKept(method: Method, replies: ReadonlyArray<Reply>): Array<number> {
  const trials = replies.flatMap((reply) => {
    const survives = method(reply)
    return reply.questions.map((question) => BUDGETS.map((budget) => survives(question, budget)))
  })
  return BUDGETS.map((_, at) => (100 * trials.filter((trial) => trial[at]).length) / trials.length)
}

const singly = (articles: ReadonlyArray<Article>): Array<Reply> => articles.map((article) => asOnePage([article]))

const row = (label: string, cells: ReadonlyArray<string>): string =>
  `  ${label.padEnd(22)}${cells.map((cell) => cell.padStart(8)).join("")}`

const percentages = (label: string, shares: ReadonlyArray<number>): string =>
  row(
    label,
    shares.map((share) => `${share.toFixed(1)}%`),
  )

function report(title: string, replies: ReadonlyArray<Reply>): Curves {
  const curves: Curves = {
    title,
    ours: answersKept(ours, replies),
    bm25: answersKept(bm25(estimateTokens), replies),
    top: answersKept(top(estimateTokens), replies),
  }
  const margins = BUDGETS.map((budget, at) => {
    if (!TARGET_BUDGETS.includes(budget)) return ""
    const margin = curves.ours[at]! - curves.bm25[BUDGETS.indexOf(2 * budget)]!
    return `${margin < 0 ? "" : "+"}${margin.toFixed(1)}`
  })
  console.log(`\n${title} (${replies.flatMap((reply) => reply.questions).length} questions)`)
  console.log(row("budget", BUDGETS.map(String)))
  console.log(percentages("searchlayer", curves.ours))
  console.log(percentages("sentence BM25", curves.bm25))
  console.log(percentages("cut from the top", curves.top))
  console.log(row("against BM25 at twice", margins))
  return curves
}

/** Prints answers kept against budget, and returns the curves for single and joined articles. */
export function benchRetention(folder: string): Array<Curves> {
  console.log("Answers kept on the held-out half of XQuAD, every method counting with estimateTokens")
  return (["en", "zh"] as const).flatMap((language) => {
    const name = language === "en" ? "English" : "Chinese"
    const all = readArticles(folder, language)
    const groups = inGroups(heldOut(all), ARTICLES_JOINED)
    const curves = [
      report(`${name}, one article`, singly(heldOut(all))),
      report(`${name}, ${ARTICLES_JOINED} articles joined`, groups.map(asOnePage)),
    ]
    report(`${name}, ${ARTICLES_JOINED} articles as results`, groups.map(asResults))
    report(`${name}, one article, the tuning half instead`, singly(tunedOn(all)))
    console.log(`\n${name}, baselines on all single articles, a token being one CJK character or four others`)
    console.log(percentages("sentence BM25", answersKept(bm25(roughTokens), singly(all))))
    console.log(percentages("cut from the top", answersKept(top(roughTokens), singly(all))))
    return curves
  })
}
