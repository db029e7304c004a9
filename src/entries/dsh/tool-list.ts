import { tavilyTools } from "../../layers/tools/tavily.ts"
import type { Tool } from "../../layers/tools/tools.ts"
import { searchlayerRead } from "../../layers/tools/web.ts"

/** The tools that DSH gets. `tools.generated.json` is generated from them, so that declaring them loads no Effect. */
export const dshTools: ReadonlyArray<Tool> = [searchlayerRead, ...tavilyTools]
