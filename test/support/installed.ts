// Where scripts/install-system.ts puts the real programs, which are too large to be development dependencies.
import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"

export const checkout = resolve(import.meta.dirname, "../..")
export const cacheDir = resolve(process.env.SEARCHLAYER_TEST_CACHE || join(homedir(), ".cache", "searchlayer-test"))

export const programs = {
  openclaw: join(cacheDir, "openclaw/node_modules/openclaw/openclaw.mjs"),
  dsh: join(cacheDir, "dsh/node_modules/.bin/dsh"),
  pnpm: join(cacheDir, "pnpm/node_modules/.bin/pnpm"),
  node20: join(cacheDir, "node20/node_modules/node/bin/node"),
}

export function installed(name: keyof typeof programs): string {
  if (existsSync(programs[name])) return programs[name]
  throw new Error(`${name} is not in ${cacheDir}. Run "npx node scripts/install-system.ts" first.`)
}
