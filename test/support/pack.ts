// The package as users get it: a tarball, a git repository, and an install of either.
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { checkout } from "./installed.ts"
import { run, succeeded, tempDir, type Finished, type RunOptions } from "./process.ts"

/** Makes a step that wants the registry fail at once, instead of retrying for minutes. */
export const offlineNpm = { npm_config_offline: "true", npm_config_update_notifier: "false" }

function oncePerFolder(make: (source: string) => Promise<string>): (source?: string) => Promise<string> {
  const made = new Map<string, Promise<string>>()
  return (source = checkout) => {
    const result = made.get(source) ?? make(source)
    made.set(source, result)
    return result
  }
}

const git = (cwd: string, ...args: string[]): Promise<Finished> => succeeded(run("git", args, { cwd }))

/** The path of the folder's `npm pack` tarball. Nothing is built first. */
export const tarball = oncePerFolder(async (source) => {
  const dir = tempDir("pack")
  await succeeded(run("npm", ["pack", "--ignore-scripts", "--pack-destination", dir], { cwd: source, env: offlineNpm }))
  return join(dir, ...readdirSync(dir))
})

/**
 * The file:// URL of a repository holding the folder's present files, committed or not, less the ignored ones.
 * OpenClaw runs `npm install --omit=dev` in its clone, which stays offline only if package-lock.json lists every tool.
 */
export const gitUrl = oncePerFolder(async (source) => {
  const repository = tempDir("git")
  await git(repository, "init", "--initial-branch=main")
  const { stdout } = await git(repository, `--work-tree=${source}`, "ls-files", "-z", "--others", "--exclude-standard")
  for (const file of stdout.split("\0").filter((name) => name !== "" && existsSync(join(source, name)))) {
    cpSync(join(source, file), join(repository, file))
  }
  await git(repository, "add", "--all")
  await git(repository, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Snapshot")
  return pathToFileURL(repository).href
})

export interface Project {
  readonly dir: string
  /** Runs an installed command, in the project's folder and on the Node that installed it. */
  bin(name: string, args: readonly string[], options?: RunOptions): Promise<Finished>
}

/** Installs tarballs, folders or `git+file://` URLs into a new project outside the checkout. */
export async function installProject(specs: string | readonly string[], node = process.execPath): Promise<Project> {
  const dir = tempDir("project")
  writeFileSync(join(dir, "package.json"), JSON.stringify({ private: true, type: "module" }))
  const install = ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...[specs].flat()]
  await succeeded(run("npm", install, { cwd: dir, node, env: offlineNpm }))
  return {
    dir,
    bin: (name, args, options) => run(join(dir, "node_modules/.bin", name), args, { cwd: dir, node, ...options }),
  }
}
