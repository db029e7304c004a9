import * as Layer from "effect/Layer"
import { type App, layerApp, type Parts } from "./app.ts"
import { layerStatus } from "../status/status.ts"
import type { Status } from "../../services/Status.ts"

export type Program = App | Status

/** The program of an entry that has a state folder: the command, the MCP server and both hosts. */
export const layerProgram = (parts: Parts & { readonly stateFolder: string }): Layer.Layer<Program> =>
  Layer.provideMerge(layerStatus(parts.stateFolder), layerApp(parts))
