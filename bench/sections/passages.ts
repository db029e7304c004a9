import { join } from "node:path"
import { benchPassages } from "../passages.ts"
import type { Section } from "../support/report.ts"

export const section: Section = async (report, data) => {
  // Its figures belong to docs/passages.md.
  if (report.markdown) return
  report.heading("Passages")
  await benchPassages(data && join(data, "xquad"))
}
