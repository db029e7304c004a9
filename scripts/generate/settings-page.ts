import { readFileSync, writeFileSync } from "node:fs"
import type { Shape } from "../../src/domain/input/shape.ts"
import { backendFields, defaults } from "../../src/domain/settings/settings.ts"
import { settingsShape } from "./settings-shape.ts"

const PAGE = "docs/settings.md"
const GENERATED = /(<!-- Generated from the Schema[^>]*-->\n)[^]*(<!-- End of the generated part. -->)/

const valuesOf = ({ type, enum: choices, anyOf, minimum, maximum }: Shape): string => {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ")
  if (anyOf) return "string, reference or list"
  if (minimum !== undefined) return maximum === undefined ? `${minimum} or more` : `${minimum} to ${maximum}`
  return type === "array" ? "list" : String(type)
}

const fieldsOf = ({ properties = {} }: Shape, prefix = ""): Array<readonly [string, Shape]> =>
  Object.entries(properties).flatMap(([name, shape]) =>
    shape.properties ? fieldsOf(shape, `${prefix}${name}.`) : [[prefix + name, shape] as const],
  )

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")

/** Writes the reference tables of the settings page. */
export const writeSettingsPage = (): void => {
  const fields = fieldsOf(settingsShape())
  const shown: Readonly<Record<string, unknown>> = { ...defaults, store: "sqlite" }
  const row = ([name, shape]: readonly [string, Shape]): Array<string> => [
    `\`${name}\``,
    valuesOf(shape),
    shape.description ?? "",
  ]
  const isCommon = (name: string): boolean => (name.split(".")[2] ?? "") in backendFields

  const general = fields
    .filter(([name]) => !name.startsWith("backends."))
    .map((field) => row(field).toSpliced(2, 0, field[0] in shown ? `\`${JSON.stringify(shown[field[0]])}\`` : ""))
  const common = fields
    .filter(([name]) => name.startsWith("backends.deepseek.") && isCommon(name))
    .map(([name, shape]) => row([name.replace("backends.deepseek.", ""), shape]))
  const own = fields.filter(([name]) => name.startsWith("backends.") && !isCommon(name)).map(row)

  const text = [
    "## General",
    table(["Setting", "Values", "Default", "Meaning"], general),
    "## Every backend: `backends.<id>`",
    table(["Setting", "Values", "Meaning"], common),
    "## Vendors' own options",
    table(["Setting", "Values", "Meaning"], own),
  ].join("\n\n")
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(GENERATED, (_, start, end) => `${start}\n${text}\n\n${end}`),
  )
}
