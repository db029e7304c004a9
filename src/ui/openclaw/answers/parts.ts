import { headOf } from "../../../domain/text/clean.ts"
import { UNTRUSTED } from "../../../layers/tools/render.ts"
import { largestWithin, shownSize } from "./allowance.ts"

/** With its heading, a part stays under the host's smallest limit of 16,000 characters. */
const PART_ALLOWANCE = 15_000

/** A line too long for a part, as several. Only web text gets so long, and each piece of it stays quoted. */
const pieces = (line: string): Array<string> => {
  const found: Array<string> = []
  for (let rest = line; rest !== "";) {
    const head =
      largestWithin(PART_ALLOWANCE / 5, (characters) => headOf(rest, characters), shownSize) || rest.slice(0, 2)
    const space = head.length < rest.length ? head.lastIndexOf(" ") + 1 : 0
    const piece = space > head.length / 2 ? head.slice(0, space) : head
    found.push(found.length === 0 ? piece : `> ${piece}`)
    rest = rest.slice(piece.length)
  }
  return found
}

/** A tool's text in parts that the host passes on whole. Each part marks its web text as untrusted. */
export const partsOf = (text: string): Array<string> => {
  if (shownSize(text) <= PART_ALLOWANCE) return [text]
  const parts: Array<string> = []
  let [part, size] = [[] as Array<string>, 0]
  for (const line of text.split("\n").flatMap((each) => (shownSize(each) > PART_ALLOWANCE / 2 ? pieces(each) : each))) {
    if (size + shownSize(line) > PART_ALLOWANCE) {
      parts.push(part.join("\n"))
      ;[part, size] = [[UNTRUSTED], 0]
    }
    part.push(line)
    size += shownSize(line)
  }
  return [...parts, part.join("\n")]
}
