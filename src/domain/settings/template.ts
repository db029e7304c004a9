import * as Schema from "effect/Schema"
import type { Backend } from "../backend/backend.ts"
import { shapeOf } from "../input/shape.ts"
import { defaults, settingsSchema } from "./settings.ts"

/** A value to show where there is no default, or where the default teaches nothing. */
const EXAMPLES: Readonly<Record<string, unknown>> = {
  use: ["exa", "tavily"],
  includeDomains: ["example.com"],
  excludeDomains: ["example.net"],
  budget: { dailyUsd: 1, monthlyUsd: 10 },
  store: "sqlite",
}

const backendLines = ({ id, key, selfHosted, signupUrl }: Backend): Array<string> => {
  if (selfHosted) return [`    // "${id}": { "baseUrl": "http://localhost:8080" },`]
  if (key === undefined) return []
  const apiKey = `\${${key.variable ?? `${id.toUpperCase()}_API_KEY`}}`
  return [`    // "${id}": { "apiKey": "${apiKey}" },${signupUrl ? ` // ${signupUrl}` : ""}`]
}

/** A settings file that changes nothing, in which any setting's line works once its `//` is removed. */
export const settingsTemplate = (backends: ReadonlyArray<Backend>, schemaFile: string): string => {
  const values: Readonly<Record<string, unknown>> = { ...defaults, ...EXAMPLES }
  const general = Object.entries(shapeOf(settingsSchema(backends)).properties ?? {})
    .filter(([name]) => name !== "backends" && name in values)
    .flatMap(([name, { description }]) => [
      "",
      `  // ${description}`,
      `  // "${name}": ${JSON.stringify(values[name])},`,
    ])
  return [
    "// searchlayer's settings. All are optional: to use one, remove the // before it.",
    '// Then run "searchlayer doctor" to see which backend will answer.',
    "{",
    `  "$schema": "./${schemaFile}",`,
    "",
    '  // Paste a key as apiKey, or write "${NAME}" for the key in that environment variable.',
    '  "backends": {',
    ...backends.flatMap(backendLines),
    "  },",
    ...general,
    "}",
    "",
  ].join("\n")
}

/** The settings as JSON Schema, for editors. The two `allow` keywords tell VS Code that the file is not strict JSON. */
export const editorSchema = (backends: ReadonlyArray<Backend>): object => {
  const schema = settingsSchema(backends, { $schema: Schema.optionalKey(Schema.String) })
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "searchlayer settings",
    allowComments: true,
    allowTrailingCommas: true,
    ...Schema.toJsonSchemaDocument(schema, { onExcessProperty: "error" }).schema,
  }
}
