import { existsSync, lstatSync, readFileSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import * as Json5 from "effect/encoding/Json5"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { Backend } from "../domain/backend/backend.ts"
import { InvalidSettings } from "../domain/errors.ts"
import { defaults, override, type Policy, settingsDecoder, settingsSchema } from "../domain/settings/settings.ts"
import { Backends } from "../services/Backends.ts"
import { Settings } from "../services/Settings.ts"
import { codeOf } from "./store/files.ts"

/** Decodes settings as people write them into the policy in force. */
export const policyDecoder = (
  backends: ReadonlyArray<Backend>,
): ((raw: unknown) => Result.Result<Policy, InvalidSettings>) => {
  const decode = settingsDecoder(settingsSchema(backends))
  return (raw) => Result.map(decode(raw), (given) => override(defaults, given))
}

/** Remembers the result for the latest argument, since settings are read for every call and seldom change. */
export const forLatest = <A, B>(compute: (input: A) => B): ((input: A) => B) => {
  let latest: { readonly input: A; readonly output: B } | undefined
  return (input) =>
    (latest !== undefined && latest.input === input ? latest : (latest = { input, output: compute(input) })).output
}

/** Settings from a source that is read for each call. They are decoded again when it gives another object. */
export const layerSettings = (
  source: Effect.Effect<unknown, InvalidSettings>,
): Layer.Layer<Settings, never, Backends> =>
  Layer.effect(
    Settings,
    Effect.map(Backends, (backends) => {
      const decode = forLatest(policyDecoder(backends))
      return Settings.of({ current: Effect.flatMap(source, (raw) => Effect.fromResult(decode(raw))) })
    }),
  )

/** Settings behind a link that points nowhere were meant to exist, as when a dotfiles folder is not mounted. */
const isBrokenLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false }) === undefined
    ? path !== dirname(path) && isBrokenLink(dirname(path))
    : !existsSync(path)

/** A JSON5 file as a source of settings. One that is not `required` may be absent. */
export const settingsFile = (path: string, required: boolean): Effect.Effect<unknown, InvalidSettings> => {
  const parse = forLatest((text: string): Result.Result<unknown, InvalidSettings> => {
    if (text.includes("\0"))
      return Result.fail(new InvalidSettings({ problem: `${path} is not UTF-8 text. Save it as UTF-8.` }))
    if (/^(?:\s|\/\/.*(?:[\r\n]|$))*$/.test(text)) return Result.succeed({})
    return Result.mapError(Json5.parse(text), ({ message }) => new InvalidSettings({ problem: `${path}: ${message}.` }))
  })
  return Effect.try({ try: () => readFileSync(path, "utf8"), catch: codeOf }).pipe(
    Effect.catch((code) =>
      !required && (code === "ENOTDIR" || (code === "ENOENT" && !isBrokenLink(path)))
        ? Effect.succeed("")
        : new InvalidSettings({
            problem: `${path} cannot be read (${code === "ENOENT" && isBrokenLink(path) ? "it is behind a link that points nowhere" : code}).`,
          }),
    ),
    Effect.flatMap((text) => Effect.fromResult(parse(text))),
  )
}
