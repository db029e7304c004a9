// The commands and their flags. This is read before anything else loads, so it imports nothing of the program.
import toolCommands from "./tools.generated.json" with { type: "json" }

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
const fresh = { help: "Ask again even if there is a recent answer" }
const maxTokens = { value: "N", help: "Token budget for the text" }
const use = { value: LIST, help: "Exactly these backends, in this order" }
const query = { value: "TEXT", help: "Keep the passages that answer this" }
const offset = { value: "N", help: "Go on from this character" }
const timeout = { value: "SECONDS", help: "How long to wait" }

const toolUsages = Object.fromEntries(
  Object.entries(toolCommands).map(([name, { operands, summary, flags }]) => [
    name,
    { operands, summary, flags: { ...flags, timeout, fresh, ...common } },
  ]),
) as Record<string, Usage> as Record<keyof typeof toolCommands, Usage>

export const usages = {
  search: {
    operands: "QUERY",
    summary: "Search the web. Operators: site: -site: after: before: lang:",
    flags: {
      count: { value: "N", help: "Results, 1-50" },
      "max-tokens": maxTokens,
      use,
      "read-top": { value: "N", help: "Read the first N results' pages, 0-5" },
      merge: { help: "Ask several backends at once and fuse their results" },
      fresh,
      ...common,
    },
  },
  read: {
    operands: "URL...",
    summary: "Read pages as text",
    flags: { query, "max-tokens": maxTokens, offset, use, fresh, ...common },
  },
  ...toolUsages,
  init: { operands: "", summary: "Write a commented settings file, unless there is one", flags: common },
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
      "failed-over": { help: "Only calls in which an attempt failed; with --failed, either kind" },
      limit: { value: "N", help: "Most lines (20)" },
      "prune-before": {
        value: "WHEN",
        help: "Delete the calls from before a UTC day, or older than an age such as 90d",
      },
      ...common,
    },
  },
  mcp: {
    operands: "",
    summary: "Serve MCP on stdio",
    flags: { tavily: { help: "Add the Tavily tools" }, config },
  },
} satisfies Record<string, Usage>

export type CommandName = keyof typeof usages
