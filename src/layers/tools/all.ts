import type { Reader } from "../../services/Reader.ts"
import type { Search } from "../../services/Search.ts"
import type { Tavily } from "../../services/Tavily.ts"
import type { Entry, Tool } from "../../services/Tools.ts"
import { tavilyCrawl, tavilyExtract, tavilyMap, tavilyResearch, tavilySearch } from "./tavily.ts"
import { searchlayerRead, webRead, webSearch } from "./web.ts"

export type BuiltInTool = Tool<unknown, object, Search | Reader | Tavily>

const builtInTools: ReadonlyArray<BuiltInTool> = [
  webSearch,
  webRead,
  searchlayerRead,
  tavilySearch,
  tavilyExtract,
  tavilyCrawl,
  tavilyMap,
  tavilyResearch,
]

export const toolsOf = (entry: Entry): ReadonlyArray<BuiltInTool> =>
  builtInTools.filter(({ offeredBy }) => offeredBy.includes(entry))
