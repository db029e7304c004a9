#!/usr/bin/env node
// The executable. It joins the command and the MCP server, which know nothing of each other.
import module from "node:module"

// Most of a start is compiling. This must come before the program is imported; Node 20 does without.
module.enableCompileCache?.()

const { main } = await import("./cli/main.ts")
await main(process.argv.slice(2), async (options, signal) =>
  (await import("./mcp/server.ts")).serveMcp(options, signal),
)
