import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"

/** Renames the file of declarations that entries share. tsup puts a hash of its contents in the name, with no option against it. */
export function nameSharedTypes(folder: string, name: string): void {
  const stems = readdirSync(folder).flatMap((file) => /^(.+)\.d\.ts$/.exec(file)?.[1] ?? [])
  const [shared, ...others] = stems.filter((stem) => /-[\w$-]{8}$/.test(stem))
  if (shared === undefined || others.length > 0) throw new Error(`${folder} should have one shared .d.ts file.`)
  for (const stem of stems) {
    const path = join(folder, `${stem}.d.ts`)
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(`./${shared}.js`, `./${name}.js`))
  }
  renameSync(join(folder, `${shared}.d.ts`), join(folder, `${name}.d.ts`))
}
