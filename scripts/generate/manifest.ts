// Generates what OpenClaw must know before the program is loaded: the manifest, and the tools' descriptions.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import packageJson from "../../package.json" with { type: "json" }
import { shapeOf } from "../../src/domain/input/shape.ts"
import { rootCommand, PLUGIN_ID, providerIds } from "../../src/entries/openclaw/host.ts"
import { searchParameters } from "../../src/entries/openclaw/search.ts"
import { partParameters } from "../../src/ui/openclaw/answers/tools.ts"
import { toolsOf } from "../../src/layers/tools/all.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { deepseek } from "../../src/layers/backends/deepseek.ts"
import { formRows } from "../../src/ui/openclaw/form.ts"
import { form, labelOf } from "./openclaw-form.ts"

const tools = toolsOf("openclaw")

const description = "Web search that keeps answering and wastes no context."

// OpenClaw lists a plugin by its id when its name is the package's.
const name = "searchlayer web search"

const keyRows = formRows.filter(({ field }) => field === "apiKey").map((row) => row.name)

/** Every variable that a backend's key or endpoint is read from, on any of its sites. */
const variables = builtInBackends.flatMap((backend) => {
  const choices = Object.entries(backend.options ?? {}).flatMap(([option, field]) =>
    (shapeOf(field).enum ?? []).map((choice) => ({ [option]: choice })),
  )
  const keys = [backend.key, ...choices.map((options) => backend.variant?.(options).key)]
  return keys.flatMap((key) => [key?.variable ?? [], key?.otherVariables ?? [], key?.endpointVariables ?? []].flat())
})

export const manifest = {
  id: PLUGIN_ID,
  name,
  description,
  version: packageJson.version,
  activation: { onStartup: true },
  contracts: { webSearchProviders: providerIds, tools: tools.map(({ name }) => name) },
  toolMetadata: Object.fromEntries(tools.map(({ name }) => [name, { profiles: ["coding", "full"] }])),
  cliCommands: [rootCommand],
  // The host keeps a variable that is declared here out of a working directory's `.env`.
  setup: {
    providers: [
      {
        id: "searchlayer",
        envVars: [...new Set(variables)],
      },
      { id: "deepseek-search", envVars: [deepseek.key?.variable] },
    ],
  },
  // With an owner, a reference that cannot be resolved does not stop the gateway.
  configContracts: {
    secretInputs: {
      paths: [...keyRows, "webSearch.apiKey", "backends.*.apiKey", "backends.*.apiKey.*"].map((path) => ({
        path,
        expected: "string",
        ownerKind: "capability",
      })),
    },
  },
  ...form,
}

const declared = {
  name,
  description,
  deepseek: {
    baseUrl: deepseek.baseUrl,
    signupUrl: deepseek.signupUrl,
    variable: deepseek.key?.variable,
    endpointVariables: deepseek.key?.endpointVariables,
  },
  searchParameters: searchParameters.jsonSchema(),
  tools: tools.map((tool) => {
    const own = tool.parameters.jsonSchema()
    const vendor = builtInBackends.find(({ id }) => id === tool.vendor)
    return {
      name: tool.name,
      vendor: vendor && { id: vendor.id, variable: vendor.key?.variable },
      label: labelOf(tool.name.replace("_", " ")),
      description: tool.description,
      parameters: { ...own, properties: { ...own.properties, ...partParameters.jsonSchema().properties } },
    }
  }),
}

/** Each generated file's text, by its path in the checkout. */
export const manifestFiles: Readonly<Record<string, string>> = {
  "openclaw.plugin.json": `${JSON.stringify(manifest, null, 1)}\n`,
  "src/entries/openclaw/declared.generated.json": `${JSON.stringify(declared, null, 2)}\n`,
}

export function writeManifest(): void {
  for (const [path, text] of Object.entries(manifestFiles))
    writeFileSync(join(import.meta.dirname, "../..", path), text)
}

if (import.meta.main) writeManifest()
