import * as Effect from "effect/Effect"
import type { SearchError } from "../../domain/errors.ts"
import type { Receipt } from "../../domain/results/results.ts"
import { quote } from "../../domain/text/mask.ts"
import { recorded } from "../calls.ts"
import type { Audit } from "../../services/Audit.ts"
import type { Reader } from "../../services/Reader.ts"
import type { Search } from "../../services/Search.ts"
import type { Settings } from "../../services/Settings.ts"
import type { ResearchOptions, Tavily } from "../../services/Tavily.ts"
import { type Parameters, targetOf } from "../../domain/input/parameters.ts"

export type ToolServices = Search | Reader | Tavily | Settings | Audit

/** What the entry that mounts a tool may add to a call. */
export type ToolOptions = ResearchOptions & { readonly use?: ReadonlyArray<string> | undefined }

/** A tool, defined once and mounted by every entry. */
export interface Tool<Args = unknown, Answer extends Receipt = Receipt> {
  readonly name: string
  readonly description: string
  readonly parameters: Parameters<Args>
  run(args: Args, options: ToolOptions): Effect.Effect<Answer, SearchError, Search | Reader | Tavily>
  /** What the model reads. */
  render(answer: Answer): string
}

export interface Mount<E = never, R = never> {
  readonly caller?: string | undefined
  /** It is run within the call, so that wrong settings of the entry's own are audited like any other failure. */
  readonly options?: Effect.Effect<ToolOptions, E, R> | undefined
  /** Arguments that the entry reads itself. */
  readonly ownNames?: ReadonlyArray<string> | undefined
}

/** One call of a tool with a model's raw arguments, as one line in the audit. */
export const callTool = <Args, Answer extends Receipt, R = never>(
  tool: Tool<Args, Answer>,
  raw: unknown,
  { caller, options = Effect.succeed({}), ownNames = [] }: Mount<SearchError, R> = {},
): Effect.Effect<Answer, SearchError, ToolServices | R> =>
  recorded(
    { tool: tool.name, target: targetOf(raw), caller },
    Effect.fnUntraced(function* (_policy, log) {
      const args = yield* tool.parameters.decode(raw)
      // It may have been a filter, and the model must not take it for applied.
      const ignored = tool.parameters.unknownIn(raw).filter((name) => !ownNames.includes(name))
      if (ignored.length > 0) {
        const known = Object.keys(tool.parameters.jsonSchema().properties ?? {})
        log.notes.add(`Ignored ${ignored.slice(0, 10).map(quote).join(", ")}: this tool takes ${known.join(", ")}.`)
      }
      return yield* tool.run(args, yield* options)
    }),
  )
