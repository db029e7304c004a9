// Generates what OpenClaw must know before the program is loaded: the manifest, and the tools' descriptions.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Redacted from "effect/Redacted"
import packageJson from "../../package.json" with { type: "json" }
import { type Shape, shapeOf } from "../../src/domain/input/shape.ts"
import { defaults } from "../../src/domain/settings/settings.ts"
import { commandCard, PLUGIN_ID, providerIds } from "../../src/entries/openclaw/host.ts"
import { searchParameters } from "../../src/entries/openclaw/search.ts"
import { WebSearch, webSearchDefaults } from "../../src/entries/openclaw/settings.ts"
import { partParameters } from "../../src/entries/openclaw/tools.ts"
import { toolsOf } from "../../src/layers/tools/all.ts"
import { settingsShape } from "./settings-shape.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"

const tools = toolsOf("openclaw")

const description = "Web search that keeps answering and wastes no context."

const properties = { ...settingsShape().properties, webSearch: shapeOf(WebSearch) }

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
  allowKeyless: "Allow keyless",
  merge: "Merge backends",
  hedge: "Hedge slow requests",
  count: "Results",
  maxResults: "Results",
  maxTokens: "Token budget",
  timeoutSeconds: "Timeout (s)",
  cacheTtlMinutes: "Cache (min)",
  includeDomains: "Only these sites",
  excludeDomains: "Never these sites",
  budget: "Spending caps",
  dailyUsd: "Per day",
  monthlyUsd: "Per month",
  backends: "Keys and endpoints",
  apiKey: "API key",
  baseUrl: "Endpoint",
  ratePerSecond: "Calls a second",
  usdPerThousand: "USD per 1,000",
  needContent: "Page text",
  localization: "Region IP",
  maxAgeHours: "Max age (h)",
  safesearch: "Safe search",
  webSearch: "Provider deepseek-search",
}

const HELP: Readonly<Record<string, string>> = {
  backends:
    "Open a backend to give it a key. Without one, its usual variable is read, such as DEEPSEEK_API_KEY. " +
    "Once any endpoint is set, only backends that these settings name are used.",
  budget: "In US dollars, by the UTC calendar. There is none unless set.",
  webSearch:
    "DeepSeek alone, with the settings of openclaw-plugin-deepseek-search. " +
    "The key and endpoint also serve the provider searchlayer, unless DeepSeek has its own under Backends.",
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
function placeholderOf({ type, enum: choices }: Shape, value: unknown): string | undefined {
  if (type === "boolean") return value === undefined ? "Default" : `Default (${value ? "on" : "off"})`
  return typeof value === "string" || typeof value === "number" ? `${value}` : choices?.join(", ")
}

function helpOf({ description, enum: own, items }: Shape): string | undefined {
  const choices = own ?? items?.enum
  return choices ? `${description} Choose from: ${choices.join(", ")}.` : description
}

function hints({ properties = {} }: Shape, values: object, prefix = ""): Array<[string, object]> {
  return Object.entries(properties).flatMap(([name, field]) => {
    const value: unknown = Reflect.get(values, name)
    const hint = {
      label: labelOf(name),
      // The form draws the fields of an open object in one narrow column, which has room for labels alone.
      help: prefix === "" ? (HELP[name] ?? helpOf(field)) : undefined,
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
  "DeepSeek alone": ["webSearch"],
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
  configSchema: { type: "object", properties: fields(properties) },
  uiHints: Object.fromEntries(hints({ properties }, usual)),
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
  "src/entries/openclaw/tools.generated.json": `${JSON.stringify(cards, null, 2)}\n`,
}

export function writeManifest(): void {
  for (const [path, text] of Object.entries(manifestFiles))
    writeFileSync(join(import.meta.dirname, "../..", path), text)
}

if (import.meta.main) writeManifest()
