// Asks each real vendor once, through the built command. It needs the internet, and a keyed call costs about a cent at most.
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import type { Attempt } from "../src/domain/results/results.ts"
import { builtInBackends } from "../src/layers/backends/all.ts"

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url))
const search = ["search", "SQLite write-ahead log"]
const read = ["read", "https://example.com/"]

// A self-hosted backend has no address but the user's own.
const vendors = builtInBackends.filter(({ baseUrl }) => baseUrl !== undefined)

const home = mkdtempSync(join(tmpdir(), "searchlayer-smoke-"))

interface Output {
  readonly error?: { readonly message: string }
  readonly results?: ReadonlyArray<unknown>
  readonly pages?: ReadonlyArray<unknown>
  readonly attempts?: ReadonlyArray<Attempt>
  readonly notes?: ReadonlyArray<string>
}

function ask(id: string, args: ReadonlyArray<string>): Output {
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
function judge({ error, results, pages, attempts = [], notes = [] }: Output): { ok: boolean; detail: string } {
  if (error) return { ok: false, detail: error.message }
  const found = (results ?? pages ?? []).length
  const trail = attempts.map(({ outcome, ms }) => `${outcome} in ${ms} ms`).join(", ")
  const ok = found > 0 && attempts.every(({ outcome }) => outcome === "ok" || outcome === "cancelled")
  return { ok, detail: [`${found} found; ${trail}.`, ...notes].join(" ") }
}

try {
  for (const { id, key, operations } of vendors) {
    const variable = key?.variable ?? ""
    const { keyless } = operations.search ?? operations.read ?? {}
    const hasKey = Boolean(process.env[variable]?.trim())
    const print = (verdict: string, detail: string): void =>
      console.log(`${verdict.padEnd(8)}${id.padEnd(12)}${detail}`)
    if (hasKey || keyless) {
      const { ok, detail } = judge(ask(id, operations.search ? search : read))
      print(ok ? "ok" : "FAILED", `(${hasKey ? variable : "keyless"}) ${detail}`)
      if (!ok) process.exitCode = 1
    } else print("skipped", `${variable} is not set`)
  }
} finally {
  rmSync(home, { recursive: true, force: true })
}
