import type { Unit } from "./units.ts"

/** Stands where text was left out. */
export const GAP = "…"

/** A run of kept units, without the white space after it. */
interface Passage {
  readonly start: number
  readonly end: number
  readonly opensPage: boolean
  readonly closesPage: boolean
}

function writePage(text: string, passages: ReadonlyArray<Passage>): string {
  let written = ""
  let previous: Passage | undefined
  for (const passage of passages) {
    if (previous !== undefined) {
      const space = text.slice(previous.end, passage.start).includes("\n") ? "\n" : " "
      written += space + GAP + space
    } else if (!passage.opensPage) written = GAP + (text[passage.start - 1] === "\n" ? "\n" : " ")
    written += text.slice(passage.start, passage.end)
    previous = passage
  }
  if (previous === undefined || previous.closesPage) return written
  return written + (/^[ \t\r]*\n/.test(text.slice(previous.end)) ? "\n" : " ") + GAP
}

/** Each page's kept units, verbatim and in order. A gap that crosses lines gets a line of its own, as Markdown needs. */
export function writePages(texts: ReadonlyArray<string>, units: ReadonlyArray<Unit>, kept: Uint8Array): Array<string> {
  const passages = texts.map((): Array<Passage> => [])
  for (let index = kept.indexOf(1); index !== -1; index = kept.indexOf(1, index + 1)) {
    const { page, start, opens } = units[index]!
    while (kept[index + 1] === 1 && units[index + 1]!.page === page) index++
    const end = start + texts[page]!.slice(start, units[index]!.end).trimEnd().length
    passages[page]!.push({ start, end, opensPage: opens === "page", closesPage: units[index + 1]?.page !== page })
  }
  return texts.map((text, page) => writePage(text, passages[page]!))
}
