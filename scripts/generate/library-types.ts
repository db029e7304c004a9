import { writeFileSync } from "node:fs"
import * as Schema from "effect/Schema"
import { type Shape, shapeOf } from "../../src/domain/input/shape.ts"
import { backendFields, generalFields } from "../../src/domain/settings/settings.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { toolsOf } from "../../src/layers/tools/all.ts"

const union = (choices: ReadonlyArray<unknown>): string =>
  choices.map((choice) => JSON.stringify(choice)).join(" | ") || "never"

const block = (lines: ReadonlyArray<string>): string =>
  lines.length === 0 ? "{}" : `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`

const member = (description: string | undefined, line: string): string =>
  `${description ? `/** ${description} */\n` : ""}readonly ${line}`

const typeOf = ({ type, enum: choices, anyOf, items, properties = {} }: Shape): string => {
  if (choices) return union(choices)
  if (anyOf) return anyOf.map(typeOf).join(" | ")
  if (items) return `ReadonlyArray<${typeOf(items)}>`
  if (type === undefined) throw new Error("A setting's JSON Schema has no type.")
  if (type !== "object") return type === "integer" ? "number" : String(type)
  return block(
    Object.entries(properties).map(([name, shape]) =>
      member(shape.description, `${name}?: ${typeOf(shape)} | undefined`),
    ),
  )
}

// The JSON Schema of an empty struct has no type.
const structOf = (fields: Schema.Struct.Fields = {}): string =>
  typeOf({ ...shapeOf(Schema.Struct(fields)), type: "object" })

/** The settings and the tools' names as plain types, whose comments an editor shows as it completes them. */
export const writeLibraryTypes = (): void => {
  // A secret's type depends on the entry.
  const { apiKey: _apiKey, ...common } = backendFields
  const { store: _store, ...general } = generalFields
  const vendors = builtInBackends.map(({ id, options }) => member(undefined, `${id}: ${structOf(options)}`))
  const closed = builtInBackends.map(({ id, settingsOnly = [] }) => member(undefined, `${id}: ${union(settingsOnly)}`))
  const tools = Map.groupBy(toolsOf("library"), ({ vendor }) => vendor ?? "web")
  const names = [...tools].map(([group, each]) => member(undefined, `${group}: ${union(each.map(({ name }) => name))}`))
  const text = [
    '// Generated from the Schemas and records by "npm run bundle". Do not edit.',
    `export type GeneralSettings = ${structOf(general)}`,
    `/** The settings that every backend has. */\nexport type CommonSettings = ${structOf(common)}`,
    `/** Each built-in backend's own options. */\nexport type VendorSettings = ${block(vendors)}`,
    `/** Those of them that a call may not change. */\nexport type SettingsOnly = ${block(closed)}`,
    `/** The library's tools, by toolkit. */\nexport type ToolNames = ${block(names)}`,
  ].join("\n\n")
  writeFileSync(new URL("../../src/domain/settings/types.generated.ts", import.meta.url), `${text}\n`)
}
