// OpenClaw's form gives a setting a wide field and a Reset only at the top level, and a saved key is read-only until it
// is reset. So each key, and each endpoint that has no default, is also a setting there, such as `tavilyApiKey`.
import { givenKeys } from "../../domain/settings/keys.ts"
import { type ApiKey, backendFields, type Overrides, type Policy } from "../../domain/settings/settings.ts"
import { builtInBackends } from "../../layers/backends/all.ts"

/** Each stands for `backends.<id>.<field>`, and wins over it. */
export const formRows = builtInBackends.flatMap((backend) => [
  ...(backend.selfHosted ? [{ backend, name: `${backend.id}BaseUrl`, field: "baseUrl" as const }] : []),
  ...(backend.key ? [{ backend, name: `${backend.id}ApiKey`, field: "apiKey" as const }] : []),
])

export const formFields: object = Object.fromEntries(formRows.map(({ name, field }) => [name, backendFields[field]]))

const hasKey = (value: unknown): boolean => givenKeys(value as ApiKey | undefined).length > 0

/** Decoded settings, with the form's rows put where they belong. */
export const withFormFields = (given: Overrides): Overrides & Pick<Policy, "keyPlaces"> => {
  const rest: Record<string, unknown> = { ...given }
  const backends = { ...given.backends }
  const keyPlaces: Record<string, string> = {}
  for (const { backend, name, field } of formRows) {
    const value = rest[name]
    delete rest[name]
    const isSet = field === "apiKey" ? hasKey(value) : value !== undefined
    // Messages name the form's row, unless the key in use is under `backends`.
    if (field === "apiKey" && (isSet || !hasKey(backends[backend.id]?.apiKey))) keyPlaces[backend.id] = name
    if (isSet) backends[backend.id] = { ...backends[backend.id], [field]: value }
  }
  return { ...rest, backends, keyPlaces }
}
