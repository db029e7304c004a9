import { writeFileSync } from "node:fs"
import { dshTools } from "../../src/entries/dsh/tool-list.ts"

/** What DSH is told of each tool when the plugin loads. */
export const writeDshCards = (): void => {
  const cards = dshTools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters: parameters.jsonSchema(),
  }))
  writeFileSync(
    new URL("../../src/entries/dsh/cards.json", import.meta.url),
    `${JSON.stringify(cards, undefined, 2)}\n`,
  )
}
