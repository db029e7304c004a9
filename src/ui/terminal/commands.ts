// The commands and their flags. This is read before anything else loads, so it imports nothing of the program.

export interface Flag {
  /** The name of its value in the help. A flag without one is a switch. */
  readonly value?: string
  readonly help: string
}

export interface Usage {
  readonly operands: string
  readonly summary: string
  readonly flags: Readonly<Record<string, Flag>>
}

/** The value of a flag that takes a list, and may be repeated. */
export const LIST = "a,b"

const config = {
  value: "FILE",
  help: "Settings in JSON5 (default: config.json in $SEARCHLAYER_HOME, or in ~/.searchlayer)",
}
const common = { json: { help: "Print one JSON object" }, config }
const fresh = { help: "Ask even if the cache has an answer" }
const maxTokens = { value: "N", help: "Token budget for the text" }
const use = { value: LIST, help: "Exactly these backends, in this order" }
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
      "include-domains": { value: LIST, help: "Keep to these domains" },
      "exclude-domains": { value: LIST, help: "Leave these domains out" },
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
