import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { DAY, dayOf } from "../../domain/time.ts"
import { Status } from "../../services/Status.ts"
import { type Command, mistake, textFlag } from "./command.ts"

/** Strict, since a guess would delete: `6m` could be minutes or months, and `1/2/2027` either of two days. */
const timeOf = (when: string, now: number): number | undefined => {
  const days = /^(\d{1,5}) ?d(?:ays?)?$/i.exec(when)?.[1]
  if (days !== undefined) return Math.max(0, now - Number(days) * DAY)
  const time = Date.parse(when)
  return /^\d{4}-\d\d-\d\d$/.test(when) && !Number.isNaN(time) && dayOf(time) === when ? time : undefined
}

/** `audit --prune-before`. */
export const prune: Command = Effect.fnUntraced(function* (invocation) {
  const filter = Object.keys(invocation.flags).find((name) => !["prune-before", "json", "config"].includes(name))
  if (filter) return yield* mistake(`--prune-before deletes every earlier call, so it cannot be used with --${filter}.`)
  const time = timeOf(textFlag(invocation, "prune-before")?.trim() ?? "", yield* Clock.currentTimeMillis)
  if (time === undefined)
    return yield* mistake("--prune-before takes a UTC day such as 2027-01-02, or an age such as 90d.")

  const deleted = yield* (yield* Status).pruneAudit(time)
  const before = new Date(time).toISOString()
  return {
    json: { deleted, before },
    text: () => `Deleted ${deleted} ${deleted === 1 ? "line" : "lines"} from before ${before}.`,
  }
})
