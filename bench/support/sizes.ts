// What an install puts on the disk.
import { execSync } from "node:child_process"
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { checkout } from "../../test/support/installed.ts"
import { peersFolder } from "./programs.ts"
import { sum } from "./stats.ts"

export interface Installed {
  readonly bytes: number
  /** In whole blocks, as `du` counts. */
  readonly onDisk: number
  readonly dependencies: number
}

const npm = <A>(args: string, cwd: string): A =>
  JSON.parse(execSync(`npm ${args} --json --offline --loglevel=error`, { cwd, encoding: "utf8", maxBuffer: 1e8 })) as A

function measure(files: readonly string[], dependencies: number): Installed {
  const stats = [...new Set(files)].map((file) => statSync(file)).filter((stat) => stat.isFile())
  return {
    bytes: sum(stats.map(({ size }) => size)),
    onDisk: 512 * sum(stats.map(({ blocks }) => blocks)),
    dependencies,
  }
}

function ourSize(): Installed {
  const [packed] = npm<[{ files: { path: string }[] }]>("pack --dry-run --ignore-scripts", checkout)
  const files = packed.files.map(({ path }) => join(checkout, path))
  return measure(files, Object.keys(npm<object>("pkg get dependencies", checkout)).length)
}

function peerSize(name: string): Installed {
  const packages = npm<{ path: string }[]>(`query "#${name}, #${name} *" --prefix . --legacy-peer-deps`, peersFolder)
  const files = packages.flatMap(({ path }) =>
    readdirSync(path, { recursive: true, encoding: "utf8" }).map((file) => join(path, file)),
  )
  return measure(files, packages.length - 1)
}

export const installedSize = (name: string): Installed => (name === "searchlayer" ? ourSize() : peerSize(name))
