// Installs the real programs that the system tests drive. This is their only step that needs the network.
import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { cacheDir, programs } from "../test/support/installed.ts"
import { findOnPath } from "../test/support/process.ts"

interface Install {
  readonly folder: keyof typeof programs
  readonly files: Readonly<Record<string, string>>
  readonly command: readonly [string, ...string[]]
}

const manifest = (name: string, version: string): string =>
  JSON.stringify({ private: true, dependencies: { [name]: version }, allowScripts: { [name]: true } })

const fromNpm = (folder: Install["folder"], name: string, version: string): Install => ({
  folder,
  files: { "package.json": manifest(name, version) },
  command: ["npm", "install", "--no-audit", "--no-fund"],
})

// With newer releases of these, DSH 0.1.0-rc.8 installs but dies at boot.
const dshWorkspace = `nodeLinker: hoisted
overrides:
  "@deepseek-ai/cordis": 4.0.1
  "@deepseek-ai/schemastery": 3.18.1
  "@deepseek-ai/cordis-plugin-group": 1.0.1
  "@deepseek-ai/cordis-plugin-hmr": 1.0.16
  "@deepseek-ai/cordis-plugin-include": 1.0.6
  "@deepseek-ai/cordis-plugin-loader": 1.0.2
  "@deepseek-ai/cordis-plugin-timer": 1.1.3
`

const installs: readonly Install[] = [
  fromNpm("node20", "node", "20.20.2"),
  fromNpm("openclaw", "openclaw", "2026.9.6"),
  fromNpm("pnpm", "pnpm", "10.34.11"),
  {
    folder: "dsh",
    files: { "package.json": manifest("@deepseek-ai/dsh", "0.1.0-rc.8"), "pnpm-workspace.yaml": dshWorkspace },
    // npm takes minutes to resolve this tree.
    command: [programs.pnpm, "install", "--reporter=append-only"],
  },
]

const debianPackages: Readonly<Record<string, () => unknown>> = {
  searx: () => findOnPath("searx-run"),
  "redis-server": () => findOnPath("redis-server"),
  chromium: () => findOnPath("chromium"),
  "fonts-noto-cjk": () => findOnPath("fc-list") && execFileSync("fc-list", [":lang=zh"], { encoding: "utf8" }),
  microsocks: () => findOnPath("microsocks"),
  openssl: () => findOnPath("openssl"),
  iproute2: () => findOnPath("ip"),
  git: () => findOnPath("git"),
}

function fail(message: string): never {
  console.error(message)
  process.exit(1)
}

function execute([program, ...args]: Install["command"], cwd?: string): void {
  // Under "npm run", these describe our own project, and would steer the nested installs.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package_|config_local_prefix)/.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    DEBIAN_FRONTEND: "noninteractive",
  }
  execFileSync(program, args, { cwd, env, stdio: ["ignore", "inherit", "inherit"] })
}

function installOnce({ folder, files, command }: Install): void {
  const dir = join(cacheDir, folder)
  const receipt = join(dir, "installed.json")
  const wanted = JSON.stringify(files)
  if (existsSync(programs[folder]) && existsSync(receipt) && readFileSync(receipt, "utf8") === wanted) return
  console.log(`Installing ${folder} into ${dir}`)
  rmSync(dir, { recursive: true, force: true })
  mkdirSync(dir, { recursive: true })
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content)
  execute(command, dir)
  // Written last, so that an interrupted install starts again.
  writeFileSync(receipt, wanted)
}

function installDebianPackages(): void {
  const missing = Object.keys(debianPackages).filter((name) => !debianPackages[name]?.())
  if (missing.length === 0) return
  const command = ["apt-get", "install", "-y", "--no-install-recommends", ...missing] as const
  if (!findOnPath("apt-get")) fail(`The system tests need these Debian packages or their like: ${missing.join(", ")}.`)
  if (process.getuid?.() !== 0) fail(`The system tests need more programs. Run:\n  sudo ${command.join(" ")}`)
  execute(["apt-get", "update"])
  execute(command)
}

if (Number.parseInt(process.versions.node) < 24)
  fail('The hosts need Node 24. Run "npx node scripts/install-system.ts".')
installDebianPackages()
for (const install of installs) installOnce(install)
console.log(`The system tests' programs are ready in ${cacheDir}`)
