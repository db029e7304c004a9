// Asks the built MCP server, whose one backend is a fake Tavily that gives each question's pages whole.
import { rows, startUpstream } from "../../test/support/upstream.ts"
import { answered, withClient } from "../support/mcp.ts"
import { searchlayer, settingsFor } from "../support/programs.ts"
import type { Asker } from "./judge.ts"
import type { Page } from "./sets.ts"

export interface Server {
  search(maxTokens?: number): Asker
  readonly read: Asker
  /** Reads a page with any arguments. */
  open(page: Page, args: object): Promise<string>
}

/** `cli` is another build's entry, to compare with. */
export async function withServer<A>(cli: string | undefined, use: (server: Server) => Promise<A>): Promise<A> {
  const upstream = await startUpstream({ record: false })
  const program = searchlayer({ ...settingsFor(upstream.url, "tavily"), cacheTtlMinutes: 0 })
  return withClient(cli ? { ...program, args: program.args.with(0, cli) } : program, (client) => {
    const call = async (pages: readonly Page[], tool: string, args: object): Promise<string> => {
      upstream.on("tavily", rows(pages))
      return answered(await client.call(tool, args)).text
    }
    const open = (page: Page, args: object): Promise<string> => call([page], "web_read", { url: page.url, ...args })
    return use({
      search: (max_tokens) => (each) =>
        call(each.pages, "web_search", { query: each.query, count: each.pages.length, max_tokens }),
      read: ({ page, query }) => open(page!, { query }),
      open,
    })
  }).finally(() => upstream.close())
}
