// OpenClaw draws a plugin's settings form from these three parts of its manifest.
import * as Redacted from "effect/Redacted"
import * as Struct from "effect/Struct"
import type { Backend } from "../../src/domain/backend/backend.ts"
import { type Shape, shapeOf } from "../../src/domain/input/shape.ts"
import { defaults } from "../../src/domain/settings/settings.ts"
import { WebSearch, webSearchDefaults } from "../../src/entries/openclaw/compat.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { formFields, formRows } from "../../src/ui/openclaw/form.ts"
import { settingsShape } from "./settings-shape.ts"

const { backends = {}, ...general } = settingsShape().properties ?? {}
const rows = Object.fromEntries(Object.entries(formFields).map(([name, field]) => [name, shapeOf(field)]))
const properties: Readonly<Record<string, Shape>> = { ...general, ...rows, backends, webSearch: shapeOf(WebSearch) }

const JSON_TYPES = ["null", "string", "number", "boolean", "array", "object"]
const secretInput = { type: ["string", "object"], anyOf: [{ type: "string" }, { type: "object" }] }

/**
 * One value that fails this schema would stop the whole host, so every value passes, and we judge it for each call.
 * The form draws the first branch, since it leaves out one that admits null. So only that branch may hold choices.
 */
const loosely = (drawn: object): object => ({ anyOf: [drawn, { type: JSON_TYPES }] })

/** + adds a list's first choice and saves it at once, so that one is blank. */
const rowOf = ({ type, enum: choices }: Shape): object => ({ type, ...(choices && { enum: ["", ...choices] }) })

/**
 * The form refuses a branch that holds choices itself, so they go one level down. Unless they are nullable, a few
 * choices are drawn as buttons, which can neither be unset nor fit their column.
 */
const menuOf = (choices: ReadonlyArray<string>): object => ({
  anyOf: [{ type: "string", enum: choices, nullable: true, enumIncludesNull: true }],
})

const drawn = ({ type, properties, items, anyOf, enum: choices }: Shape): object =>
  anyOf
    ? secretInput
    : {
        type,
        ...(choices && menuOf(choices)),
        ...(items && { items: rowOf(items) }),
        ...(properties && { properties: fields(properties) }),
      }

const fields = (shapes: Shape["properties"] = {}): object =>
  Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, loosely(drawn(shape))]))

const VENDOR_FIELDS = ["apiKey", "baseUrl", "allowKeyless", "usdPerThousand"]

/** A backend's `apiKey` is left undeclared, so that the form shows a saved one as an entry with a bin of its own. */
const drawnBackend = ({ id, direct }: Backend): object => {
  const own = backends.properties?.[id]?.properties ?? {}
  // `direct` is no vendor, so it has no key, endpoint or price.
  if (direct) return { type: "object", properties: fields(Struct.omit(own, VENDOR_FIELDS)) }
  return { type: "object", properties: fields(Struct.omit(own, ["apiKey"])), additionalProperties: secretInput }
}

const drawnBackends = builtInBackends.map((backend) => [backend.id, loosely(drawnBackend(backend))])

const LABELS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(builtInBackends.map(({ id, label = id }) => [id, label])),
  ...Object.fromEntries(
    formRows.map(({ name, field, backend: { id, label = id } }) => [
      name,
      `${label} ${field === "apiKey" ? "key" : "server"}`,
    ]),
  ),
  use: "Backends to use",
  allowKeyless: "Allow keyless",
  merge: "Merge backends",
  readTop: "Pages to read",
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
  backends: "Options and endpoints",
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

const keyHelp = ({ key, freeKey, signupUrl }: Backend): string =>
  [
    key?.variable && `Without one, ${key.variable} is read${key.onlyWhenNamed ? " once the backend is named" : ""}.`,
    signupUrl && `Get one at ${signupUrl}${freeKey ? ` (free: ${freeKey})` : ""}.`,
    "To change it, first choose Reset value in this row's ⋮ menu.",
  ]
    .filter(Boolean)
    .join(" ")

const HELP: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    formRows.map(({ name, field, backend }) => [
      name,
      field === "apiKey"
        ? keyHelp(backend)
        : "Its URL. Once any endpoint is set, only backends that these settings name are used.",
    ]),
  ),
  use: "Exactly these backends, in this order. With none chosen: those with a key, then the keyless ones.",
  backends:
    "A key that was saved here is listed under its backend's Custom entries, where its bin removes it alone. " +
    "Reset value in this row's ⋮ menu clears every backend here. Once any endpoint is set, only named backends are used.",
  budget: "In US dollars, by the UTC calendar. There is none unless set.",
  webSearch:
    "DeepSeek alone, with the settings of openclaw-plugin-deepseek-search. Replace its key under Settings → Search. " +
    "The key and endpoint also serve the provider searchlayer, unless DeepSeek has its own above.",
}

export const labelOf = (name: string): string =>
  LABELS[name] ??
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase())

const usual = {
  ...defaults,
  store: Redacted.value(defaults.store),
  webSearch: webSearchDefaults,
  backends: Object.fromEntries(builtInBackends.map(({ id, baseUrl }) => [id, { baseUrl }])),
}

// A switch with a placeholder is drawn as a choice, which can tell "not set" from "off".
function placeholderOf({ type, enum: choices }: Shape, value: unknown): string | undefined {
  if (type === "boolean") return value === undefined ? "Default" : `Default (${value ? "on" : "off"})`
  if (choices) return value === undefined ? "Default" : `Default (${value})`
  return typeof value === "string" || typeof value === "number" ? `${value}` : undefined
}

function hints({ properties = {} }: Shape, values: object, prefix = ""): Array<[string, object]> {
  return Object.entries(properties).flatMap(([name, field]) => {
    const value: unknown = Reflect.get(values, name)
    const hint = {
      label: labelOf(name),
      // The form draws the fields of an open object in one narrow column, which has room for labels alone.
      help: prefix === "" ? (HELP[name] ?? field.description) : undefined,
      placeholder: placeholderOf(field, value),
      // A Redis URL may hold a password. The host would take `maxTokens` for a secret by its name.
      sensitive: /apiKey$|^store$/i.test(name) ? true : name === "maxTokens" ? false : undefined,
      // The host then hides a password in the URL.
      tags: /baseUrl$/i.test(name) ? ["url-secret"] : undefined,
    }
    return [[prefix + name, hint], ...hints(field, value ?? {}, `${prefix}${name}.`)]
  })
}

const groups: Readonly<Record<string, ReadonlyArray<string>>> = {
  Backends: ["use", "allowKeyless", "merge", "hedge"],
  Keys: Object.keys(rows),
  "Spending and state": ["budget", "cacheTtlMinutes", "store", "audit"],
  "Each backend": ["backends"],
  "DeepSeek alone": ["webSearch"],
}
const answers = Object.keys(properties).filter((name) => !Object.values(groups).flat().includes(name))

export const form = {
  configGroups: Object.entries(groups)
    .toSpliced(2, 0, ["Answers", answers])
    .map(([title, names]) => ({ id: names[0], title, properties: names })),
  configSchema: {
    type: "object",
    properties: {
      ...fields(properties),
      backends: loosely({ type: "object", properties: Object.fromEntries(drawnBackends) }),
    },
  },
  uiHints: Object.fromEntries(hints({ properties }, usual)),
}
