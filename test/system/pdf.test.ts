// PDF.js is written for Node 22, so its thread is tried on the oldest Node that we support.
import { execFileSync } from "node:child_process"
import { join } from "node:path"
import { build } from "tsup"
import { expect, it } from "vitest"
import { checkout, installed } from "../support/installed.ts"
import { line, pdfOf } from "../support/pdf.ts"
import { tempDir } from "../support/process.ts"

const START = `new worker_threads.Worker(process.argv[1], { workerData: new Uint8Array(fs.readFileSync(0)), execArgv: [] })
  .on("message", (reply) => { console.log(reply.text); process.exit() })`

it("reads a PDF on Node 20", async () => {
  const outDir = tempDir("pdf")
  const entry = [join(checkout, "src/layers/backends/direct/pdf-worker.ts")]
  const outExtension = () => ({ js: ".mjs" })
  await build({ config: false, silent: true, entry, outDir, outExtension, format: "esm", noExternal: [/./] })
  const args = ["-e", START, join(outDir, "pdf-worker.mjs")]
  expect(execFileSync(installed("node20"), args, { input: pdfOf([line("Hello", 700)]) }).toString()).toBe("Hello\n")
})
