import { writeFileSync } from "node:fs"
import { builtInBackends } from "../../src/layers/backends/all.ts"

/** Masking is needed in the domain, which may not import the backends. So it gets their patterns as data. */
export const writeKeyPatterns = (): void => {
  const patterns = builtInBackends.flatMap(({ key }) => key?.pattern?.source ?? [])
  writeFileSync("src/domain/text/key-patterns.generated.json", `${JSON.stringify(patterns, null, 2)}\n`)
}
