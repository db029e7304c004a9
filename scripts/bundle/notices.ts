import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"

/** Writes the licence of every package that has code in the bundle. */
export const writeNotices = (inputs: ReadonlySet<string>, path: string): void => {
  const folders = new Set([...inputs].flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []))
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
    if (file === undefined) throw new Error(`${name} is bundled but has no licence file.`)
    return `${name} ${version} (${license})\n\n${readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim()}\n`
  })
  writeFileSync(
    path,
    `The files in this folder contain code from these packages.\n\n${notices.sort().join(`\n${"-".repeat(80)}\n\n`)}`,
  )
}
