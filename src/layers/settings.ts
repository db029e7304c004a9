import { existsSync, lstatSync, readFileSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import * as Json5 from "effect/encoding/Json5"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { Backend } from "../domain/backend/backend.ts"
import { InvalidSettings } from "../domain/errors.ts"
import { oddPunctuation } from "../domain/input/explain.ts"
import { defaults, override, type Policy, settingsDecoder, settingsSchema } from "../domain/settings/settings.ts"
import { quote } from "../domain/text/mask.ts"
import { Backends } from "../services/Backends.ts"
import { Settings } from "../services/Settings.ts"
import { codeOf } from "./store/files.ts"

/** Decodes settings as people write them into the policy in force. Its errors name the `file` that they came from. */
export const policyDecoder = (
  backends: ReadonlyArray<Backend>,
  file?: string,
): ((raw: unknown) => Result.Result<Policy, InvalidSettings>) => {
  const decode = settingsDecoder(settingsSchema(backends), file && `${file}: `)
  return (raw) => Result.map(decode(raw), (given) => ({ ...override(defaults, given), ...(file && { file }) }))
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
  file?: string,
): Layer.Layer<Settings, never, Backends> =>
  Layer.effect(
    Settings,
    Effect.map(Backends, (backends) => {
      const decode = forLatest(policyDecoder(backends, file))
      return Settings.of({ current: Effect.flatMap(source, (raw) => Effect.fromResult(decode(raw))) })
    }),
  )

/** Settings behind a link that points nowhere were meant to exist, as when a dotfiles folder is not mounted. */
const isBrokenLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false }) === undefined
    ? path !== dirname(path) && isBrokenLink(dirname(path))
    : !existsSync(path)

/** The parser gives only a place. A string that a smart quote should have closed runs on, so the cause may lie before it. */
const syntaxProblem = (text: string, message: string): string => {
  const [line = 0, column = 0] = /line (\d+), column (\d+)/.exec(message)?.slice(1).map(Number) ?? []
  const upTo = text.split(/\r\n?|\n/)[line - 1]?.slice(0, column) ?? ""
  return `${message}.${oddPunctuation(upTo.slice(-1)) || oddPunctuation(upTo)}`
}

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|[{}:]|[^\s"'{}[\]:,/]+/g

/** The first name that one object of valid JSON5 has twice. The parser would keep the last, and lose a pasted block. */
const repeatedName = (text: string): string | undefined => {
  const objects: Array<Set<string>> = []
  let last = ""
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "{") objects.push(new Set())
    else if (token === "}") objects.pop()
    else if (token === ":" && objects.at(-1)?.has(last)) return last
    else if (token === ":") objects.at(-1)?.add(last)
    else if (!token.startsWith("/")) last = token.replace(/^["']|["']$/g, "")
  }
  return undefined
}

/** A JSON5 file as a source of settings. One that is not `required` may be absent. */
export const settingsFile = (path: string, required: boolean): Effect.Effect<unknown, InvalidSettings> => {
  const parse = forLatest((text: string): Result.Result<unknown, InvalidSettings> => {
    const refuse = (problem: string): Result.Result<never, InvalidSettings> =>
      Result.fail(new InvalidSettings({ problem: path + problem }))
    if (text.includes("\0")) return refuse(" is not UTF-8 text. Save it as UTF-8.")
    if (/^(?:\s|\/\/.*(?:[\r\n]|$))*$/.test(text)) return Result.succeed({})
    // Settings that are copied from a chat or a page come with the fence of their code block.
    const parsed = Json5.parse(text.replace(/^\uFEFF?```\w*[ \t]*$/gm, ""))
    if (Result.isFailure(parsed)) return refuse(`: ${syntaxProblem(text, parsed.failure.message)}`)
    const repeated = repeatedName(text)
    return repeated === undefined
      ? Result.succeed(parsed.success)
      : refuse(`: ${quote(repeated)} is given twice, and only one could count. Join them, or remove one.`)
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

/** The settings in a JSON5 file, as it is at each call. */
export const layerSettingsFile = (path: string, required: boolean): Layer.Layer<Settings, never, Backends> =>
  layerSettings(settingsFile(path, required), path)
