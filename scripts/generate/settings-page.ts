import { readFileSync, writeFileSync } from "node:fs"
import type { Shape } from "../../src/domain/input/shape.ts"
import { backendFields, defaults } from "../../src/domain/settings/settings.ts"
import { settingsShape } from "./settings-shape.ts"

const PAGE = "docs/settings.md"
const GENERATED = /(<!-- Generated from the Schema[^>]*-->\n)[^]*(<!-- End of the generated part. -->)/

type Field = readonly [name: string, shape: Shape]

const fieldsOf = ({ properties = {} }: Shape, prefix = ""): Array<Field> =>
  Object.entries(properties).flatMap(([name, shape]) =>
    shape.properties ? fieldsOf(shape, `${prefix}${name}.`) : [[prefix + name, shape] as const],
  )

/** Its description, and the choices or the range that the description does not give. */
const meaningOf = ({ description = "", enum: choices, minimum, maximum }: Shape): string => {
  const values = choices ?? (maximum === undefined ? [] : [minimum, maximum])
  if (values.every((value) => description.includes(String(value)))) return description
  return `${description.replace(/\.$/, "")} (${values.join(choices ? ", " : " to ")}).`
}

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")

const row = ([name, shape]: Field): Array<string> => [`\`${name}\``, meaningOf(shape)]

/** Writes the reference tables of the settings page. */
export const writeSettingsPage = (): void => {
  const { backends = {}, ...general } = settingsShape().properties ?? {}
  const shown: Readonly<Record<string, unknown>> = { ...defaults, store: "sqlite" }
  const withDefault = (field: Field): Array<string> => row(field).toSpliced(1, 0, String(shown[field[0]] ?? ""))
  const [anyBackend = {}] = Object.values(backends.properties ?? {})
  const isCommon = ([name]: Field): boolean => (name.split(".").at(-1) ?? "") in backendFields

  const text = [
    table(["Setting", "Default", "Meaning"], fieldsOf({ properties: general }).map(withDefault)),
    "### Every backend",
    table(["In `backends.<id>`", "Meaning"], fieldsOf(anyBackend).filter(isCommon).map(row)),
    "### Vendors' own options",
    table(
      ["In `backends`", "Meaning"],
      fieldsOf(backends)
        .filter((field) => !isCommon(field))
        .map(row),
    ),
  ].join("\n\n")
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(GENERATED, (_, start, end) => `${start}\n${text}\n\n${end}`),
  )
}
