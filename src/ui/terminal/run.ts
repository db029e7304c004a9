import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import { untimed } from "../../domain/results/results.ts"
import { emptyLog, receiptOf } from "../../domain/usage/call-log.ts"
import { Calls } from "../../services/Calls.ts"
import { problemOf } from "../../domain/problem.ts"
import type { Program } from "../../layers/app/program.ts"
import { read, search, tool } from "./answers.ts"
import { paintFor } from "./terminal.ts"
import type { Command, Surroundings } from "./command.ts"
import type { Invocation } from "./command-line.ts"

// Measuring text for tables is slow to load, so only the commands that print one pay for it.
const load = async ({ name, flags }: Invocation): Promise<Command> => {
  if (name === "doctor") return (await import("./doctor.ts")).doctor
  if ("prune-before" in flags) return (await import("./prune.ts")).prune
  if (name === "usage" || name === "audit") return (await import("./history.ts"))[name]
  return name === "search" ? search : name === "read" ? read : tool
}

/** Runs a command, prints its output or its error, and gives its exit status. */
export const runCommand = (
  invocation: Invocation,
  surroundings: Surroundings,
): Effect.Effect<number, never, Program> => {
  const { out, err } = surroundings.terminal
  const asJson = invocation.flags["json"] === true
  const log = Ref.makeUnsafe(emptyLog)
  return Effect.promise(() => load(invocation)).pipe(
    Effect.flatMap((command) => command(invocation, surroundings)),
    (command) => Calls.use((calls) => calls.loggingTo(log)(command)),
    Effect.map(({ json, text, aside, failed }) => {
      out(asJson ? JSON.stringify(json) : text())
      const lines = asJson ? [] : (aside?.(paintFor({ stream: surroundings.terminal.errStream })) ?? [])
      if (lines.length > 0) err(`\n${lines.join("\n")}`)
      return failed ? 1 : 0
    }),
    Effect.catchCause((cause) =>
      Effect.map(Ref.get(log), (happened) => {
        const error = problemOf(Cause.squash(cause))
        if (asJson)
          out(
            JSON.stringify({
              error,
              attempts: untimed(receiptOf(happened).attempts),
              ...(happened.requestId && { requestId: happened.requestId }),
            }),
          )
        else err(error.message)
        return error._tag === "InvalidSettings" || error._tag === "InvalidArguments" ? 2 : 1
      }),
    ),
  )
}
