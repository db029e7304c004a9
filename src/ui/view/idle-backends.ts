import type { BackendStatus } from "../../domain/usage/status.ts"

/** The reasons for which a backend has no route to search by, in words. */
export const IDLE_REASONS: ReadonlyArray<readonly [string, (backend: BackendStatus) => boolean]> = [
  ["For reading only", ({ operation, routes }) => operation === "read" && routes.length > 0],
  ["No key", ({ state }) => state === "no-key"],
  ["Switched off", ({ state }) => state === "off"],
  ["Not in the settings", ({ state }) => state === "unused"],
]
