// Real output of the built command, against the fake upstream. It needs no network and no key.
import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { checkout } from "../test/support/installed.ts"
import { run, tempDir } from "../test/support/process.ts"
import { delayed, rows, sample, startUpstream, type Row } from "../test/support/upstream.ts"

const pages: readonly Row[] = [
  {
    url: "https://docs.example.com/sqlite/wal",
    title: "Write-ahead logging",
    date: "2026-11-03",
    text: [
      "This chapter is part of the storage guide, which is also available as a single page for printing.",
      "Earlier chapters covered the file format, the page cache and the way in which tables are laid out on disk.",
      "Run PRAGMA journal_mode=WAL to enable WAL mode. In WAL mode readers do not block the writer.",
      "Backups are the subject of the next chapter, together with a comparison of the usual tools for making them.",
      "Corrections to this guide are welcome, and the address for them is at the foot of every page.",
    ].join("\n\n"),
  },
  {
    url: "https://blog.example.org/database-is-locked",
    title: "Why the database is locked",
    text: "WAL mode still allows one writer at a time. Set a busy timeout, so that a second writer waits for its turn.",
  },
]

const home = tempDir("demo")
const upstream = await startUpstream()

async function show(story: string, ...args: string[]): Promise<void> {
  console.log(`\n# ${story}\n$ searchlayer ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`)
  const env = { HOME: home, SEARCHLAYER_HOME: home, ...(process.stdout.hasColors?.() && { FORCE_COLOR: "1" }) }
  const { status, stdout, stderr } = await run(process.execPath, [join(checkout, "dist/cli.js"), ...args], { env })
  process.stdout.write(stdout + stderr)
  if (status !== 0) process.exitCode = 1
}

try {
  const vendors = ["deepseek", "exa"] as const
  const backends = vendors.map((vendor) => [vendor, { baseUrl: upstream.baseUrl(vendor), apiKey: "simulated-key" }])
  writeFileSync(join(home, "config.json"), JSON.stringify({ use: vendors, backends: Object.fromEntries(backends) }))
  for (const vendor of vendors) upstream.on(vendor, delayed(200, rows(pages)))

  console.log("This is simulated: the real command, but the vendors, pages and costs are made up, on this machine.")
  await show("A search.", "search", "sqlite wal mode")
  await show(
    "The same search on a small budget: the cache answers, and the best passages stay.",
    "search",
    "sqlite wal mode",
    "--max-tokens",
    "60",
  )
  upstream.on("deepseek", sample("deepseek/402-no-balance"))
  await show(
    "DeepSeek's balance runs out, and the search fails over to Exa.",
    "search",
    "enable wal mode",
    "--count",
    "1",
    "--max-tokens",
    "40",
  )
  await show("DeepSeek is now cooling down, so later searches waste no request on it.", "doctor")
  await show("Every call was recorded.", "audit")
} finally {
  await upstream.close()
  rmSync(home, { recursive: true, force: true })
}
