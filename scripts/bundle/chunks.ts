import { createHash } from "node:crypto"
import { basename, dirname, join, relative } from "node:path"
import type { Metafile, Plugin } from "esbuild"

/** `src/entries/cli/doctor.ts` is `cli-doctor`. */
const nameOfModule = (path: string): string => `${basename(dirname(path))}-${basename(path).replace(/\.\w+$/, "")}`

/** The entry points, lazy ones included, that load each output when they load. */
const loadersOf = ({ outputs }: Metafile): Map<string, Set<string>> => {
  const loaders = new Map<string, Set<string>>()
  const visit = (path: string, entry: string): void => {
    const known = loaders.get(path) ?? new Set()
    if (known.has(entry)) return
    loaders.set(path, known.add(entry))
    for (const { path: next, kind } of outputs[path]?.imports ?? []) if (kind === "import-statement") visit(next, entry)
  }
  for (const [path, { entryPoint }] of Object.entries(outputs)) if (entryPoint) visit(path, entryPoint)
  return loaders
}

/**
 * Names chunks by what loads them rather than by their contents, so that a change to the source changes files and
 * does not rename them. It also collects the bundle's inputs.
 */
export const stableChunks = (folder: string, inputs: Set<string>): Plugin => ({
  name: "stable-chunks",
  setup(build) {
    Object.assign(build.initialOptions, { metafile: true, chunkNames: `${folder}/[name]-[hash]` })
    build.onEnd(({ metafile, outputFiles = [] }) => {
      if (metafile === undefined) return
      const loaders = loadersOf(metafile)
      const names = new Map<string, string>()
      for (const [path, output] of Object.entries(metafile.outputs)) {
        for (const [input, { bytesInOutput }] of Object.entries(output.inputs)) if (bytesInOutput > 0) inputs.add(input)
        if (basename(dirname(path)) !== folder) continue
        const loadedBy = [...(loaders.get(path) ?? [])].sort().join()
        const shared = `shared-${createHash("sha256").update(loadedBy).digest("hex").slice(0, 6)}`
        names.set(basename(path), `${output.entryPoint ? nameOfModule(output.entryPoint) : shared}.js`)
      }
      if (new Set(names.values()).size < names.size)
        throw new Error(`Two chunks in ${relative(".", folder)} would share a name.`)
      for (const file of outputFiles) {
        const text = [...names].reduce((code, [from, to]) => code.replaceAll(from, to), file.text)
        file.contents = Buffer.from(text)
        file.path = join(dirname(file.path), names.get(basename(file.path)) ?? basename(file.path))
      }
    })
  },
})
