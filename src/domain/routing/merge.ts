import * as Arr from "effect/Array"
import type { Policy } from "../settings/settings.ts"
import { cooldownRefusal } from "./circuit.ts"
import type { Candidate } from "./race.ts"
import type { Job, Route } from "./routes.ts"

/** Unless `use` names more: each backend that is merged may charge for the search. */
const MOST_MERGED = 3

export const isMerged = ({ operation, policy }: Pick<Job, "operation" | "policy">): boolean =>
  policy.merge && operation === "search"

/** The routes of each backend that `merge` asks at once: the user's own that are ready, or for a user with none the keyless ones. */
export const mergedGroups = (
  candidates: ReadonlyArray<Candidate>,
  policy: Policy,
  now: number,
): Array<Arr.NonEmptyReadonlyArray<Route>> => {
  const ready = candidates
    .filter(({ route, health }) => route.fallback === candidates[0]?.route.fallback && !cooldownRefusal(health, now))
    .map(({ route }) => route)
  return Object.values(Arr.groupBy(ready, ({ backend }) => backend.id)).slice(0, policy.use ? Infinity : MOST_MERGED)
}
