import * as Arr from "effect/Array"
import * as Redacted from "effect/Redacted"
import type { Backend } from "../backend/backend.ts"
import type { ApiKey, KeyReference, Policy } from "./settings.ts"

export interface Key {
  readonly value: Redacted.Redacted
  /** Where it came from, in words that can be shown: `DEEPSEEK_API_KEY`, `backends.exa.apiKey[1]`. */
  readonly source: string
}

/** A backend's usable keys, and why any other could not be used. */
export interface Keyring {
  readonly keys: ReadonlyArray<Key>
  readonly problems: ReadonlyArray<string>
  /** What to do about the problems, where setting the usual variable would not help. */
  readonly cure?: string | undefined
  /** The variable that names another endpoint, if the key in the usual one is left alone for that reason. */
  readonly leftAloneFor?: string | undefined
}

/** A key without what comes along when it is pasted: `Bearer `, quotes, spaces and invisible characters. */
export const bareKey = (pasted: string): string =>
  /^[\s\p{Cf}\p{Quotation_Mark}`]*(?:bearer\s[\s\p{Cf}\p{Quotation_Mark}`]*)?(.*[^\s\p{Cf}\p{Quotation_Mark}`])?/isu.exec(
    pasted,
  )?.[1] ?? ""

/** `$NAME` or `${NAME}`, also with `env:` as PowerShell and editors' MCP settings have it. */
const VARIABLE = /^\$(?:(?:env:)?([a-z_]\w*)|\{\s*(?:env:)?([a-z_]\w*)\s*\})$/i

/** What shells, templates and manuals put where a key belongs: `${…}`, `$(…)`, `%…%`, `{…}`, `<…>`. */
const PLACEHOLDER = /\$[{(]|^%\w+%$|^\{.*\}$|^<.*>$/

type GivenKey = Redacted.Redacted<string> | KeyReference

/** The keys and references in a setting. A blank key, as a form leaves, is none, and `$NAME` is that variable. */
export const givenKeys = (apiKey: ApiKey | undefined): Array<GivenKey> =>
  Arr.ensure(apiKey ?? []).flatMap((key): Array<GivenKey> => {
    if (!Redacted.isRedacted(key)) return [key]
    const text = bareKey(Redacted.value(key))
    const [, bare, braced] = VARIABLE.exec(text) ?? []
    const id = bare ?? braced
    return id ? [{ source: "env", id }] : text === "" ? [] : [key]
  })

/** A key as it will be sent, or why it cannot be. It is refused here if no header could carry it, since a client's error would repeat it. */
export const usableKey = (secret: Redacted.Redacted, source: string): Key | string | undefined => {
  const text = bareKey(Redacted.value(secret))
  if (text === "") return undefined
  if (VARIABLE.test(text) || PLACEHOLDER.test(text))
    return `the key in ${source} is a placeholder that nothing filled in; only apiKey takes one, as "\${NAME}"`
  return /^[\x21-\x7e]+$/.test(text)
    ? { value: Redacted.make(text), source }
    : `the key in ${source} holds a space or a character that no key has`
}

/** The setting that holds a backend's key, or is the one to put it in. */
export const keyPlaceOf = ({ id }: Backend, { keyPlaces }: Policy): string => keyPlaces?.[id] ?? `backends.${id}.apiKey`

/** How to give a backend a key, as a sentence. */
export const keyCure = ({ key, signupUrl }: Backend, place: string): string =>
  `Set ${key?.variable ? `${key.variable} or ` : ""}${place}${signupUrl ? ` (keys: ${signupUrl})` : ""}.${key?.hint ? ` ${key.hint}` : ""}`
