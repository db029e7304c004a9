import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { type Report, whole } from "../support/report.ts"
import { type Counter, cutFromTop, roughTokens, sentenceBm25, type Span } from "./baselines.ts"
import { answerable, judge, percent, type Score, score } from "./judge.ts"
import type { Server } from "./ours.ts"
import { scorePeer } from "./peer.ts"
import type { Case } from "./sets.ts"

export const BUDGETS = [200, 400, 800, 2000]

/** Percentages of answers kept at each of `BUDGETS`. */
export interface Curves {
  readonly title: string
  readonly ours: readonly number[]
  readonly bm25: readonly number[]
  readonly top: readonly number[]
}

const share = (value: number): string => `${value.toFixed(1)}%`
const tokensPerAnswer = ({ tokens, right }: Pick<Score, "tokens" | "right">): string =>
  right === 0 ? "no answers" : whole(tokens / right)

/** The baselines know nothing of results, and get them as one page. */
function baseline(
  cases: readonly Case[],
  prepare: (page: string) => (query: string, budget: number) => Span[],
): number[] {
  const trials = answerable(cases).map((each) => {
    const page = each.pages.map(({ text }) => text).join("\n\n")
    const select = prepare(page)
    return BUDGETS.map((budget) => {
      const spans = select(each.query, budget).sort(([a], [b]) => a - b)
      return judge(each, [spans.map(([start, end]) => page.slice(start, end)).join("")]) === "right"
    })
  })
  return BUDGETS.map((_, at) => (100 * trials.filter((trial) => trial[at]).length) / trials.length)
}

export async function reportCurves(
  report: Report,
  server: Server,
  title: string,
  cases: readonly Case[],
): Promise<Curves> {
  const bm25 = (count: Counter): number[] => baseline(cases, (page) => sentenceBm25(page, count))
  const scores: Score[] = []
  for (const budget of BUDGETS) scores.push(await score(cases, server.search(budget)))
  const curves = {
    title,
    ours: scores.map(percent),
    bm25: bm25(estimateTokens),
    top: baseline(cases, (page) => (_, budget) => cutFromTop(page.slice(0, 20 * budget), budget, estimateTokens)),
  }
  report.table(
    [`${title}, ${answerable(cases).length} questions`, ...BUDGETS.map(whole)],
    [
      ["searchlayer", ...curves.ours.map(share)],
      ["sentence BM25", ...curves.bm25.map(share)],
      ["the same, at four characters a token", ...bm25(roughTokens).map(share)],
      ["cut from the top", ...curves.top.map(share)],
      ["our tokens for each right answer", ...scores.map(tokensPerAnswer)],
    ],
  )
  return curves
}

export async function reportManuals(
  report: Report,
  server: Server,
  title: string,
  cases: readonly Case[],
): Promise<void> {
  const small = await score(cases, server.search(400))
  const search = await score(cases, server.search())
  const read = await score(cases, server.read)
  let largest = 0
  for (const each of cases)
    if (each.answer.length === 0) largest = Math.max(largest, roughTokens(await server.read(each)))
  report.table(
    [`${title}, ${read.asked} questions`, "Measured"],
    [
      ["Search in 400 tokens", share(percent(small))],
      ["Search, default budget", share(percent(search))],
      ["Read, default budget", share(percent(read))],
      ["Answers without their owner, over the three", whole(small.unowned + search.unowned + read.unowned)],
      [
        "Tokens for each right answer, at the defaults",
        tokensPerAnswer({ tokens: search.tokens + read.tokens, right: search.right + read.right }),
      ],
      ["Largest read when the page lacks the answer", whole(largest)],
    ],
  )
}

export async function reportPeer(
  report: Report,
  server: Server,
  title: string,
  task: "search" | "read",
  cases: readonly Case[],
): Promise<void> {
  const ours = new Map([
    ["searchlayer, defaults", await score(cases, task === "search" ? server.search() : server.read)],
  ])
  const small =
    task === "search" ? server.search(400) : ({ page, query }: Case) => server.open(page!, { query, max_tokens: 400 })
  ours.set("searchlayer, 400 tokens", await score(cases, small))
  report.table(
    [`${title}, ${task}, beside pi-web-access`, "Right", "Tokens for each right answer"],
    [...ours, ...(await scorePeer(task, cases))].map(([name, result]) => [
      name,
      share(percent(result)),
      tokensPerAnswer(result),
    ]),
  )
}

/** Reads the longest page's start, then every section that its outline lists without parts. */
export async function reportLongPage(report: Report, server: Server, cases: readonly Case[]): Promise<void> {
  const page = cases.map((each) => each.page!).reduce((a, b) => (b.text.length > a.text.length ? b : a))
  const first = await server.open(page, {})
  const fragments = first.split(/^Sections .*/m)[1]?.match(/#\S+(?!\S| >)/g) ?? []
  const sections: string[] = []
  for (const fragment of fragments) sections.push(await server.open(page, { url: page.url + fragment }))
  const totals = sections.map((text) => roughTokens(first + text))
  report.table(
    [page.url, "Measured"],
    [
      ["Tokens of the first call", whole(roughTokens(first))],
      ["Sections in its outline", whole(fragments.length)],
      [
        "Of those, whole in the second call, within 5,000 tokens in all",
        whole(sections.filter((text, at) => !/^More: /m.test(text) && totals[at]! <= 5000).length),
      ],
      ["Most tokens of both calls", whole(Math.max(0, ...totals))],
    ],
  )
}
