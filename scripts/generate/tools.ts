import { writeFileSync } from "node:fs"
import { withOldArguments } from "../../src/entries/dsh/compat.ts"
import { toolsOf } from "../../src/layers/tools/all.ts"

/** What DSH and MCP clients are told of each tool, so that declaring the tools loads nothing of the program. */
export const writeTools = (): void => {
  for (const entry of ["dsh", "mcp"] as const) {
    const tools = entry === "dsh" ? toolsOf(entry).map(withOldArguments) : toolsOf(entry)
    const declared = tools.map(({ name, description, parameters, readOnly, vendor }) => ({
      name,
      description,
      parameters: parameters.jsonSchema(),
      ...(entry === "mcp" && { readOnly, vendor }),
    }))
    writeFileSync(
      new URL(`../../src/entries/${entry}/tools.generated.json`, import.meta.url),
      `${JSON.stringify(declared, undefined, 2)}\n`,
    )
  }
}
