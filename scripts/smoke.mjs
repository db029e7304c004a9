// Asks each real vendor once, through the built command. It needs the internet, and a keyed call costs about a cent at most.
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url))
const search = ["search", "SQLite write-ahead log"]

// SearXNG is left out: it has no address but the user's own.
const vendors = [
  { id: "deepseek" },
  { id: "exa", keyless: true },
  { id: "parallel", keyless: true },
  { id: "tavily", keyless: true },
  { id: "brave" },
  { id: "bocha" },
  { id: "serper" },
  { id: "perplexity" },
  { id: "firecrawl", keyless: true },
  { id: "jina", keyless: true, args: ["read", "https://example.com/"] },
]

const home = mkdtempSync(join(tmpdir(), "searchlayer-smoke-"))

function ask(id, args) {
  const env = { ...process.env, SEARCHLAYER_HOME: home }
  const { stdout, stderr } = spawnSync(process.execPath, [cli, ...args, "--use", id, "--json"], {
    env,
    encoding: "utf8",
  })
  try {
    return JSON.parse(stdout)
  } catch {
    return { error: { message: `The command gave no JSON. ${stderr.trim()}` } }
  }
}

/** A refused key falls back on the keyless allowance, so an answer alone does not show that all is well. */
function judge({ error, results, pages, attempts = [], notes = [] }) {
  if (error) return { ok: false, detail: error.message }
  const found = (results ?? pages).length
  const trail = attempts.map(({ outcome, ms }) => `${outcome} in ${ms} ms`).join(", ")
  const ok = found > 0 && attempts.every(({ outcome }) => outcome === "ok" || outcome === "cancelled")
  return { ok, detail: [`${found} found; ${trail}.`, ...notes].join(" ") }
}

try {
  for (const { id, keyless = false, args = search } of vendors) {
    const variable = `${id.toUpperCase()}_API_KEY`
    const hasKey = Boolean(process.env[variable]?.trim())
    const print = (verdict, detail) => console.log(`${verdict.padEnd(8)}${id.padEnd(12)}${detail}`)
    if (hasKey || keyless) {
      const { ok, detail } = judge(ask(id, args))
      print(ok ? "ok" : "FAILED", `(${hasKey ? variable : "keyless"}) ${detail}`)
      if (!ok) process.exitCode = 1
    } else print("skipped", `${variable} is not set`)
  }
} finally {
  rmSync(home, { recursive: true, force: true })
}
