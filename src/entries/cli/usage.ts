import { parseArgs } from "node:util"

// This module reads the command line before anything else loads, so it imports nothing of the program.

interface Flag {
  /** The name of its value in the help. A flag without one is a switch. */
  readonly value?: string
  readonly help: string
}

interface Usage {
  readonly operands: string
  readonly summary: string
  readonly flags: Readonly<Record<string, Flag>>
}

const config = {
  value: "FILE",
  help: "Settings in JSON5 (default: config.json in $SEARCHLAYER_HOME, or in ~/.searchlayer)",
}
const common = { json: { help: "Print one JSON object" }, config }
const fresh = { help: "Ask even if the cache has an answer" }
const maxTokens = { value: "N", help: "Token budget for the text" }
const use = { value: "a,b", help: "Exactly these backends, in this order" }
const query = { value: "TEXT", help: "Keep the passages that answer this" }
const offset = { value: "N", help: "Go on from this character" }
const tavily = { "max-tokens": maxTokens, fresh, ...common }
const walk = {
  instructions: { value: "TEXT", help: "What to look for" },
  "max-depth": { value: "N", help: "Links to follow from the start, 1-5" },
  "max-breadth": { value: "N", help: "Links to follow on each page, 1-500" },
  limit: { value: "N", help: "Most pages, 1-500 (50)" },
  "allow-external": { help: "Include other sites (the default; --no-allow-external keeps to this one)" },
  ...tavily,
}

export const usages = {
  search: {
    operands: "QUERY",
    summary: "Search the web. Operators: site: -site: after: before: lang:",
    flags: {
      count: { value: "N", help: "Results, 1-50" },
      "max-tokens": maxTokens,
      use,
      merge: { help: "Ask several backends at once and fuse their results" },
      fresh,
      ...common,
    },
  },
  read: {
    operands: "URL...",
    summary: "Read pages through a vendor",
    flags: { query, "max-tokens": maxTokens, offset, use, fresh, ...common },
  },
  "tavily search": {
    operands: "QUERY",
    summary: "Search with Tavily's own options",
    flags: {
      topic: { value: "NAME", help: "general, news or finance" },
      "search-depth": { value: "NAME", help: "basic, advanced, fast or ultra-fast" },
      "max-results": { value: "N", help: "Results, 1-20" },
      "include-answer": { help: "Add a short generated answer" },
      "include-raw-content": { help: "Take the text from the whole page" },
      "include-domains": { value: "a,b", help: "Keep to these domains" },
      "exclude-domains": { value: "a,b", help: "Leave these domains out" },
      "time-range": { value: "NAME", help: "day, week, month or year" },
      ...tavily,
    },
  },
  "tavily extract": {
    operands: "URL...",
    summary: "Get pages' text through Tavily",
    flags: {
      "extract-depth": { value: "NAME", help: "basic or advanced" },
      "include-images": { help: "List image URLs" },
      query,
      offset,
      ...tavily,
    },
  },
  "tavily crawl": { operands: "URL", summary: "Crawl a site (needs a key)", flags: walk },
  "tavily map": { operands: "URL", summary: "List a site's URLs (needs a key)", flags: walk },
  "tavily research": {
    operands: "[QUESTION]",
    summary: "Get a cited report (needs a key; up to 250 credits)",
    flags: {
      "request-id": { value: "ID", help: "Look once at a task already started" },
      model: { value: "NAME", help: "auto, mini or pro" },
      timeout: { value: "SECONDS", help: "How long to wait (180)" },
      fresh: { help: "Start a new task even if this question has a recent one" },
      ...common,
    },
  },
  doctor: {
    operands: "",
    summary: "Show which backend will answer, and why another will not",
    flags: { live: { help: "Also make one real search for each backend and key" }, ...common },
  },
  usage: {
    operands: "",
    summary: "Show calls and spending",
    flags: { month: { value: "YYYY-MM", help: "Another month than this one (UTC)" }, ...common },
  },
  audit: {
    operands: "",
    summary: "Show recent calls",
    flags: {
      since: { value: "WHEN", help: "A span such as 30m, 12h or 7d, a UTC day, or an ISO 8601 time" },
      failed: { help: "Only calls that failed" },
      limit: { value: "N", help: "Most lines (20)" },
      ...common,
    },
  },
  mcp: {
    operands: "",
    summary: "Serve MCP on stdio",
    flags: { tavily: { help: "Add the five Tavily tools" }, config },
  },
} satisfies Record<string, Usage>

export type CommandName = keyof typeof usages

export interface Invocation {
  readonly name: CommandName
  readonly operands: ReadonlyArray<string>
  readonly flags: Readonly<Record<string, string | boolean | undefined>>
}

const columns = (rows: ReadonlyArray<readonly [string, string]>): string => {
  const width = Math.max(...rows.map(([left]) => left.length))
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n")
}

const overview = (prefix = ""): string =>
  [
    "searchlayer: web search that keeps answering and wastes no context",
    "Usage: searchlayer COMMAND [options]",
    columns(
      Object.entries(usages).flatMap(([name, { operands, summary }]) =>
        name.startsWith(prefix) ? [[`${name} ${operands}`, summary] as const] : [],
      ),
    ),
    "searchlayer COMMAND --help lists a command's options, and --version prints the version.\n" +
      "Exit status: 0 an answer (even an empty one), 1 the call failed, 2 wrong arguments or settings.",
  ].join("\n\n")

const helpFor = (name: CommandName): string => {
  const { operands, summary, flags }: Usage = usages[name]
  const rows = Object.entries(flags).map(([flag, { value = "", help }]) => [`--${flag} ${value}`, help] as const)
  return `Usage: searchlayer ${`${name} ${operands}`.trim()} [options]\n\n${summary}\n\n${columns(rows)}`
}

const isCommand = (name: string): name is CommandName => Object.hasOwn(usages, name)

export type CommandLine =
  | Invocation
  | { readonly help: string }
  | { readonly version: true }
  | { readonly mistake: string }

export const readCommandLine = (argv: ReadonlyArray<string>): CommandLine => {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length
  const has = (...names: Array<string>): boolean => argv.slice(0, end).some((arg) => names.includes(arg))
  const at = argv.findIndex((arg, index) => !arg.startsWith("-") && argv[index - 1] !== "--config")
  const words = argv.slice(at, at + (argv[at] === "tavily" ? 2 : 1))
  const name = at === -1 ? "" : words.join(" ")
  if (has("--version") || (name === "" && has("-v", "-V"))) return { version: true }
  if (!isCommand(name)) {
    const commands = overview(argv[at] === "tavily" ? "tavily" : "")
    return has("--help", "-h", "help")
      ? { help: commands }
      : { mistake: `${name === "" ? "Name a command." : "There is no such command."}\n\n${commands}` }
  }
  if (has("--help", "-h")) return { help: helpFor(name) }

  const usage: Usage = usages[name]
  const options = Object.fromEntries(
    Object.entries(usage.flags).flatMap(([flag, { value }]) => {
      const entry = [flag, { type: value === undefined ? "boolean" : "string" }] as const
      return [entry, [flag.replaceAll("-", "_"), entry[1]] as const]
    }),
  )
  // No flag has a single dash, so `-site:example.com` and `-Wall` are part of the query.
  const args = argv.toSpliced(at, words.length).map((arg) => (/^-[^-]/.test(arg) ? ` ${arg}` : arg))
  try {
    const { values, positionals } = parseArgs({
      args,
      options,
      allowPositionals: usage.operands !== "",
      allowNegative: true,
    })
    const flags = Object.entries(values).map(([flag, value]) => [
      flag.replaceAll("_", "-"),
      typeof value === "string" ? value.trim() : value,
    ])
    return { name, operands: positionals.map((operand) => operand.trim()), flags: Object.fromEntries(flags) }
  } catch (error) {
    const [reason] = String(error instanceof Error ? error.message : error).split(/\.\s/)
    return { mistake: `${reason}.\n\n${helpFor(name)}` }
  }
}
