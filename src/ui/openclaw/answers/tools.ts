// The tools as OpenClaw has them: it cuts a long answer, and will not wait long for one.
import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { InvalidArguments } from "../../../domain/errors.ts"
import { digest } from "../../../domain/routing/routes.ts"
import { wholeBetween } from "../../../domain/settings/settings.ts"
import { SECOND } from "../../../domain/time.ts"
import { parameters } from "../../../domain/input/parameters.ts"
import { type BuiltInTool, toolsOf } from "../../../layers/app/host.ts"
import type { Handler, ToolOptions } from "../../../services/Tools.ts"
import { partsOf } from "./parts.ts"

/** The argument that each tool gains in this host. */
export const partParameters = parameters(
  Schema.Struct({
    part: Schema.optionalKey(wholeBetween(1, 10_000).annotate({ description: "Which part of a long answer" })),
  }),
)

const heading = (part: number, count: number, next: string): Array<string> =>
  count === 1
    ? []
    : [`Part ${part} of ${count}, since OpenClaw cuts long answers. ${part < count ? next : "It is the last."}`]

/** A report with no id cannot be looked at again for free, so it is put where the model can read it. */
const keepInFile = (text: string, folder: string): Effect.Effect<string> => {
  const file = join(folder, `research-${digest(text)}.txt`)
  return Effect.match(
    Effect.tryPromise(() => writeFile(file, text, { mode: 0o600 })),
    {
      onSuccess: () => `Do not ask again, which is paid for: the whole report is in ${file}`,
      onFailure: () => `The rest is lost, since ${folder} cannot be written.`,
    },
  )
}

/** The host gives running calls 60 s to end before a reload, and then drops the reload. */
const RESEARCH_WAIT_MS = 50 * SECOND

/** Hands back a task's id in time. A shorter deadline would not do: it would lose a streamed task, which has no id. */
const inTime = (research: Handler<unknown, object>): Handler<unknown, object> =>
  Effect.fnUntraced(function* (args, options) {
    const id = yield* Deferred.make<string>()
    return yield* Effect.raceFirst(
      research(args, { ...options, onProgress: ({ requestId }) => Effect.asVoid(Deferred.succeed(id, requestId)) }),
      Effect.map(Effect.delay(Deferred.await(id), RESEARCH_WAIT_MS), (requestId) => ({
        status: "running",
        requestId,
        sources: [],
      })),
    )
  })

/** With the usual 4,000 tokens, a read would spill into a second part, and its outline and next offset with it. */
const DEFAULT_ARGUMENTS: Readonly<Record<string, object>> = { searchlayer_read: { max_tokens: 3_000 } }

interface PartArgs {
  readonly own: unknown
  readonly part: number
}

/** The tool as this host has it: the part of its text that was asked for, under a line that says how to get the next. */
const inParts = (tool: BuiltInTool, stateFolder: string): BuiltInTool => ({
  ...tool,
  parameters: {
    ...tool.parameters,
    decode: (raw) =>
      Effect.zipWith(tool.parameters.decode(raw), partParameters.decode(raw), (own, { args, ignored }) => ({
        args: { own: { ...DEFAULT_ARGUMENTS[tool.name], ...(own.args as object) }, part: args.part ?? 1 },
        ignored: own.ignored.filter((name) => ignored.includes(name)),
      })),
  },
  handler: Effect.gen(function* () {
    const isResearch = tool.name === "tavily_research"
    const handler = yield* tool.handler
    const run = isResearch ? inTime(handler) : handler
    return Effect.fnUntraced(function* ({ own, part }: PartArgs, options: ToolOptions) {
      if (isResearch && part > 1 && !Predicate.hasProperty(own, "request_id"))
        return yield* new InvalidArguments({ problem: "Send request_id with part: input could start a new task." })
      const answer = yield* run(own, options)
      const text = tool.render(answer)
      const parts = partsOf(text)
      const shown = parts[part - 1]
      if (shown === undefined) return yield* new InvalidArguments({ problem: `Send a part from 1 to ${parts.length}.` })

      const requestId = "requestId" in answer ? answer.requestId : undefined
      const again = requestId === undefined ? "the same arguments" : `request_id "${String(requestId)}"`
      const next =
        isResearch && requestId === undefined && parts.length > 1
          ? yield* keepInFile(text, stateFolder)
          : `For the next, call again with ${again} and part ${part + 1}.`
      return { text: [...heading(part, parts.length, next), shown].join("\n") }
    })
  }),
  render: ({ text }: { readonly text: string }) => text,
})

export const hostTools = (stateFolder: string): ReadonlyArray<BuiltInTool> =>
  toolsOf("openclaw").map((tool) => inParts(tool, stateFolder))
