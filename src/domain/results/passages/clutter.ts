import { isFrame, type Unit } from "./units.ts"

/** Text of the page's own. */
export const CONTENT = 0
/** The best copy of text that several pages share, such as a cookie notice: kept for a match, not as a page's start. */
export const SHARED = 1
export const MENU = 2
/** Any other copy of repeated text. It is never kept. */
const REPEAT = 3
/** White space, or a fence or a header that comes only with its code or rows. */
const EMPTY = 4

/** Within one page, shorter text recurs for good reason: "Default: none." */
const MIN_REPEAT_TOKENS = 8

/** What each unit is worth apart from its score: one of the constants above, which go from most to least. */
export function classify(texts: ReadonlyArray<string>, units: ReadonlyArray<Unit>, scores: Float64Array): Uint8Array {
  const classes = new Uint8Array(units.length)
  const bestCopies = new Map<string, number>()
  units.forEach((unit, index) => {
    const wording = texts[unit.page]!.slice(unit.start, unit.end).trim()
    if (wording === "" || isFrame(unit, index)) classes[index] = EMPTY
    else if (unit.kind === "menu") classes[index] = MENU
    if (classes[index] === EMPTY || unit.kind === "heading") return
    const rival = bestCopies.get(wording)
    if (rival === undefined) return void bestCopies.set(wording, index)
    const samePage = units[rival]!.page === unit.page
    if (samePage && unit.tokens < MIN_REPEAT_TOKENS) return
    const [best, other] = scores[index]! > scores[rival]! ? [index, rival] : [rival, index]
    if (classes[best] === CONTENT && (!samePage || classes[other] === SHARED)) classes[best] = SHARED
    classes[other] = REPEAT
    if (best === index) bestCopies.set(wording, index)
  })
  restoreMirroredPages(texts, units, classes)
  return classes
}

/** A page that is mostly shared was mirrored by another, and the shared text is its content. */
function restoreMirroredPages(texts: ReadonlyArray<string>, units: ReadonlyArray<Unit>, classes: Uint8Array): void {
  const sharedLead = new Float64Array(texts.length)
  units.forEach(({ page, tokens }, index) => {
    if (classes[index] === SHARED) sharedLead[page]! += tokens
    else if (classes[index] === CONTENT) sharedLead[page]! -= tokens
  })
  units.forEach(({ page }, index) => {
    if (classes[index] === SHARED && sharedLead[page]! > 0) classes[index] = CONTENT
  })
}
