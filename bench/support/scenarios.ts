// What the fake vendors do. The same query gets the same rows, whoever asks and whichever vendor answers.
import { rows, type Behaviour, type Recorded, type Row, type Vendor } from "../../test/support/upstream.ts"
import { prose } from "./prose.ts"
import { chance } from "./random.ts"
import { times } from "./stats.ts"

type Scenario<Input> = (input: Input) => (vendor: Vendor) => Behaviour

/** A reply's text, in all, and the results or pages that share it. */
export interface Size {
  readonly characters: number
  readonly rows: number
}

function rowsOf({ characters, rows: count }: Size, { operation, query, urls }: Recorded): Row[] {
  const seed = `${query} ${urls.join(" ")}`
  const folder = urls[0] ?? `https://www.example.com/${chance(seed).toString(36).slice(2)}`
  const addresses = operation === "read" ? urls : times(count, (rank) => `${folder}/${rank + 1}`)
  return addresses.map((url) => ({
    url,
    title: prose(40, `title ${url}`).replaceAll("\n", " "),
    text: prose(characters / addresses.length, url),
    date: "2026-11-03T00:00:00.000Z",
  }))
}

const answer = (size: Size = { characters: 2500, rows: 5 }): Behaviour => rows((request) => rowsOf(size, request))

const instant: Scenario<Size | undefined> = (size) => () => answer(size)

export const scenarios = { instant }
