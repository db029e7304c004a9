import { isName } from "../../../markdown/structure.ts"
import { pacer, type Steps } from "../../../steps.ts"
import type { Matches } from "../matches.ts"
import type { Query } from "../query.ts"
import { NONE, type Unit } from "../units.ts"
import type { Features } from "./features.ts"

/** The share of a match that passes to a neighbour. A sentence often names its subject only in the one before. */
const FADE = { inBlock: 0.7, betweenBlocks: 0.45, fromOwner: 0.7 }

/** A word of a page's title or address says which page is meant, more than which part: it is nearly true of all parts. */
export const TITLE_SHARE = 0.9

/** The parts of a longer block have little to do with each other. */
const MAX_BLOCK_TOKENS = { code: 160, text: 400 }

/** A query of about two rare words sets the scale. A longer one says more, though not in proportion. */
const USUAL_WORTH = 8
const LENGTH_DISCOUNT = 0.7

/** How units are grouped, in arrays that are quick to walk once for each term. A group is known by its first unit. */
interface Layout {
  readonly page: Int32Array
  readonly block: Int32Array
  readonly section: Int32Array
  readonly needs: Int32Array
  readonly name: Int32Array
  /** The share of a match that passes between a unit and the one before. */
  readonly link: Float32Array
  /** How many units each page has, outside its menus. */
  readonly pageSize: Int32Array
}

function layoutOf(units: ReadonlyArray<Unit>): Layout {
  const column = (): Int32Array => new Int32Array(units.length)
  const [page, block, section, needs, name] = [column(), column(), column(), column(), column()]
  const link = new Float32Array(units.length)
  const pageSize = new Int32Array((units.at(-1)?.page ?? 0) + 1)
  let blockTokens = 0
  let firstOfPage = 0
  units.forEach((unit, index) => {
    const before = index > 0 ? units[index - 1] : undefined
    if (before?.page !== unit.page) firstOfPage = index
    const limit = unit.block.kind === "code" ? MAX_BLOCK_TOKENS.code : MAX_BLOCK_TOKENS.text
    const goesOn = before?.block === unit.block && blockTokens + unit.tokens <= limit
    blockTokens = (goesOn ? blockTokens : 0) + unit.tokens
    page[index] = unit.page
    needs[index] = unit.needs
    name[index] = unit.name
    block[index] = goesOn ? block[index - 1]! : index
    section[index] = isName(unit.block) ? index : unit.name === NONE ? firstOfPage : unit.name
    if (index > 0 && section[index] === section[index - 1]) link[index] = goesOn ? FADE.inBlock : FADE.betweenBlocks
    if (unit.block.kind !== "menu") pageSize[unit.page]!++
  })
  return { page, block, section, needs, name, link, pageSize }
}

/** Ends a fading match at zero: arithmetic on denormal numbers is many times slower. */
const fade = (strength: number, share: number): number => (strength > 0.01 ? strength * share : 0)

/** BM25's inverse document frequency. */
const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5))

/** Makes a function that adds one term's share to the units in and around which it is found. */
function spreader(
  features: Features,
  layout: Layout,
): (share: number, holders: ReadonlyArray<number>, titled: ReadonlyArray<number>) => void {
  const { page, block, section, needs, name, link, pageSize } = layout
  const count = page.length
  const own = new Uint8Array(count)
  const inBlock = new Uint8Array(count)
  const inSection = new Uint8Array(count)
  const above = new Float32Array(count)
  const earlier = new Float32Array(count)
  const inPage = new Int32Array(pageSize.length)
  const inTitle = new Uint8Array(pageSize.length)
  const f = { ...features }
  return (share, holders, titled) => {
    for (const array of [own, inBlock, inSection, inPage, inTitle]) array.fill(0)
    for (const at of titled) inTitle[at] = 1
    for (const unit of holders) {
      own[unit] = inBlock[block[unit]!] = inSection[section[unit]!] = 1
      inPage[page[unit]!]!++
    }
    for (let unit = 0, near = 0; unit < count; unit++) {
      const needed = needs[unit]!
      above[unit] = needed === NONE ? 0 : Math.max(own[needed]!, FADE.fromOwner * above[needed]!)
      earlier[unit] = near = fade(near, link[unit]!)
      near = Math.max(near, own[unit]!)
    }
    for (let unit = count - 1, later = 0; unit >= 0; unit--) {
      const at = page[unit]!
      const held = inPage[at]!
      if (held === 0 && inTitle[at] === 0) continue
      const here = own[unit]!
      const named = name[unit] === NONE ? 0 : own[name[unit]!]!
      const shown = Math.max(here, named, above[unit]!, TITLE_SHARE * inTitle[at]!)
      f.own[unit]! += share * here
      f.name[unit]! += share * named
      f.shown[unit]! += share * shown
      f.before[unit]! += share * Math.max(shown, earlier[unit]!)
      f.near[unit]! += share * Math.max(shown, earlier[unit]!, later)
      f.block[unit]! += share * Math.max(shown, inBlock[block[unit]!]!)
      f.section[unit]! += share * Math.max(shown, inSection[section[unit]!]!)
      f.title[unit]! += share * inTitle[at]!
      f.page[unit]! += (share * held) / (held + 0.5 + pageSize[at]! / 100)
      later = fade(Math.max(later, here), link[unit]!)
    }
  }
}

/** Adds the features that say what share of the query is found in and around each unit. */
export function* addCoverage(
  features: Features,
  units: ReadonlyArray<Unit>,
  { terms }: Query,
  { holders }: Matches,
  titles: Matches,
): Steps<void> {
  const layout = layoutOf(units)
  const size = layout.pageSize.reduce((sum, each) => sum + each, 0)
  const pauseIsDue = pacer()
  if (pauseIsDue(units.length)) yield
  const isMenu = (unit: number): boolean => units[unit]!.block.kind === "menu"
  const inText: Array<Array<number>> = []
  for (const all of holders) {
    // A menu says nothing about the text around it.
    inText.push(all.filter((unit) => !isMenu(unit)))
    if (pauseIsDue(all.length)) yield
  }
  const worth = terms.map(({ weight }, term) =>
    holders[term]!.length === 0 ? 0 : weight * rarity(inText[term]!.length, size),
  )
  const scale = USUAL_WORTH * (worth.reduce((sum, each) => sum + each, 0) / USUAL_WORTH) ** LENGTH_DISCOUNT
  const spread = spreader(features, layout)
  for (const [term, all] of holders.entries()) {
    if (all.length === 0) continue
    const share = worth[term]! / scale
    spread(share, inText[term]!, titles.holders[term]!)
    for (const unit of all) if (isMenu(unit)) features.own[unit]! += share
    if (pauseIsDue(3 * units.length)) yield
  }
}
