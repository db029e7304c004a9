import { existsSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { editorSchema, settingsTemplate } from "../../domain/settings/template.ts"
import { configPath } from "../../layers/app/standalone.ts"
import { builtInBackends } from "../../layers/backends/all.ts"
import { codeOf, withPrivate } from "../../layers/store/files.ts"
import type { Terminal } from "../../ui/terminal/terminal.ts"

const SCHEMA_FILE = "searchlayer.schema.json"

/** Writes a file for its owner alone, and gives the system's error code if that fails. */
const write = (path: string, flags: "w" | "wx", text: string): string | undefined => {
  try {
    withPrivate(path, flags, (file) => writeFileSync(file, text))
    return undefined
  } catch (error) {
    return codeOf(error)
  }
}

/** Writes a settings file unless there is one, and this version's JSON Schema beside it. It gives the exit status. */
export const init = (config: string | undefined, asJson: boolean, { out, err }: Terminal): number => {
  const path = configPath(config)
  const schemaPath = join(dirname(path), SCHEMA_FILE)
  const fail = (message: string): number => {
    if (asJson) out(JSON.stringify({ error: { _tag: "StoreFailure", message }, attempts: [] }))
    else err(message)
    return 1
  }
  if (path === schemaPath) return fail(`${SCHEMA_FILE} is the name of the schema. Give the settings another.`)

  const code =
    write(schemaPath, "w", `${JSON.stringify(editorSchema(builtInBackends), undefined, 2)}\n`) ??
    write(path, "wx", settingsTemplate(builtInBackends, SCHEMA_FILE))
  if (code !== undefined) {
    return fail(
      code === "EEXIST" && existsSync(schemaPath)
        ? `${path} exists already, and was left as it is. For an editor's help, it can have "$schema": "./${SCHEMA_FILE}".`
        : `${path} cannot be written (${code}). Name another place with --config FILE.`,
    )
  }
  out(asJson ? JSON.stringify({ path, schemaPath }) : `Wrote ${path}. Edit it, and then run "searchlayer doctor".`)
  return 0
}
