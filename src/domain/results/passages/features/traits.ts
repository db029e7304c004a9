import { isContent } from "../../../markdown/structure.ts"
import { pacer, type Steps } from "../../../steps.ts"
import { type Matches, PROPER } from "../matches.ts"
import type { Query } from "../query.ts"
import { NONE, type Unit } from "../units.ts"
import type { Features } from "./features.ts"

const ASKS_FOR_NUMBER =
  /^when\b|\b(?:year|percent(?:age)?|limit|max|maximum|size|version|how (?:many|much|long|old))\b|多少|何时|时候|哪一?年|几|多久|多大/i
const ASKS_FOR_CODE = /\b(?:examples?|recipes?|snippet|sample|command)\b|示例|例子|命令|代码/i
const QUESTION = /[?？]\s*$|[吗呢][。.]?\s*$/

const SHORT_TOKENS = 8
const SENTENCE_TOKENS = 30

/** Further into a page than this, one place is as good as another. */
const DEEP_TOKENS = 1500

const depthOf = (tokensBefore: number): number => Math.log(1 + tokensBefore / SENTENCE_TOKENS)

/** Adds the features of a unit's kind, place and wording. */
export function* addTraits(
  features: Features,
  units: ReadonlyArray<Unit>,
  query: Query,
  { matched, others, othersAt }: Matches,
): Steps<void> {
  const f = { ...features }
  const wantsNumber = ASKS_FOR_NUMBER.test(query.text)
  const wantsCode = ASKS_FOR_CODE.test(query.text)
  const matchedShare = (unit: number): number =>
    matched[unit]! / (matched[unit]! + othersAt[unit + 1]! - othersAt[unit]! || 1)
  const underName = new Float32Array(units.length)
  const pauseIsDue = pacer()
  let inPage = 0
  for (let index = 0; index < units.length; index++) {
    const { page, block, plain, tokens, name } = units[index]!
    const before = index > 0 ? units[index - 1] : undefined
    if (before?.page !== page) inPage = 0
    let proper = 0
    for (let at = othersAt[index]!; at < othersAt[index + 1]!; at++) if (others[at]! & PROPER) proper++
    f.length[index] = Math.log(1 + tokens)
    f.short[index] = Number(tokens < SHORT_TOKENS)
    f.rank[index] = Math.log(1 + page)
    f.depthInPage[index] = depthOf(Math.min(inPage, DEEP_TOKENS))
    f.opensPage[index] = Number(inPage === 0)
    f.opensBlock[index] = Number(before?.block !== block)
    f.listed[index] = Number(block.kind === "row" || block.kind === "item")
    f.wantedCode[index] = Number(wantsCode && block.kind === "code")
    f.wantedNumber[index] = Number(wantsNumber && /\d/.test(plain))
    f.question[index] = Number(QUESTION.test(plain.slice(-6)))
    f.afterQuestion[index] = inPage > 0 ? f.question[index - 1]! : 0
    f.echo[index] = matchedShare(index) ** 2
    f.proper[index] = Math.log(1 + proper)
    if (name !== NONE) {
      // `work_mem` is named by a query for it, and `maintenance_work_mem` only in part.
      f.wholeName[index] = f.name[index]! * matchedShare(name)
      f.depthInName[index] = depthOf(underName[name]!)
    }
    if (pauseIsDue(50)) yield
    if (!isContent(block)) continue
    if (name !== NONE) underName[name]! += tokens
    inPage += tokens
  }
}
