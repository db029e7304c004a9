// Runs before `npm test` and the other scripts, on whatever Node the machine has, so that none needs an earlier step.
import { execSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, "utf8")).packages : {})

// Stdout stays free for the script's own output. The install scripts bring the pinned Node 24 and esbuild.
const npm = (command) => execSync(`npm ${command} --ignore-scripts=false --loglevel=error`, { stdio: ["ignore", 2, 2] })

const setUp = (flags = "") => {
  const installed = packagesIn("node_modules/.package-lock.json")
  const wanted = Object.entries(packagesIn("package-lock.json")).filter(([path, { optional }]) => path && !optional)
  if (wanted.some(([path, { version }]) => installed[path]?.version !== version)) npm(`ci --include=dev ${flags}`)
  else if (!["node", "node.cmd"].some((name) => existsSync(`node_modules/.bin/${name}`)))
    npm(`rebuild node esbuild ${flags}`)
}

// The built command runs as it is. It only gains from the pinned Node when this one has no SQLite to keep state in.
if (!process.argv.includes("--for-sqlite")) setUp()
else if (process.getBuiltinModule("node:sqlite") === undefined && existsSync("package-lock.json")) {
  try {
    setUp("--fetch-retries=0 --fetch-timeout=5000")
  } catch {
    console.error(`Node 24 could not be installed. Going on with ${process.version}, which keeps no cache or ledger.`)
  }
}
