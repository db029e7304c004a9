import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"

/** The licences of code that a package has bundled into its own. */
const CARRIED: Record<string, ReadonlyArray<string>> = {
  unpdf: ["PDFJS", "BROTLI", "QCMS", "PDFJS_QCMS"].map((part) => `dist/licenses/LICENSE_${part}`),
}

/** Writes the licence of every package that has code in the bundle. */
export const writeNotices = (inputs: ReadonlySet<string>, path: string): void => {
  const folders = new Set([...inputs].flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []))
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
    if (file === undefined) throw new Error(`${name} is bundled but has no licence file.`)
    const texts = [file, ...(CARRIED[name] ?? [])].map((each) => readFileSync(join(folder, each), "utf8").trim())
    return `${name} ${version} (${license})\n\n${texts.join("\n\n").replaceAll("\r\n", "\n")}\n`
  })
  writeFileSync(
    path,
    `The files in this folder contain code from these packages.\n\n${notices.sort().join(`\n${"-".repeat(80)}\n\n`)}`,
  )
}
