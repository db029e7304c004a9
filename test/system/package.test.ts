import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { publint } from "publint"
import ts from "typescript"
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest"
import { checkout, installed } from "../support/installed.ts"
import { gitUrl, installProject, tarball } from "../support/pack.ts"
import { requireIsolation, run, succeeded, tempDir } from "../support/process.ts"
import { startRedis } from "../support/redis.ts"
import { startUpstream, status } from "../support/upstream.ts"

requireIsolation()
const upstream = await startUpstream()
beforeEach(() => upstream.reset())
afterAll(() => upstream.close())

const tool = (name, args, options) => succeeded(run(join(checkout, "node_modules/.bin", name), args, options))
const read = (...path) => readFileSync(join(...path), "utf8")

// The other exports are loaded by DSH, and are not for importing.
const typedEntries = Object.entries(JSON.parse(read(checkout, "package.json")).exports).flatMap(([path, { types }]) =>
  types ? [path.slice(2)] : [],
)

function link(app, names) {
  // From the checkout, since there is no registry here.
  for (const name of names) {
    mkdirSync(dirname(join(app, "node_modules", name)), { recursive: true })
    symlinkSync(join(checkout, "node_modules", name), join(app, "node_modules", name))
  }
}

function searchWith(project, settings) {
  const home = tempDir("settings")
  writeFileSync(join(home, "config.json"), JSON.stringify(settings))
  return project.bin("searchlayer", ["search", "effect layers", "--json"], { env: { SEARCHLAYER_HOME: home } })
}
const at = (vendor, own = {}) => ({ [vendor]: { baseUrl: upstream.baseUrl(vendor), ...own } })

describe("the tarball", () => {
  it("passes publint", async () => {
    const { buffer } = new Uint8Array(readFileSync(await tarball()))
    const { messages } = await publint({ pack: { tarball: buffer }, level: "warning" })
    // DSH's page is a classic script for a browser, which publint takes for CommonJS. Node never loads it.
    const isAboutPage = ({ code, path }) => code === "FILE_INVALID_FORMAT" && path.includes("./client")
    expect(messages.filter((message) => !isAboutPage(message))).toEqual([])
  })

  it("has types that resolve for its library entries", async () => {
    const args = [await tarball(), "--profile", "esm-only", "--entrypoints", ...typedEntries.map((name) => `./${name}`)]
    expect((await tool("attw", args)).stdout).toContain("searchlayer/testing")
  })

  it("installs nothing else, and takes under 5 MB", async () => {
    const modules = join((await installProject(await tarball())).dir, "node_modules")
    expect(readdirSync(modules).filter((name) => !name.startsWith("."))).toEqual(["searchlayer"])
    const files = readdirSync(modules, { recursive: true }).map((path) => lstatSync(join(modules, path)))
    expect(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0)).toBeLessThan(5_000_000)
  })
})

describe("the command, installed without scripts", () => {
  const sources = { "the tarball": tarball, "a git URL": async () => `git+${await gitUrl()}` }
  const nodes = { "24": () => process.execPath, "20.20": () => installed("node20") }

  it.each(Object.keys(sources).flatMap((source) => Object.keys(nodes).map((version) => [source, version])))(
    "searches from %s on Node %s",
    async (source, version) => {
      const node = nodes[version]()
      expect((await run("node", ["--version"], { node })).stdout).toContain(`v${version}.`)
      const project = await installProject(await sources[source](), node)
      const { stdout, stderr } = await succeeded(searchWith(project, { backends: at("brave", { apiKey: "key" }) }))
      expect(JSON.parse(stdout).results[0].backends).toEqual(["brave"])
      expect(stderr).toBe("")
    },
  )

  it("on Node 20, which can keep no ledger, lets a spending cap stop paid calls and not free ones", async () => {
    const project = await installProject(await tarball(), installed("node20"))
    const capped = { budget: { dailyUsd: 100 }, backends: { ...at("brave", { apiKey: "key" }), ...at("searxng") } }

    const paid = await searchWith(project, { ...capped, use: ["brave"] })
    expect([paid.status, JSON.parse(paid.stdout).error._tag]).toEqual([1, "BudgetExceeded"])
    const free = await succeeded(searchWith(project, { ...capped, use: ["brave", "searxng"] }))
    expect(JSON.parse(free.stdout).results[0].backends).toEqual(["searxng"])
    expect(upstream.count("brave")).toBe(0)
  })
})

describe("the Promise API, in an app without Effect", () => {
  const program = `import { createSearchlayer, type SearchlayerError, type SearchResult } from "searchlayer/promise"

    const backends = { tavily: { baseUrl: process.env["URL"], searchDepth: "advanced" } } as const
    const web = createSearchlayer({ use: ["tavily"], backends })
    const { results } = await web.search("tides", { count: 2, signal: AbortSignal.timeout(20_000) })
    const first: SearchResult | undefined = results[0]
    const { pages } = await web.read(first?.url ?? "")
    const text = await web.tools[0]?.execute({ query: "moon" })
    // @ts-expect-error: a call cannot move a key
    const moved = web.search("q", { backends: { tavily: { baseUrl: "https://a.example" } } })
    const tag = await moved.catch((error: SearchlayerError) => error._tag)
    // @ts-expect-error: a result has no such field
    void first?.link
    // @ts-expect-error: no such depth
    void (() => createSearchlayer({ use: ["tavily"], backends: { tavily: { searchDepth: "deep" } } }))
    // It is not closed, and must let the process end all the same.
    console.log(JSON.stringify([results.length, pages.length, text?.includes("[1] https:"), tag]))`
  let app

  beforeAll(async () => {
    app = (await installProject(await tarball())).dir
    link(app, ["@types/node"])
    writeFileSync(join(app, "main.ts"), program)
  })

  it("type-checks, its own declarations included", async () => {
    expect(read(app, "node_modules/searchlayer/dist/promise.d.ts")).not.toMatch(/^import|import\(|\bany\b[^ ]/m)
    const compilerOptions = { strict: true, module: "NodeNext", lib: ["ES2022"], types: ["node"], noEmit: true }
    writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions }))
    expect((await tool("tsc", [], { cwd: app })).stdout).toBe("")
  })

  it.each([
    ["24", () => process.execPath],
    ["20.20", () => installed("node20")],
  ])("runs on Node %s", async (_, node) => {
    writeFileSync(join(app, "main.js"), ts.transpile(program, { module: "esnext", target: "es2022" }))
    const env = { URL: upstream.baseUrl("tavily"), TAVILY_API_KEY: "tvly-key" }
    const finished = await run(node(), ["main.js"], { cwd: app, env })
    expect(finished).toMatchObject({ status: 0, stdout: '[2,1,true,"InvalidArguments"]\n', stderr: "" })
    expect(upstream.requests()[0]).toMatchObject({ key: "tvly-key", body: { search_depth: "advanced" } })
  })
})

describe("the library, in an app with its own Effect", () => {
  const docs = read(checkout, "docs/library.md")
  const blocks = [...docs.matchAll(/^```(\w*)\n([^]*?)^```$/gm)].map(([, language, code]) => ({ language, code }))
  let app

  const write = (path, text) => writeFileSync(join(app, path), text)
  const node = (args, env = {}) => succeeded(run(process.execPath, args, { cwd: app, env }))

  beforeAll(async () => {
    app = (await installProject(await tarball())).dir
    link(app, ["effect", "vitest", "@effect/vitest", "@types/node", "ai"])
    cpSync(join(checkout, "examples"), app, { recursive: true })
    for (const [index, { language, code }] of blocks.entries())
      if (language === "ts") write(`docs-${index}${code.includes("@effect/vitest") ? ".test" : ""}.ts`, code)
    const types = read(checkout, "test/entries/effect-types.test.ts")
    write("types.test.ts", types.replaceAll(/\.\.\/\.\.\/src\/entries\/(\w+)\/index\.ts/g, "searchlayer/$1"))
  })

  it("type-checks the examples, the docs' code and the exact types", async () => {
    const { peerDependencies } = JSON.parse(read(checkout, "package.json"))
    expect(blocks.filter(({ language }) => language !== "ts")).toEqual([
      { language: "sh", code: `npm install effect@${peerDependencies.effect}\n` },
    ])
    const { compilerOptions } = JSON.parse(read(checkout, "tsconfig.json"))
    // An app that emits declarations must be able to name each type that it infers from ours.
    write("tsconfig.json", JSON.stringify({ compilerOptions: { ...compilerOptions, declaration: true } }))
    expect((await tool("tsc", [], { cwd: app })).stdout).toBe("")
  })

  it.each(typedEntries)(
    "%s exports the values that its types declare, and no others, each with a comment",
    async (name) => {
      const path = join(app, `node_modules/searchlayer/dist/${name}.d.ts`)
      const program = ts.createProgram([path], { module: ts.ModuleKind.NodeNext, types: [] })
      const checker = program.getTypeChecker()
      const namesWhere = (holds) =>
        checker
          .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)))
          .filter((symbol) => holds(symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
          .map((symbol) => symbol.name)
          .sort()
      const { stdout } = await node(["--eval", `console.log(Object.keys(await import("searchlayer/${name}")).join())`])
      expect(namesWhere(({ flags }) => flags & ts.SymbolFlags.Value)).toEqual(stdout.trim().split(",").sort())
      expect(namesWhere((symbol) => symbol.getDocumentationComment(checker).length === 0)).toEqual([])
    },
  )

  it("runs the example that composes layers", async () => {
    const { stdout } = await node(["compose.ts"], { SEARXNG_URL: upstream.baseUrl("searxng") })
    expect(stdout).toMatch(/^audit: search ok \$0\n(?:https:\S+\n){3}$/)
    expect(upstream.requests()[0].headers["x-app"]).toBe("example")
  })

  it("runs the example of a custom backend", async () => {
    const page = { link: "https://example.com/leave", heading: "Leave", body: "26 weeks." }
    upstream.on("searxng", status(200, { pages: [page] }))
    const env = { HANDBOOK_URL: upstream.baseUrl("searxng"), HANDBOOK_TOKEN: "token" }
    expect((await node(["custom-backend.ts"], env)).stdout).toBe("Leave: https://example.com/leave\n")
    expect(upstream.requests()[0].headers["x-token"]).toBe("token")
  })

  // types.test.ts gives the kit's layers to the library's services, and checks its errors by class.
  it("passes the example's and the docs' tests, with one set of services and errors for both entries", async () => {
    await tool("vitest", ["run", "--reporter=default", "--reporter=json", "--outputFile=report.json"], { cwd: app })
    expect(JSON.parse(read(app, "report.json")).testResults.map((file) => file.status)).toEqual(Array(4).fill("passed"))
  })

  it("starts nothing at import or when its layer is built", async () => {
    write(
      "import.mjs",
      `import { createHook } from "node:async_hooks"
      import * as Effect from "effect/Effect"
      const started = new Set()
      createHook({ init: (_, type) => started.add(type) }).enable()
      const { layer } = await import("searchlayer/effect")
      await import("searchlayer/testing")
      await Effect.runPromise(Effect.provide(Effect.void, layer({ use: ["exa"] })))
      // Loading modules takes promises and reads files.
      console.log(JSON.stringify([...started].filter((type) => !/^(PROMISE|FSREQ|FILEHANDLE)/.test(type))))`,
    )
    expect(await node(["import.mjs"])).toMatchObject({ stdout: "[]\n", stderr: "" })
  })

  /** Searches twice in a process that may not write. It gives each answer's `cached`, and any notes: a denied write would be one. */
  async function searchTwice(store) {
    write(
      "twice.mjs",
      `import * as Effect from "effect/Effect"
      import { layer, Search } from "searchlayer/effect"
      const search = Search.use((it) => it.search("effect"))
      const twice = Effect.provide(Effect.all([search, search]), layer(JSON.parse(process.env.SETTINGS)))
      console.log(JSON.stringify((await Effect.runPromise(twice)).flatMap(({ cached, notes }) => [cached, ...notes])))`,
    )
    const settings = { use: ["brave"], store, budget: { dailyUsd: 1 }, backends: at("brave", { apiKey: "key" }) }
    const args = ["--permission", "--allow-fs-read=*", "twice.mjs"]
    return JSON.parse((await node(args, { SETTINGS: JSON.stringify(settings) })).stdout)
  }

  it("writes nothing without a state folder", async () => {
    expect(await searchTwice()).toEqual([false, true])
    expect(await searchTwice()).toEqual([false, true])
  })

  it("shares its cache between processes through Redis", async () => {
    const redis = await startRedis()
    onTestFinished(() => redis.stop())
    expect(await searchTwice(redis.url)).toEqual([false, true])
    expect(await searchTwice(redis.url)).toEqual([true, true])
  })
})
