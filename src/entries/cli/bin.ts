#!/usr/bin/env node
import module from "node:module"

// Most of a start is compiling. This must come before the program is imported; Node 20 does without.
module.enableCompileCache?.()

const { main } = await import("./main.ts")
await main(process.argv.slice(2))
