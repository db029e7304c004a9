// npm run bench [-- SECTION... --data FOLDER --markdown]. The method is in docs/benchmarks.md.
import { execSync, spawnSync } from "node:child_process"
import { existsSync } from "node:fs"
import { availableParallelism, cpus, loadavg, networkInterfaces } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { checkout } from "../test/support/installed.ts"
import { cli, peersFolder } from "./support/programs.ts"
import { createReport, type Section } from "./support/report.ts"
import { stopFakes } from "./support/fake.ts"

const usual = ["startup", "calls", "features", "faults", "idle", "passages", "reading"]
const onlyWhenNamed = ["soak", "hosts"]

function fail(problem: string): never {
  console.error(problem)
  process.exit(2)
}

function readArguments(): { names: string[]; data: string | undefined; markdown: boolean } {
  const usage = `Usage: npm run bench -- [SECTION...] [--data FOLDER] [--markdown]
Sections: ${usual.join(", ")}; and only when named, ${onlyWhenNamed.join(", ")}. FOLDER holds multi-engine/.`
  try {
    const options = { data: { type: "string" }, markdown: { type: "boolean", default: false } } as const
    const { values, positionals } = parseArgs({ options, allowPositionals: true })
    const unknown = positionals.find((name) => ![...usual, ...onlyWhenNamed].includes(name))
    if (unknown !== undefined) throw new Error(`There is no section ${unknown}.`)
    // npm runs scripts in the checkout, and a relative path means where it was typed.
    const data = values.data && resolve(process.env.INIT_CWD ?? ".", values.data)
    if (data && !existsSync(join(data, "multi-engine"))) throw new Error(`${data} has no multi-engine/.`)
    return { names: positionals.length > 0 ? positionals : usual, data, markdown: values.markdown }
  } catch (error) {
    return fail(`${(error as Error).message}\n${usage}`)
  }
}

function isolate(): void {
  const addresses = Object.values(networkInterfaces()).flat()
  if (addresses.every((address) => address?.internal)) return
  const script = join(checkout, "scripts/isolated.sh")
  if (spawnSync("sh", [script, "true"]).status === 0) {
    process.exit(
      spawnSync("sh", [script, process.execPath, ...process.argv.slice(1)], { stdio: "inherit" }).status ?? 1,
    )
  }
  console.error("No network namespace is available. Every program is still pointed at loopback alone.")
}

const { names, data, markdown } = readArguments()
if (!existsSync(cli)) fail('dist/ is missing. Run "npm run bundle" first.')
if (!existsSync(join(peersFolder, "node_modules/.package-lock.json"))) {
  execSync("npm ci --prefix . --ignore-scripts --legacy-peer-deps --no-audit --no-fund --loglevel=error", {
    cwd: peersFolder,
    stdio: ["ignore", 2, 2],
  })
}
isolate()

const report = createReport(markdown)
report.note(
  `Measured on ${new Date().toISOString().slice(0, 10)} with Node ${process.versions.node}, on ${availableParallelism()} ` +
    `cores of ${cpus()[0]?.model}. The load average at the start was ${loadavg()[0]?.toFixed(1)}.`,
)
for (const name of names) {
  const { section } = (await import(`./sections/${name}.ts`)) as { section: Section }
  await section(report, data).catch((error: unknown) => {
    console.error(`The section ${name} failed:`, error)
    process.exitCode = 1
  })
  await stopFakes()
}
// A section that failed may have left servers running; they end with this process.
process.stdout.write("", () => process.exit())
