import type { Block } from "../markdown/blocks.ts"
import { fragmentOf, isOnPage, linksIn, plainOf } from "../markdown/inline.ts"
import { isName, labelOf, lettersOf, type Structure } from "../markdown/structure.ts"
import { pacer, type Steps } from "../steps.ts"
import { decodeFragment, slugOf } from "./fragments.ts"

/** A part of a page that has a name. */
export interface Section {
  readonly block: Block
  readonly title: string
  /** A short, readable fragment that leads to it and to no other section. */
  readonly fragment: string
  /** It holds more than menus. */
  readonly hasText: boolean
}

export interface Sections {
  readonly all: ReadonlyArray<Section>
  /** By the page's own anchors, by the slugs of its headings, and by the sections' fragments. */
  readonly byFragment: ReadonlyMap<string, Block>
}

const MAX_FRAGMENT_CHARS = 56

/** A title without its number and its parameters: "3.1. fs.cp(src, dest)" gives "fs.cp". */
const shortNameOf = (title: string): string =>
  title
    .replace(/^(?:\d+\.)+\d* (?=\S)/, "")
    .replace(/(?<=.) ?[(（[<=].*/, "")
    .replace(/[^\p{L}\p{M}\p{N}_.\s/:-]|\.$/gu, "")
    .replace(/[\s/:]+/g, " ")
    .replace(/^(?=.{57})(.{20,56}) .*/, "$1")
    .slice(0, MAX_FRAGMENT_CHARS)
    .toWellFormed()
    .trim()
    .replaceAll(" ", "-")

export function* sectionsOf(page: Structure): Steps<Sections> {
  const byFragment = new Map<string, Block>()
  const repeats = new Map<string, number>()
  /** The name, or with a number after it if another block has it. */
  const claim = (name: string, block: Block): string => {
    let fragment = name
    while ((byFragment.get(fragment) ?? block) !== block) {
      repeats.set(name, (repeats.get(name) ?? 0) + 1)
      fragment = `${name}-${repeats.get(name)}`
    }
    byFragment.set(fragment, block)
    return fragment
  }
  const pauseIsDue = pacer()
  const titled: Array<{ block: Block; title: string }> = []
  for (const block of page.blocks)
    if (block.anchor !== undefined && !byFragment.has(block.anchor)) byFragment.set(block.anchor, block)
  for (const block of page.blocks.filter(isName)) {
    const title = labelOf(page, block).replace(/[`*]/g, "").trim()
    titled.push({ block, title })
    if (block.kind === "heading") claim(slugOf(title), block)
    if (pauseIsDue(500)) yield
  }
  const withText = new Set<Block>()
  for (const block of page.blocks) {
    if (block.kind === "menu" || block.kind === "break" || isName(block)) continue
    for (let owner = block.owner; owner !== undefined && !withText.has(owner); owner = owner.owner) withText.add(owner)
  }
  const all: Array<Section> = []
  for (const { block, title } of titled) {
    all.push({ block, title, fragment: claim(shortNameOf(title) || "section", block), hasText: withText.has(block) })
    if (pauseIsDue(500)) yield
  }
  return { all, byFragment }
}

/** What the page's own links to the fragment call it, as its table of contents does. */
function linkTextsOf({ text, dialect }: Structure, fragment: string): Array<string> {
  const texts: Array<string> = []
  for (
    let at = text.indexOf(`#${fragment})`);
    at !== -1 && texts.length < 10;
    at = text.indexOf(`#${fragment})`, at + 1)
  ) {
    const link = linksIn(text.slice(Math.max(0, at - 600), at + fragment.length + 2)).at(-1)
    const leadsThere = link !== undefined && isOnPage(link.target, dialect) && fragmentOf(link.target) === fragment
    texts.push(leadsThere ? plainOf(link.text, dialect) : "")
  }
  return texts
}

/** The block that a fragment names. Vendors' Markdown has lost most anchors, so it is also looked for by its words. */
export function* findFragment(
  page: Structure,
  { all, byFragment }: Sections,
  typed: string,
): Steps<{ block: Block; isGuess: boolean } | undefined> {
  const fragment = decodeFragment(typed)
  const exact = byFragment.get(fragment) ?? byFragment.get(typed) ?? byFragment.get(encodeURI(fragment.toWellFormed()))
  if (exact !== undefined) return { block: exact, isGuess: false }
  const byLetters = new Map<string, Block>()
  const pauseIsDue = pacer()
  for (const [name, block] of [...all.map(({ title, block }) => [title, block] as const), ...byFragment]) {
    const letters = lettersOf(name)
    if (letters !== "" && !byLetters.has(letters)) byLetters.set(letters, block)
    if (pauseIsDue(200)) yield
  }
  // Sites put words before a name, as in "GUC-WORK-MEM" and "user-content-usage".
  const words = fragment.split(/[^\p{L}\p{N}]+/u).slice(-12)
  const endings = words.map((_, at) => words.slice(at).join("")).filter((ending) => ending.length >= 3)
  const named = (names: ReadonlyArray<string>): Block | undefined =>
    names.map((name) => byLetters.get(lettersOf(name))).find((block) => block !== undefined)
  // A heading may link to itself by a part of its text.
  const linksThere = ({ block }: Section): boolean => page.text.slice(block.start, block.end).includes(`#${typed})`)
  const spelt = named([fragment, ...linkTextsOf(page, typed)]) ?? all.find(linksThere)?.block
  const block = spelt ?? named(endings)
  return block && { block, isGuess: spelt === undefined }
}

export function isWithin(block: Block, owner: Block): boolean {
  return block === owner || (block.owner !== undefined && isWithin(block.owner, owner))
}

/** Where the section that starts at a block ends. A block that is no heading or term runs to the end of the one that it is in. */
export function sectionEnd({ text, blocks }: Structure, block: Block): number {
  let name: Block | undefined = block
  while (name !== undefined && !isName(name)) name = name.owner
  const ends = (each: Block): boolean => (name === undefined ? each.kind === "heading" : !isWithin(each, name))
  return blocks.find((each) => each.start > block.start && ends(each))?.start ?? text.length
}
