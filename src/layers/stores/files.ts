import { closeSync, existsSync, mkdirSync, openSync } from "node:fs"
import { dirname } from "node:path"
import * as Predicate from "effect/Predicate"

/** Opens a state file, making it and its folder for their owner alone. */
export const openPrivate = (path: string, flags: "a" | "a+"): number => {
  if (!existsSync(path)) mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  return openSync(path, flags, 0o600)
}

export const touchPrivate = (path: string): void => closeSync(openPrivate(path, "a"))

/** A system error's code, such as `ENOSPC`. */
export const codeOf = (error: unknown): string =>
  Predicate.hasProperty(error, "code") && Predicate.isString(error.code) ? error.code : "unknown error"
