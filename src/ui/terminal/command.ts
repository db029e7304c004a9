import * as Effect from "effect/Effect"
import { InvalidArguments, type SearchError, type StoreFailure } from "../../domain/errors.ts"
import type { Program } from "../../layers/app/program.ts"
import type { Scope } from "../view/summary.ts"
import type { Paint, Terminal } from "./terminal.ts"
import type { Invocation } from "./command-line.ts"

/** What a command cannot learn from the services: whose process it runs in. */
export interface Surroundings {
  readonly terminal: Terminal
  /** Where the settings come from, for people. */
  readonly settingsSource: string
  readonly proxy: string | undefined
  /** A host's own findings, for `doctor`. */
  readonly problems: ReadonlyArray<string>
  /** Outside a host it is `all`. */
  readonly scope?: Scope
  /** The setting that takes a key, if it is not `backends.<id>.apiKey`. */
  readonly keySetting?: string
}

export interface Output {
  readonly json: object
  readonly text: () => string
  /** Notes and the receipt go to stderr, so that a pipe gets only the answer. */
  readonly aside?: (paint: Paint) => ReadonlyArray<string>
  readonly failed?: boolean
}

export type Command = (
  invocation: Invocation,
  surroundings: Surroundings,
) => Effect.Effect<Output, SearchError | StoreFailure, Program>

export const mistake = (problem: string): Effect.Effect<never, InvalidArguments> =>
  Effect.fail(new InvalidArguments({ problem }))

export const textFlag = ({ flags }: Invocation, name: string): string | undefined =>
  typeof flags[name] === "string" ? flags[name] : undefined

export const switchFlag = ({ flags }: Invocation, name: string): boolean | undefined =>
  typeof flags[name] === "boolean" ? flags[name] : undefined

export const numberFlag = (
  invocation: Invocation,
  name: string,
  least: number,
  most: number,
): Effect.Effect<number | undefined, InvalidArguments> => {
  const text = textFlag(invocation, name)
  const isValid = text === undefined || (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most)
  return isValid
    ? Effect.succeed(text === undefined ? undefined : Number(text))
    : mistake(`--${name} takes a whole number from ${least} to ${most}.`)
}
