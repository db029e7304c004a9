import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { InvalidArguments, type SearchError } from "../../domain/errors.ts"
import { digest } from "../../domain/routing/routes.ts"
import { wholeBetween } from "../../domain/settings/settings.ts"
import { SECOND } from "../../domain/time.ts"
import { recorded } from "../../layers/calls.ts"
import type { CallLog } from "../../services/CallLog.ts"
import type { ResearchAnswer } from "../../services/Tavily.ts"
import { requireTavilyConsent } from "../../layers/tools/tavily-consent.ts"
import { parameters, targetOf } from "../../domain/input/parameters.ts"
import { document } from "../../layers/tools/render.ts"
import { tavilyCrawl, tavilyMap, tavilyResearch, tavilyTools } from "../../layers/tools/tavily.ts"
import { callTool, type Tool, type ToolOptions, type ToolServices } from "../../layers/tools/tools.ts"
import { searchlayerRead } from "../../layers/tools/web.ts"
import { partsOf } from "./parts.ts"

// The host's official Tavily plugin owns the names of the other two.
export const tools: ReadonlyArray<Tool> = [searchlayerRead, tavilyCrawl, tavilyMap, tavilyResearch]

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

const ownNames = ["part"]

/** The host gives running calls 60 s to end before a reload, and then drops the reload. */
const RESEARCH_WAIT_MS = 50 * SECOND

/** Hands back a task's id in time. A shorter deadline would not do: it would lose a streamed task, which has no id. */
const research = Effect.fnUntraced(function* (
  raw: unknown,
  log: CallLog,
): Effect.fn.Return<ResearchAnswer, SearchError, ToolServices> {
  const id = yield* Deferred.make<string>()
  const onProgress: ToolOptions["onProgress"] = ({ requestId }) => Effect.asVoid(Deferred.succeed(id, requestId))
  return yield* Effect.raceFirst(
    callTool(tavilyResearch, raw, { ownNames, options: Effect.succeed({ onProgress }) }),
    Effect.map(Effect.delay(Deferred.await(id), RESEARCH_WAIT_MS), (requestId): ResearchAnswer => ({
      ...log.receipt(),
      status: "running",
      requestId,
      sources: [],
    })),
  )
})

/** One call of a tool: the part of its text that was asked for, under a line that says how to get the next. */
export const runTool = (
  name: string,
  raw: unknown,
  caller: string | undefined,
  stateFolder: string,
): Effect.Effect<string, SearchError, ToolServices> =>
  recorded(
    { tool: name, target: targetOf(raw), caller },
    Effect.fnUntraced(function* (policy, log) {
      const tool = tools.find((each) => each.name === name)
      if (tool === undefined) return yield* Effect.die(`There is no tool ${name}.`)
      if (tavilyTools.includes(tool)) yield* requireTavilyConsent(policy)
      const { part = 1 } = yield* partParameters.decode(raw)
      if (tool === tavilyResearch && part > 1 && !(yield* tavilyResearch.parameters.decode(raw)).request_id)
        return yield* new InvalidArguments({ problem: "Send request_id with part: input could start a new task." })
      const answer = yield* tool === tavilyResearch ? research(raw, log) : callTool(tool, raw, { ownNames })
      // Notes differ from call to call, and would move the ends of the parts.
      const text = tool.render({ ...answer, notes: [] })
      const parts = partsOf(text)
      const shown = parts[part - 1]
      if (shown === undefined) return yield* new InvalidArguments({ problem: `Send a part from 1 to ${parts.length}.` })

      const again = log.requestId === undefined ? "the same arguments" : `request_id "${log.requestId}"`
      const next =
        tool === tavilyResearch && log.requestId === undefined && parts.length > 1
          ? yield* keepInFile(text, stateFolder)
          : `For the next, call again with ${again} and part ${part + 1}.`
      return { lines: [...heading(part, parts.length, next), shown] }
    }),
  ).pipe(Effect.map(({ notes, lines }) => document(notes, lines, false)))
