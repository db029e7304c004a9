import { roughTokens } from "./baselines.ts"
import { type Case, normal } from "./sets.ts"

export type Verdict = "right" | "unowned" | "missed"

/** Marks each heading, so that they can be counted once white space is gone. */
const withHeadingMarks = (text: string): string => normal(text.replace(/^(?:> )?#{1,6} /gm, "\0"))

/** The fewest headings between the answer and the owner before it. */
function headingsBetween(text: string, owner: string, answer: string): number {
  let fewest = Infinity
  for (let at = text.indexOf(answer); at !== -1; at = text.indexOf(answer, at + 1)) {
    const from = text.lastIndexOf(owner, at + answer.length - owner.length)
    if (from !== -1) fewest = Math.min(fewest, text.slice(from, Math.max(from, at)).split("\0").length - 1)
  }
  return fewest
}

const marked = new WeakMap<object, string>()

/** An answer is right when all of it is shown, and its owner before it in the same result with no other heading between. */
export function judge({ answer, owner, page }: Case, results: readonly string[]): Verdict {
  const texts = results.map(withHeadingMarks)
  if (!answer.every((each) => texts.some((text) => text.includes(normal(each))))) return "missed"
  if (owner === undefined || page === undefined) return "right"
  if (!marked.has(page)) marked.set(page, withHeadingMarks(page.text))
  const between = (text: string): number => headingsBetween(text, normal(owner), normal(answer[0]!))
  const allowed = between(marked.get(page)!)
  return texts.some((text) => between(text) < Infinity && between(text) <= allowed) ? "right" : "unowned"
}

/** Puts a question to a program, and gives all the text that a model would be shown. */
export type Asker = (question: Case) => Promise<string>

export interface Score {
  readonly asked: number
  readonly right: number
  readonly unowned: number
  /** All that was shown, counting a token as one CJK character or four others. */
  readonly tokens: number
}

export const percent = ({ right, asked }: Score): number => (100 * right) / asked

export const answerable = (cases: readonly Case[]): Case[] => cases.filter(({ answer }) => answer.length > 0)

export async function score(cases: readonly Case[], ask: Asker): Promise<Score> {
  const verdicts: Verdict[] = []
  let tokens = 0
  for (const each of answerable(cases)) {
    const text = await ask(each)
    tokens += roughTokens(text)
    // A title is not the page's text, and a note may repeat the query.
    verdicts.push(judge(each, text.replace(/^Note: .*/gm, "").split(/^\[\d+\] http.*/m)))
  }
  const count = (verdict: Verdict): number => verdicts.filter((each) => each === verdict).length
  return { asked: verdicts.length, right: count("right"), unowned: count("unowned"), tokens }
}
