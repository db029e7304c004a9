import { closeSync, mkdirSync, openSync } from "node:fs"
import { dirname } from "node:path"
import * as Predicate from "effect/Predicate"

/** A system error's code, such as `ENOSPC`. */
export const codeOf = (error: unknown): string =>
  Predicate.hasProperty(error, "code") && Predicate.isString(error.code) ? error.code : "unknown error"

const openPrivate = (path: string, flags: string | number): number => {
  try {
    return openSync(path, flags, 0o600)
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    return openSync(path, flags, 0o600)
  }
}

/** Uses a state file and closes it. It makes the file and its folder for their owner alone. */
export const withPrivate = (path: string, flags: string | number, use: (file: number) => void = () => {}): void => {
  const file = openPrivate(path, flags)
  try {
    use(file)
  } finally {
    closeSync(file)
  }
}
