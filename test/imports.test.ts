// The linter holds the import rules. This shows that each kind of violation really fails it.
import { spawnSync } from "node:child_process"
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { afterAll, expect, it } from "vitest"
import { tempDir } from "./support/process.ts"

const value = (path) => `import { x } from "${path}"\nexport const y = x\n`
const type = (path) => `import type { X } from "${path}"\nexport type Y = X\n`
const lazy = (path) => `export const y = import("${path}")\n`

const refused = {
  "domain/a/service.ts": type("../../services/Search.ts"),
  "domain/a/barrel.ts": value("effect"),
  "services/Layer.ts": value("../layers/cache.ts"),
  "layers/a/ui.ts": lazy("../../ui/terminal/run.ts"),
  "layers/entry.ts": value("../entries/bridge.ts"),
  "ui/openclaw/entry.ts": type("../../entries/openclaw/host.ts"),
  "entries/cli/sibling.ts": value("../mcp/server.ts"),
  "entries/dsh/sibling.ts": type("../openclaw/host.ts"),
  "entries/dsh/service.ts": value("../../services/Calls.ts"),
  "entries/openclaw/backend.ts": type("../../layers/backends/all.ts"),
  "entries/third/program.ts": lazy("../../layers/app/program.ts"),
  "ui/dsh/node.tsx": value("node:fs"),
  "ui/dsh/effect.ts": value("effect/Schema"),
  "ui/dsh/server.ts": value("./server/saved.ts"),
  "ui/view/domain.ts": value("../../domain/errors.ts"),
  "domain/time.ts": value("effect/Duration"),
  "domain/circle/one.ts": `${type("./two.ts")}export type X = 1\n`,
  "domain/circle/two.ts": `${type("./one.ts")}export type X = 2\n`,
}

const allowed = {
  "layers/a/service.ts": value("../../services/Calls.ts"),
  "ui/dsh/server/node.ts": value("node:fs"),
  "ui/dsh/types.ts": type("../../domain/errors.ts"),
  "ui/dsh/view.tsx": value("../view/figures.ts"),
  "entries/cli/layer.ts": value("../../layers/app/standalone.ts"),
  "entries/dsh/bridge.ts": value("../bridge.ts"),
  "entries/dsh/tools.ts": value("../../services/Tools.ts"),
  "entries/third/host.ts": value("../../layers/app/host.ts"),
}

const project = tempDir("imports")
afterAll(() => rmSync(project, { recursive: true }))

it("fails on each import that breaks a rule, and on no other", () => {
  copyFileSync(".oxlintrc.json", join(project, ".oxlintrc.json"))
  for (const [path, text] of Object.entries({ ...refused, ...allowed })) {
    mkdirSync(dirname(join(project, "src", path)), { recursive: true })
    writeFileSync(join(project, "src", path), text)
  }
  const { status, stdout } = spawnSync(resolve("node_modules/.bin/oxlint"), ["--format=json"], {
    cwd: project,
    encoding: "utf8",
  })
  const failing = JSON.parse(stdout).diagnostics.filter(({ code }) => /no-restricted-imports|no-cycle/.test(code))
  expect(new Set(failing.map(({ filename }) => filename.replace("src/", "")))).toEqual(new Set(Object.keys(refused)))
  expect(status).toBe(1)
})
