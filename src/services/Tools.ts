import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { SearchError } from "../domain/errors.ts"
import type { Parameters } from "../domain/input/parameters.ts"
import type { Receipt } from "../domain/results/results.ts"
import type { CallOptions } from "../domain/settings/call-options.ts"
import type { ResearchOptions } from "./Tavily.ts"

/** What an entry may add to a model's arguments. */
export type ToolOptions = CallOptions & Pick<ResearchOptions, "onProgress">

export type Entry = "mcp" | "library" | "cli" | "openclaw" | "dsh"

/** A tool, as a plain record. `R` is the services that it calls. */
export interface Tool<Args = unknown, Answer extends object = object, R = never> {
  readonly name: string
  readonly description: string
  readonly parameters: Parameters<Args>
  /** Clients run a read-only tool without asking, so one that can spend hundreds of credits is not. */
  readonly readOnly: boolean
  /** The backend that it names. It never reaches another. */
  readonly vendor?: string
  readonly offeredBy: ReadonlyArray<Entry>
  /** Takes its services once, and gives the function that runs a call. */
  readonly handler: Effect.Effect<Handler<Args, Answer>, never, R>
  /** What the model reads, below the call's notes. */
  render(answer: Answer): string
}

// As a method, it lets a list hold tools with different arguments.
export type Handler<Args, Answer> = {
  run(args: Args, options: ToolOptions): Effect.Effect<Answer, SearchError>
}["run"]

export interface ToolResult {
  /** What the model reads: the notes, and then the body. */
  readonly text: string
  readonly body: string
  /** The answer behind the text. */
  readonly answer: Receipt
}

/** The one way from an entry to a tool. */
export class Tools extends Context.Service<
  Tools,
  {
    /** Runs a tool on a model's raw arguments, as one line in the audit. */
    readonly call: (name: string, args: unknown, options?: ToolOptions) => Effect.Effect<ToolResult, SearchError>
  }
>()("searchlayer/Tools") {}
