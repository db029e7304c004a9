// Generates what OpenClaw must know before the program is loaded: the manifest, and the tools' descriptions.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Redacted from "effect/Redacted"
import packageJson from "../../package.json" with { type: "json" }
import { type Shape, shapeOf } from "../../src/domain/mend.ts"
import { defaults } from "../../src/domain/settings.ts"
import { commandCard, PLUGIN_ID, providerIds } from "../../src/entries/openclaw/host.ts"
import { searchParameters } from "../../src/entries/openclaw/search.ts"
import { WebSearch, webSearchDefaults } from "../../src/entries/openclaw/settings.ts"
import { partParameters, tools } from "../../src/entries/openclaw/tools.ts"
import { settingsShape } from "../../src/entries/shared/settings-shape.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"

const description = "Web search that keeps answering and wastes no context."

const ours = settingsShape()
const shape: Shape = {
  ...ours,
  properties: {
    ...ours.properties,
    webSearch: {
      ...shapeOf(WebSearch),
      description:
        "For the provider deepseek-search. Its key and endpoint also serve searchlayer, unless DeepSeek has its own above.",
    },
  },
}

const JSON_TYPES = ["null", "string", "number", "boolean", "array", "object"]
const secretInput = { type: ["string", "object"], anyOf: [{ type: "string" }, { type: "object" }] }

/**
 * One value that fails this schema would stop the whole host, so every value passes, and we judge it for each call.
 * The form draws the first branch: it leaves out one that admits null.
 */
const loosely = ({ type, properties, items, anyOf }: Shape): object => ({
  anyOf: [
    anyOf
      ? secretInput
      : { type, ...(items && { items: { type: items.type } }), ...(properties && { properties: fields(properties) }) },
    { type: JSON_TYPES },
  ],
})

const fields = (properties: Shape["properties"] = {}): object =>
  Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, loosely(field)]))

const LABELS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(builtInBackends.map(({ id, label = id }) => [id, label])),
  use: "Backends to use",
  allowKeyless: "Allow keyless calls",
  merge: "Merge backends",
  hedge: "Hedge slow requests",
  count: "Results",
  maxResults: "Results",
  maxTokens: "Token budget",
  timeoutSeconds: "Timeout (seconds)",
  cacheTtlMinutes: "Cache life (minutes)",
  includeDomains: "Only these sites",
  excludeDomains: "Never these sites",
  budget: "Spending caps",
  dailyUsd: "Daily cap (USD)",
  monthlyUsd: "Monthly cap (USD)",
  backends: "Keys and endpoints",
  apiKey: "API key",
  baseUrl: "Endpoint",
  ratePerSecond: "Requests a second",
  usdPerThousand: "Price (USD per 1,000)",
  needContent: "Page text",
  maxAgeHours: "Oldest copy (hours)",
  safesearch: "Safe search",
  webSearch: "DeepSeek Search",
}

const labelOf = (name: string): string =>
  LABELS[name] ??
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase())

const usual = {
  ...defaults,
  store: Redacted.value(defaults.store),
  webSearch: webSearchDefaults,
  backends: Object.fromEntries(
    builtInBackends.map(({ id, key, baseUrl }) => [id, { apiKey: key?.variable, baseUrl, enabled: true }]),
  ),
}

// A switch with a placeholder is drawn as a choice, which can tell "not set" from "off".
function placeholderOf({ type }: Shape, value: unknown): string | undefined {
  if (type === "boolean") return value === undefined ? "Default" : `Default (${value ? "on" : "off"})`
  return typeof value === "string" || typeof value === "number" ? `${value}` : undefined
}

function hints({ properties = {} }: Shape, values: object, prefix = ""): Array<[string, object]> {
  return Object.entries(properties).flatMap(([name, field]) => {
    const value: unknown = Reflect.get(values, name)
    const choices = field.enum ?? field.items?.enum
    const hint = {
      label: labelOf(name),
      help:
        [field.description, choices && `Choose from: ${choices.join(", ")}.`].filter(Boolean).join(" ") || undefined,
      placeholder: placeholderOf(field, value),
      // A Redis URL may hold a password. The host would take `maxTokens` for a secret by its name.
      sensitive: name === "apiKey" || name === "store" ? true : name === "maxTokens" ? false : undefined,
    }
    return [[prefix + name, hint], ...hints(field, value ?? {}, `${prefix}${name}.`)]
  })
}

const groups = {
  Backends: ["backends", "use", "allowKeyless", "merge", "hedge"],
  Answers: ["count", "maxTokens", "timeoutSeconds", "includeDomains", "excludeDomains"],
  "Spending and state": ["budget", "cacheTtlMinutes", "store", "audit"],
  "The provider deepseek-search": ["webSearch"],
}

export const manifest = {
  id: PLUGIN_ID,
  name: "searchlayer",
  description,
  version: packageJson.version,
  activation: { onStartup: true },
  contracts: { webSearchProviders: providerIds, tools: tools.map(({ name }) => name) },
  toolMetadata: Object.fromEntries(tools.map(({ name }) => [name, { profiles: ["coding", "full"] }])),
  cliCommands: [commandCard],
  // The host keeps a variable that is declared here out of a working directory's `.env`.
  setup: {
    providers: [
      {
        id: "searchlayer",
        envVars: builtInBackends.flatMap(({ key }) => [key?.variable ?? [], key?.relayVariable ?? []].flat()),
      },
      { id: "deepseek-search", envVars: ["DEEPSEEK_API_KEY"] },
    ],
  },
  // With an owner, a reference that cannot be resolved does not stop the gateway.
  configContracts: {
    secretInputs: {
      paths: ["webSearch.apiKey", "backends.*.apiKey", "backends.*.apiKey.*"].map((path) => ({
        path,
        expected: "string",
        ownerKind: "capability",
      })),
    },
  },
  configGroups: Object.entries(groups).map(([title, properties]) => ({ id: properties[0], title, properties })),
  configSchema: { type: "object", properties: fields(shape.properties) },
  uiHints: Object.fromEntries(hints(shape, usual)),
}

const cards = {
  description,
  searchParameters: searchParameters.jsonSchema(),
  tools: tools.map((tool) => {
    const own = tool.parameters.jsonSchema()
    return {
      name: tool.name,
      label: labelOf(tool.name.replace("_", " ")),
      description: tool.description,
      parameters: { ...own, properties: { ...own.properties, ...partParameters.jsonSchema().properties } },
    }
  }),
}

/** Each generated file's text, by its path in the checkout. */
export const manifestFiles: Readonly<Record<string, string>> = {
  "openclaw.plugin.json": `${JSON.stringify(manifest, null, 1)}\n`,
  "src/entries/openclaw/cards.json": `${JSON.stringify(cards, null, 2)}\n`,
}

export function writeManifest(): void {
  for (const [path, text] of Object.entries(manifestFiles))
    writeFileSync(join(import.meta.dirname, "../..", path), text)
}

if (import.meta.main) writeManifest()
