import { writeFileSync } from "node:fs"
import { dshTools } from "../../src/entries/dsh/tool-list.ts"
import { mcpTools } from "../../src/entries/mcp/calls.ts"

/** What DSH and MCP clients are told of each tool, so that declaring the tools loads nothing of the program. */
export const writeCards = (): void => {
  for (const [entry, tools] of Object.entries({ dsh: dshTools, mcp: mcpTools })) {
    const cards = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters: parameters.jsonSchema(),
    }))
    writeFileSync(
      new URL(`../../src/entries/${entry}/tools.generated.json`, import.meta.url),
      `${JSON.stringify(cards, undefined, 2)}\n`,
    )
  }
}
