import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import type { Status } from "../../services/Status.ts"
import type { Tool, Tools } from "../../services/Tools.ts"
import { layerStatus } from "../status/status.ts"
import { layerTools } from "../tools/tools.ts"
import { type App, layerApp, type Parts } from "./app.ts"

export type Program = App | Status | Tools

export interface ProgramParts extends Parts {
  readonly stateFolder: string
  readonly tools: ReadonlyArray<Tool<unknown, object, App>>
}

/** The program of the command, the MCP server and both hosts. It logs nothing, since their stdout is not ours. */
export const layerProgram = (parts: ProgramParts): Layer.Layer<Program> =>
  Layer.mergeAll(layerStatus(parts.stateFolder), layerTools(parts.tools), Logger.layer([])).pipe(
    Layer.provideMerge(layerApp(parts)),
  )
