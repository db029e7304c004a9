import { tavilyTools } from "../tools/tavily.ts"
import type { Tool } from "../tools/tool.ts"
import { searchlayerRead } from "../tools/web.ts"

/** The tools that DSH gets. `cards.json` is generated from them, so that declaring them loads no Effect. */
export const dshTools: ReadonlyArray<Tool> = [searchlayerRead, ...tavilyTools]
