import { parseArgs } from "node:util"
import { nameAmong } from "../../domain/input/names.ts"
import { type CommandName, type Flag, LIST, type Usage, usages } from "./commands.ts"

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

const readOptions = ({ operands, flags }: Usage, given: ReadonlyArray<string>): Omit<Invocation, "name"> => {
  const nameOf = (typed: string): string => nameAmong(Object.keys(flags), typed) ?? typed.replaceAll("_", "-")
  const flagOf = (arg = ""): Flag | undefined => (arg.startsWith("--") ? flags[nameOf(arg.slice(2))] : undefined)
  const end = given.includes("--") ? given.indexOf("--") : given.length
  const args = given.map((arg, index) => {
    const before = flagOf(given[index - 1])
    if (index >= end || before?.value !== undefined) return /^-[^-]/.test(arg) ? ` ${arg}` : arg
    // Neither may slip into a query that is paid for.
    if (/^-[a-z]$/i.test(arg))
      throw new Error(`Unknown option '${arg}'; words of the query that look like options go after --`)
    if (before && /^(?:true|false)$/i.test(arg)) throw new Error(`${given[index - 1]} takes no value`)
    // No flag has a single dash, so `-site:example.com` and `-Wall` are part of the query.
    return /^-[^-]/.test(arg) ? ` ${arg}` : arg.replace(/(?<=^--)[\w-]+/, nameOf)
  })
  const options = Object.entries(flags).map(
    ([flag, { value }]) =>
      [flag, { type: value === undefined ? "boolean" : "string", multiple: value === LIST }] as const,
  )
  const { values, positionals } = parseArgs({
    args,
    options: Object.fromEntries(options),
    allowPositionals: operands !== "",
    allowNegative: true,
  })
  const read = Object.entries(values).map(([flag, value]) => [
    flag,
    typeof value === "boolean" ? value : String(value).trim(),
  ])
  return { operands: positionals.map((operand) => operand.trim()), flags: Object.fromEntries(read) }
}

export const readCommandLine = (argv: ReadonlyArray<string>): CommandLine => {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length
  const has = (...names: Array<string>): boolean => argv.slice(0, end).some((arg) => names.includes(arg))
  const at = argv.findIndex((arg, index) => !arg.startsWith("-") && argv[index - 1] !== "--config")
  // The first word of a command that has two, such as `tavily`.
  const group = Object.keys(usages).some((each) => each.startsWith(`${argv[at]} `)) ? argv[at] : undefined
  const words = argv.slice(at, at + (group ? 2 : 1))
  const name = at === -1 ? "" : words.join(" ")
  if (name === "" && has("--version", "-v", "-V")) return { version: true }
  if (!isCommand(name)) {
    const commands = overview(group)
    return has("--help", "-h", "help")
      ? { help: commands }
      : {
          mistake: `${name === "" || name === group ? "Name a command." : "There is no such command."}\n\n${commands}`,
        }
  }
  if (has("--help", "-h")) return { help: helpFor(name) }

  try {
    return { name, ...readOptions(usages[name], argv.toSpliced(at, words.length)) }
  } catch (error) {
    const [reason] = String(error instanceof Error ? error.message : error).split(/\.\s/)
    return { mistake: `${reason}.\n\n${helpFor(name)}` }
  }
}
